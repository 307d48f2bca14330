// A 64-bit count of frames for each fate. Only the lowest bits are registers. The counters take turns at one
// adder, which carries into the rest in a RAM.
#pragma once

#include "../common/delay.hpp"
#include "ports.hpp"

namespace ascon {
namespace ethernet {

struct Counters {
    // A count cannot gain more than half of this between two of its turns.
    static constexpr unsigned low_range = 2 * counter_slots;

    struct Control {
        uint8_t low[counter_slots];
        uint8_t turn;
        Delay<uint8_t, 2> turns;
        uint8_t fetched_low;
        uint64_t total;  // Of the counter `turns.out()`.
    };

    // The intake and the release have different fates to give.
    static void step(Direction d, const Control& control, const Event& early, const Event& late,
                     bool clearing, const Fetched& fetched, Control& next, Accesses& ram) {
        const unsigned counted = receives(d) ? receiver_fates : transmitter_fates;
        for (unsigned fate = 0; fate < counter_slots; ++fate) {
            const Event& event = fate >= static_cast<unsigned>(Fate::BadFrame) ? early : late;
            if (has_lane(counted, fate) && event.happens && event.fate == static_cast<Fate>(fate))
                next.low[fate] = (control.low[fate] + 1) % low_range;
        }

        next.turn = (control.turn + 1) % counter_slots;
        control.turns.shift(control.turn, next.turns);
        next.fetched_low = control.low[control.turn % counter_slots];
        const bool wrapped = (fetched.totals & ~control.fetched_low & low_range / 2) != 0;
        const uint64_t high = fetched.totals / low_range + wrapped;
        next.total = (clearing ? 0 : high * low_range) | control.fetched_low;
        ram.totals = {{true, control.turn},
                      {true, control.turns.out(), control.total & ~uint64_t{low_range / 2 - 1}}};
    }
};

}  // namespace ethernet
}  // namespace ascon
