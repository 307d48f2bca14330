// Ascon's modes (SP 800-232, sections 4 and 5), in the standard's order. Each block becomes one command.
//
//     AEAD        Key  Initialize  [Associate ...]  Crypt ...   Tag or Verify
//     hash, XOF        Initialize  [Associate ...]  Absorb ...  Squeeze ...
//     MAC, PRF    Key  Initialize                   Absorb ...  Squeeze ...
//     PrfShort    Key  Initialize                               Tag
//
// A front end calls `begin`, then `command` for each block, and `finish`. It answers for their order.
// Associate, Absorb and Crypt take full blocks, and then a last one that is not full and may be empty.
// An AEAD job with no associated data leaves Associate out.
#pragma once

#include "command.hpp"
#include "phase.hpp"

namespace ascon {
namespace mode {

struct Job {
    uint8_t variant;
    bool decrypt;
    bool key_due;         // The key addition that ends initialization waits for the next command.
    bool separation_due;  // Domain separation waits for the first block of the message.
    bool second_half;     // The first half of a 32-byte block is stored.
};

// Up to 16 bytes of a phase.
struct Piece {
    Phase phase;
    bool last;  // Of its phase.
    Block bytes;
    ByteEnables enables;  // `first_bytes(count)`. For Squeeze and Tag, the bytes that are wanted.
    uint8_t count;        // Only Ascon-PrfShort's Initialize needs it.
};

inline Job begin(unsigned variant_code, bool decrypt) {
    const bool aead = selected_variant(variant_code).mode == Mode::Aead;
    Job job{};
    job.variant = variant_code & covering(variant_count);
    job.decrypt = decrypt && aead;
    job.key_due = job.separation_due = aead;
    return job;
}

// Does nothing to the state.
inline Command idle(const Job& job) {
    Command c{};
    c.variant = job.variant;
    c.big_endian = selected_variant(job.variant).big_endian;
    return c;
}

inline bool is_first_half(const Job& job) {
    return selected_variant(job.variant).rate == 32 && !job.second_half;
}

// Only the permutation that follows a block.
inline Command permute(const Job& job, Phase phase, bool last) {
    Command c = idle(job);
    c.rounds = rounds_after(selected_variant(job.variant), phase, last, is_first_half(job));
    c.advance = c.rounds != 0;
    if (config::interleave > 1 && c.advance) c.laps = turns_skipped(c.rounds, config::interleave);
    return c;
}

// Whether a step is still due. After this it is not.
inline bool settle(bool& due) {
    const bool was_due = due;
    due = false;
    return was_due;
}

// The key arrives in blocks, aligned to the end of the last one. For a masked core, fill `lanes` instead:
// two bytes of each share per command, first of the key and then of the nonce.
inline Command store_key(const Job& job) {
    Command c = idle(job);
    c.store_key = true;
    return c;
}

// S = p(IV || K || N). The block is N, Ascon-PrfShort's message, or empty.
inline Command initialize(const Job& job) {
    Command c = permute(job, Phase::Initialize, true);
    c.load = c.add_block_at_end = true;
    c.load_key = selected_variant(job.variant).key_bytes != 0;
    return c;
}

// S = p(S ^ A), for associated data or a customization string. S ^= 0 || K comes before the first block.
inline Command associate(Job& job, bool last) {
    Command c = permute(job, Phase::Associate, last);
    c.add_key_at_end = settle(job.key_due);
    c.absorb = true;
    c.pad = last;
    return c;
}

// C = S ^ P, or P = S ^ C with C left in the state. Domain separation comes before the first block.
// The last one also begins finalization: S = p(S ^ 0 || K || 0).
inline Command crypt(Job& job, bool last) {
    Command c = permute(job, Phase::Crypt, last);
    c.add_key_at_end = settle(job.key_due);
    c.separate = settle(job.separation_due);
    c.absorb = c.squeeze = true;
    c.overwrite = job.decrypt;
    c.pad = c.add_key_at_rate = last;
    return c;
}

// T = S ^ 0 || K
inline Command tag(const Job& job) {
    Command c = idle(job);
    c.tag = c.add_key_at_end = true;
    return c;
}

// Adds the received tag to T, which leaves zero if it is right. See verdict.hpp.
inline Command verify(const Job& job) {
    Command c = tag(job);
    c.compare = c.add_block_at_end = true;
    return c;
}

// S = p(S ^ M). Ascon-Mac and Ascon-Prf have 32-byte blocks, whose first half waits in the key register,
// and separate the domain with their last block.
inline Command absorb(Job& job, bool last) {
    const bool wide = selected_variant(job.variant).rate == 32;
    const bool first_half = is_first_half(job);
    Command c = permute(job, Phase::Absorb, last);
    c.store_key = first_half && !last;
    c.absorb_pair = wide && !first_half;
    c.absorb = !c.absorb_pair;
    c.pad = last;
    c.separate = wide && last;
    job.second_half = first_half;
    return c;
}

// H = the rate, and then S = p(S) if more is wanted.
inline Command squeeze(const Job& job, bool last) {
    Command c = permute(job, Phase::Squeeze, last);
    c.squeeze = true;
    return c;
}

// Wipes the job's key and state, and ends its turn in a ring.
inline Command finish(const Job& job) {
    Command c = idle(job);
    c.wipe = c.advance = true;
    return c;
}

// The block is the seed.
inline Command seed(const Job& job) {
    Command c = idle(job);
    c.seed = masked;
    return c;
}

// Gives a command its block, cut to length and padded. Call it once, on the command that was chosen, so that
// this wide logic is built once.
inline Command with_block(Command c, const Block& bytes, ByteEnables enables) {
    c.enables = enables;
    c.block = keep_bytes(bytes, enables);
    if (c.pad) c.block = c.block ^ padding(enables, c.big_endian);
    return c;
}

constexpr bool is_built(Phase phase) {
    for (unsigned code = 0; code < variant_count; ++code) {
        if (is_selected(code) && has_phase(variant(code), phase)) return true;
    }
    return false;
}

// Never true of a phase that no selected variant has, so that its logic is left out.
template <Phase Wanted>
bool is(Phase phase) {
    constexpr bool built = is_built(Wanted);
    return built && phase == Wanted;
}

inline Command steps(Job& job, Phase phase, bool last) {
    if (is<Phase::Key>(phase)) return store_key(job);
    if (is<Phase::Initialize>(phase)) return initialize(job);
    if (is<Phase::Associate>(phase)) return associate(job, last);
    if (is<Phase::Crypt>(phase)) return crypt(job, last);
    if (is<Phase::Tag>(phase)) return tag(job);
    if (is<Phase::Verify>(phase)) return verify(job);
    if (is<Phase::Absorb>(phase)) return absorb(job, last);
    if (is<Phase::Squeeze>(phase)) return squeeze(job, last);
    if (is<Phase::Seed>(phase)) return seed(job);
    return permute(job, phase, last);
}

// The bytes that a piece of this phase can hold.
inline ByteEnables room(const Job& job, Phase phase) {
    if (masked && phase == Phase::Key) return 0;  // Its shares stay on their lanes.
    const bool at_rate = phase >= Phase::Associate && phase <= Phase::Squeeze;
    return at_rate && bytes_per_beat(selected_variant(job.variant)) == 8 ? 0xFF : 0xFFFF;
}

inline Command command(Job& job, const Piece& piece) {
    Command c = steps(job, piece.phase, piece.last);
    c.length = piece.count;
    return with_block(c, piece.bytes, piece.enables & room(job, piece.phase));
}

}  // namespace mode
}  // namespace ascon
