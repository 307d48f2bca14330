// The phases of the standard, and the permutation that follows a block of each.
// Nothing here depends on the configuration, so host code can include it.
#pragma once

#include "../../cipher/variants.hpp"

namespace ascon {
namespace mode {

// In the order of a job. `Seed` is a job of its own, for the generator of a masked core.
enum class Phase : uint8_t { Key, Initialize, Associate, Absorb, Crypt, Squeeze, Tag, Verify, Seed };

constexpr bool has_phase(const Variant& v, Phase phase) {
    switch (phase) {
        case Phase::Key:
            return v.key_bytes != 0;
        case Phase::Associate:
            return v.mode == Mode::Aead || v.mode == Mode::CustomXof;
        case Phase::Absorb:
        case Phase::Squeeze:
            return v.mode != Mode::Aead && v.mode != Mode::ShortPrf;
        case Phase::Crypt:
        case Phase::Verify:
            return v.mode == Mode::Aead;
        case Phase::Tag:
            return v.mode == Mode::Aead || v.mode == Mode::ShortPrf;
        default:
            return true;
    }
}

// Rounds of the permutation that follows a block, or 0 if none does.
// `last`: the block closes its phase. `first_half`: it is the first 16 bytes of a 32-byte block.
constexpr unsigned rounds_after(const Variant& v, Phase phase, bool last, bool first_half) {
    switch (phase) {
        case Phase::Initialize:
            return full_rounds;
        case Phase::Associate:
            return v.rounds;
        case Phase::Absorb:
        case Phase::Crypt:
            return last ? full_rounds : first_half ? 0 : v.rounds;
        case Phase::Squeeze:
            return last ? 0 : v.rounds;
        default:
            return 0;
    }
}

// In a ring, a job's turn ends with the block that starts a permutation. It then sits out this many turns.
constexpr unsigned turns_skipped(unsigned rounds, unsigned interleave) { return (rounds - 1) / interleave; }

}  // namespace mode
}  // namespace ascon
