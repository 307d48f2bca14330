// Finds whether a shared block is zero in 14 clocks, and unmasks only that one bit. It needs four times the
// fresh bits of comparator.hpp, so it suits a core whose generator has them to spare.
//
//     a quarter of the block -> 16 -> 8 -> 4 -> 2 -> 1 -> 2 DOM AND gates -> verdict
//                                                         ^-- so_far <--'
//
// A quarter enters in every second clock, as often as the generator draws, and moves on by a level per clock.
// The last two gates do the same work, and each takes the other's result: its own has a mask that it still
// holds.
#pragma once

#include "bits.hpp"
#include "shares.hpp"

namespace ascon {

struct TreeComparator {
    static constexpr unsigned width = 32;
    static constexpr unsigned gates = width + 1;
    static constexpr unsigned levels = 6;
    static constexpr unsigned random_bits = gates * share_pairs;

    struct Control {
        uint8_t quarter;
        uint8_t active;    // Bit n: level n multiplies. The bit above them: the last gates have a result.
        bool multiplying;  // An odd level does, after which all bits of this draw have had their turn.
        bool done;
    };

    struct Data {
        Shared<Block> difference;
        uint16_t products[levels][shares][shares];
        Shared<uint8_t> so_far;   // Ones if the earlier quarters were zero.
        Shared<uint8_t> verdict;  // Held at zero until the last quarter is through.
    };

    static bool matches(const Data& data) { return unmask(data.verdict) != 0; }

    // `start` comes in the clock that loads `difference`. `wipe` clears what a reset has interrupted.
    template <unsigned Size>
    static void step(const Control& control, const Data& data, bool start, bool wipe,
                     const Bits<Size>& random, Control& next_control, Data& next) {
        const bool feeds = start || (is_active(control, 1) && control.quarter != 0);
        const bool finishing = is_active(control, levels) && !is_active(control, levels - 2);
        next_control.quarter = (control.quarter + is_active(control, 0)) & 3;
        next_control.active = low_bits(control.active << 1 | feeds, levels + 1);
        next_control.multiplying = (next_control.active & 0x2A) != 0;
        next_control.done = finishing;

        for (unsigned level = 0; level < levels; ++level) {
#pragma HLS UNROLL
            const unsigned count = gates_of(level);
            for (unsigned i = 0; i < shares * shares; ++i) {
#pragma HLS UNROLL
                const unsigned s = i / shares;
                const unsigned t = i % shares;
                const uint64_t product =
                    operands(control, data, level, s) & operands(control, data, level, t) >> count;
                const uint64_t mask =
                    s == t ? 0 : random.get(gates * pair_index(s, t) + first_gate(level), count);
                next.products[level][s][t] = is_active(control, level) ? low_bits(product ^ mask, count) : 0;
            }
        }
        for (unsigned s = 0; s < shares; ++s) {
#pragma HLS UNROLL
            const uint8_t result = results(data, levels - 1, s) & 3;
            const uint8_t ones = s == 0 ? 3 : 0;
            next.so_far.share[s] = is_active(control, levels) ? (result << 1 | result >> 1) & 3 : ones;
            next.verdict.share[s] = finishing ? result & 1 : 0;
            if (control.done || wipe) next.difference.share[s] = Block{};
        }
    }

private:
    static constexpr unsigned gates_of(unsigned level) {
        return level == levels - 1 ? 2 : width / 2 >> level;
    }
    static constexpr unsigned first_gate(unsigned level) { return width - (width >> level); }
    static bool is_active(const Control& control, unsigned level) {
        return (control.active >> level & 1) != 0;
    }

    static uint16_t results(const Data& data, unsigned level, unsigned s) {
        uint16_t sum = 0;
        for (unsigned t = 0; t < shares; ++t) {
#pragma HLS UNROLL
            sum ^= data.products[level][s][t];
        }
        return sum;
    }

    // Share s of the left factors of a level's gates, and above them that of the right ones.
    static uint32_t operands(const Control& control, const Data& data, unsigned level, unsigned s) {
        if (level == 0) {
            const Block& block = data.difference.share[s];
            const uint64_t half = choose((control.quarter & 2) != 0, block.word[1], block.word[0]);
            const uint32_t quarter = choose((control.quarter & 1) != 0, half >> 32, half);
            return s == 0 ? ~quarter : quarter;
        }
        const uint32_t above = results(data, level - 1, s);
        return level == levels - 1 ? above | above << 1 | data.so_far.share[s] << 2 : above;
    }
};

}  // namespace ascon
