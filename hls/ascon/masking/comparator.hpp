// Finds whether a shared block is zero, and unmasks only that one bit.
//
// Eight DOM AND gates run over the block's bytes, then fold their eight results into one as a tree.
// Each step takes two clocks: one into `products`, and one back into `left` and `right`.
// A result goes on to the next gate. Its own gate still holds the term that has the same mask.
#pragma once

#include "bits.hpp"
#include "shares.hpp"

namespace ascon {

struct Comparator {
    static constexpr unsigned gates = 8;
    static constexpr unsigned random_bits = gates * share_pairs;
    static constexpr unsigned bytes = 16;
    static constexpr unsigned steps = bytes + 3;

    struct Control {
        uint8_t step;
        bool selecting;
        bool multiplying;
        bool done;
    };

    struct Data {
        Shared<Block> difference;
        uint8_t left[shares];
        uint8_t right[shares];  // Ones where everything so far was zero.
        uint8_t products[shares][shares];
        Shared<uint8_t> verdict;  // Held at zero until the last step.
    };

    static bool matches(const Data& data) { return unmask(data.verdict) != 0; }

    // `start` comes in the clock that loads `difference`. `wipe` clears what a reset has interrupted.
    template <unsigned Size>
    static void step(const Control& control, const Data& data, bool start, bool wipe,
                     const Bits<Size>& random, Control& next_control, Data& next) {
        const bool clears = control.done || wipe;
        const bool finishing = control.selecting && control.step == steps;
        next_control.selecting = start || control.multiplying;
        next_control.multiplying = control.selecting && !finishing;
        next_control.done = finishing;
        if (control.selecting) next_control.step = finishing ? 0 : (control.step + 1) & covering(steps);

        for (unsigned s = 0; s < shares; ++s) {
#pragma HLS UNROLL
            const uint8_t ones = s == 0 ? 0xFF : 0;
            uint8_t sum = 0;
            for (unsigned t = 0; t < shares; ++t) {
#pragma HLS UNROLL
                sum ^= data.products[s][t];
                const uint8_t mask = s == t ? 0 : random.get(gates * pair_index(s, t), gates);
                if (control.multiplying) next.products[s][t] = (data.left[s] & data.right[t]) ^ mask;
                if (clears) next.products[s][t] = 0;
            }
            if (control.selecting) {
                const uint8_t results = rotated(sum, 1);
                next.left[s] = control.step < bytes ? byte_of(data.difference.share[s], control.step) ^ ones
                                                    : folded(results, control.step);
                next.right[s] = control.step == 0 ? ones : results;
            }
            next.verdict.share[s] = finishing ? sum & 1 : 0;
            if (clears) {
                next.difference.share[s] = Block{};
                next.left[s] = next.right[s] = 0;
            }
        }
    }

private:
    static uint8_t byte_of(const Block& block, unsigned index) {
        return static_cast<uint8_t>(choose((index & 8) != 0, block.word[1], block.word[0]) >>
                                    8 * (index & 7));
    }

    static uint8_t rotated(uint8_t bits, unsigned count) {
        return static_cast<uint8_t>(bits << count | bits >> (gates - count));
    }

    // Each result meets the one 4, then 2, then 1 gates away, after which every gate has the verdict.
    static uint8_t folded(uint8_t results, unsigned step) {
        return step % 4 == 0   ? rotated(results, 4)
               : step % 4 == 1 ? rotated(results, 2)
                               : rotated(results, 1);
    }
};

}  // namespace ascon
