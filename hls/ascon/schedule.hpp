// Which beats start a permutation, and so whose turn it is on an interleaved core.
// The kernel and the host codec both follow these rules, so the chip needs no packet buffer.
#pragma once

#include "variants.hpp"
#include "wire.hpp"

namespace ascon {
namespace schedule {

// Where a payload beat stands in its frame.
struct Position {
    bool last_beat;
    bool closing;     // The last beat of a frame marked final.
    bool first_half;  // Of a 32-byte block.
};

// Rounds of the permutation that follows a payload beat, or 0 if none does.
constexpr unsigned rounds_after(const Variant& v, wire::Opcode op, const Position& at) {
    switch (op) {
        case wire::Opcode::Start:
            return at.last_beat ? full_rounds : 0;
        case wire::Opcode::Associate:
            return v.rounds;
        case wire::Opcode::Absorb:
        case wire::Opcode::Crypt:
            return at.closing ? full_rounds : at.first_half ? 0 : v.rounds;
        case wire::Opcode::Squeeze:
            return at.closing ? 0 : v.rounds;
        default:
            return 0;
    }
}

// A slot's turn ends with the beat that starts a permutation. It then sits out this many turns.
constexpr unsigned turns_skipped(unsigned rounds, unsigned interleave) { return (rounds - 1) / interleave; }

// An idle slot takes a header if the latest Start said `more`, or if no job is open. Otherwise it passes.
constexpr bool admits(bool more, bool any_job_open) { return more || !any_job_open; }

}  // namespace schedule
}  // namespace ascon
