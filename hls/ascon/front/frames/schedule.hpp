// Which beats start a permutation, and so whose turn it is on an interleaved core.
// The kernel and the host codec both follow these rules, so the chip needs no packet buffer.
#pragma once

#include "../../mode/block/phase.hpp"
#include "wire.hpp"

namespace ascon {
namespace schedule {

// Where a payload beat stands in its frame.
struct Position {
    bool last_beat;
    bool closing;     // The last beat of a frame marked final.
    bool first_half;  // Of a 32-byte block.
};

static_assert(static_cast<unsigned>(wire::Opcode::Start) == static_cast<unsigned>(mode::Phase::Initialize) &&
                  static_cast<unsigned>(wire::Opcode::Verify) == static_cast<unsigned>(mode::Phase::Verify),
              "an opcode with a payload has the number of its phase");

// The phase of a payload beat.
constexpr mode::Phase phase_of(wire::Opcode op, bool last_beat) {
    return op == wire::Opcode::Start && !last_beat ? mode::Phase::Key : static_cast<mode::Phase>(op);
}

// Rounds of the permutation that follows a payload beat, or 0 if none does.
constexpr unsigned rounds_after(const Variant& v, wire::Opcode op, const Position& at) {
    return mode::rounds_after(v, phase_of(op, at.last_beat), at.closing, at.first_half);
}

using mode::turns_skipped;

// An idle slot takes a header if the latest Start said `more`, or if no job is open. Otherwise it passes.
constexpr bool admits(bool more, bool any_job_open) { return more || !any_job_open; }

}  // namespace schedule
}  // namespace ascon
