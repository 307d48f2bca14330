// Counts out a permutation for a sliced datapath, which makes two passes over the columns in each round.
#pragma once

#include "../../mode/block/command.hpp"

namespace ascon {

// A plain key enters its register slice by slice. The shares of a masked one arrive on their own lanes.
inline bool needs_pass(const Command& c) { return uses_state(c) || (!masked && c.store_key); }

// `Delay` is 1 if a register inside the S-boxes makes their last slice arrive a clock late, else 0.
template <unsigned Slices, unsigned Delay>
struct Passes {
    static_assert(Slices >= 2 && 64 % Slices == 0, "partition must be 1, 2, 4, 8, 16, 32 or 64");

    uint8_t slice;
    uint8_t rounds_left;  // After the current one.
    bool diffusing;       // The pass through the diffusion layer.
    bool injecting;       // That pass also carries out the offered command.
    bool substituting;    // The pass through the S-boxes.
    bool settling;        // The clock of delay after it.

    bool idle() const { return !diffusing && !substituting && !settling; }
    bool last_slice() const { return slice == Slices - 1; }
    uint8_t constant() const { return round_constant(full_rounds - 1 - rounds_left); }

    // The command stays on offer throughout its pass, so nothing has to copy it.
    bool takes(const Command& command) const {
        return injecting ? last_slice() : idle() && !needs_pass(command);
    }

    Passes after_clock(const Command& command, bool offered) const {
        Passes next = *this;
        if (idle()) {
            next.diffusing = next.injecting = offered && needs_pass(command);
            // A wipe has no rounds, but still makes one pass through the S-boxes to clear what they wrote.
            next.rounds_left = next.injecting ? steps_after_first<1>(command.rounds) : 0;
            return next;
        }
        if (!settling) next.slice = (slice + 1) % Slices;
        if (diffusing && last_slice()) {
            next.diffusing = next.injecting = false;
            next.substituting = !injecting || command.advance;
        }
        if (substituting && last_slice()) next.substituting = false;
        next.settling = Delay != 0 && substituting && last_slice();
        if (Delay != 0 ? settling : substituting && last_slice()) {
            next.diffusing = rounds_left != 0;
            next.rounds_left = (rounds_left - 1) & 15;
        }
        return next;
    }
};

}  // namespace ascon
