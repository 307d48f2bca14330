// For a front end that holds the keys itself, and brings one with each command in `Command::held_key`.
// Its output is read beside the state and not through it, so one job's tag and the next job's initialization
// can share a command. This needs a round-based datapath, and the little-endian variants of SP 800-232.
#pragma once

#include "job.hpp"

namespace ascon {
namespace mode {

// S = p(IV || K || N), with N in `Command::nonce`.
inline Command initialize_with_held_key(const Job& job) {
    Command c = initialize(job);
    c.add_block_at_end = false;
    c.load_nonce = is_aead(selected_variant(job.variant));
    return c;
}

// A turn that a job sits out while its permutation goes on. Only a ring has to be moved for that.
inline Command rest(const Job& job) {
    Command c = idle(job);
    c.advance = config::interleave > 1;
    return c;
}

// Ascon-CXOF128's first block: the length of the customization string in bits.
inline Block customization_length(unsigned bytes) { return {{8 * uint64_t{bytes}, 0}}; }

// T, in the clock of the Tag command's result.
inline Block tag_after(const Result& result) { return {{result.after.x[3], result.after.x[4]}}; }

// T = S ^ 0 || K, where the command is not Tag but already the next job's.
inline Block tag_beside(const Result& result, const Block& key) {
    return Block{{result.before.x[3], result.before.x[4]}} ^ key;
}

// With the rate, a block becomes C = S ^ P, P = S ^ C or a piece of a digest. With T it becomes the tag, or
// zero if it is the right tag. With neither it leaves as it came, as a packet's header does.
// The bytes that are not enabled are key stream or state, and become zero.
inline Block read_out(const Result& result, const Block& block, bool with_rate, const Block& tag_or_zero,
                      ByteEnables enables) {
    const Block rate = choose(with_rate, Block{{result.before.x[0], result.before.x[1]}}, Block{});
    return keep_bytes(block ^ rate ^ tag_or_zero, enables);
}

}  // namespace mode
}  // namespace ascon
