// What passes between a masked permutation (DOM, sliced DOM or TI) and the logic around it.
//
// A masked permutation is a datapath without key, generator or output. Beside `takes` and `step` it states:
//
//     random_bits, clocks_per_draw   the fresh bits that it draws at a time, and how often at most
//     clocks_per_round               for one whose shares must stay uniform; 0 if fresh masks see to that
#pragma once

#include "shares.hpp"

namespace ascon {

// From the plain datapath of leveled mode. All zero in other builds.
struct FromBulk {
    bool leave;      // With the offered command: hand the state over instead of permuting it.
    bool enter;      // While idle: take `entering` back, under fresh masks.
    State entering;  // The S-boxes' output.
    bool borrow;     // The share domains work as plain lanes, on `lanes`.
    State lanes;
};

struct ToBulk {
    bool leaving;  // `state` holds the next slice of the state that is being handed over.
    Shared<State> state;
    State lanes;  // The S-boxes' output for FromBulk::lanes.
};

struct Order {
    bool offered;
    Command command;
    Shared<Operands> operands;
    FromBulk bulk;
};

struct Outcome {
    bool done;
    Shared<Block> words;
    bool draws;  // The random bits were used in this clock.
    ToBulk bulk;
};

}  // namespace ascon
