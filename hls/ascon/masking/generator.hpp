// Fresh bits for the masks: `Size` of them per draw, with draws at least `Clocks` clocks apart.
//
//     Trivium instances -> queue -> random
//
// `random` changes as a whole, in the clock after a draw and in no other. So no bit is used twice, and a
// used bit is gone before the value that it masks comes back to the gate that used it.
#pragma once

#include "../build.hpp"
#include "bits.hpp"
#include "trivium.hpp"

namespace ascon {

// All instances share the seed, so each needs its own IV. They count up from `FirstIv`.
template <unsigned Size, unsigned Clocks, unsigned FirstIv>
struct Generator {
    // Three chained runs of Trivium are no deeper than the rest of the core, and each instance costs a seed
    // path.
    static constexpr unsigned most_steps = 160;
    static constexpr unsigned instances = divide_up(divide_up(Size, Clocks), most_steps);
    static constexpr unsigned steps = divide_up(divide_up(Size, Clocks), instances);
    static constexpr unsigned per_clock = instances * steps;
    static constexpr unsigned warm_up_draws = divide_up(Trivium::warm_up_steps, steps* Clocks) + 1;

    using Random = Bits<per_clock * Clocks>;

    struct Control {
        uint16_t draws_to_discard;
        uint8_t queued;  // Clocks' worth of bits.
        bool warming;
    };

    struct Data {
        Trivium trivium[instances];
        Random queue;
        Random random;
    };

    static bool full(const Control& control) { return Clocks == 1 || control.queued == Clocks - 1; }

    static void step(const Control& control, const Data& data, bool draw, Control& next_control, Data& next) {
        const bool discard = control.warming && full(control);
        if (discard) {
            next_control.warming = control.draws_to_discard != 1;
            next_control.draws_to_discard = (control.draws_to_discard - 1) & covering(warm_up_draws);
        }
        const bool runs = draw || discard || !full(control);
        if (!runs) return;

        Random bits = data.queue.template shifted_down<per_clock>();
        for (unsigned i = 0; i < instances; ++i) {
#pragma HLS UNROLL
            for (unsigned done = 0; done < steps; done += 64) {
#pragma HLS UNROLL
                const unsigned count = smaller(64, steps - done);
                bits.put(per_clock * (Clocks - 1) + i * steps + done, count, next.trivium[i].advance(count));
            }
        }
        next.queue = bits;
        if (full(control)) next.random = bits;
        next_control.queued = full(control) ? 0 : (control.queued + 1) & covering(Clocks - 1);
    }

    // Call it after `step`. It adds to the state, which no reset clears, and starts a warm-up.
    static void seed(const Block& key, Control& next_control, Data& next) {
        next_control.draws_to_discard = warm_up_draws;
        next_control.queued = 0;
        next_control.warming = true;
        for (unsigned i = 0; i < instances; ++i) {
#pragma HLS UNROLL
            next.trivium[i].add_seed(key, FirstIv + i);
        }
    }
};

}  // namespace ascon
