// Counts out a permutation for a datapath that takes the next command during its last round.
#pragma once

#include "../../mode/block/command.hpp"

namespace ascon {

// It runs one clock ahead of the state register, as the injection does.
struct Pacer {
    uint8_t clocks_left;
    bool busy;     // clocks_left != 0, as a register.
    bool advance;  // The state register loads in this clock.
    bool done;     // The command taken in the last clock reaches the state in this one.
};

// `Rounds` rounds take `Clocks` clocks.
template <unsigned Rounds, unsigned Clocks>
Pacer pace(const Pacer& now, bool take, const Command& command) {
    constexpr unsigned mask = covering(full_rounds * Clocks / Rounds - 1);
    const uint8_t first_left = take ? steps_after_first<Rounds, Clocks>(command.rounds) : 0;
    Pacer next{};
    next.clocks_left = now.busy ? (now.clocks_left - 1) & mask : first_left;
    next.busy = now.busy ? now.clocks_left != 1 : first_left != 0;
    next.advance = now.busy || (take && command.advance);
    next.done = !now.busy && take;
    return next;
}

}  // namespace ascon
