// Words that pass through a datapath `Width` columns at a time, lowest columns first.
#pragma once

#include "../../mode/block/command.hpp"

namespace ascon {

template <unsigned Width>
struct Slice {
    static constexpr unsigned count = 64 / Width;

    // Slice `index`, in the low bits. The bits above it are never stored, so they cost nothing.
    static uint64_t of(uint64_t word, unsigned index) { return word >> (index % count * Width); }

    static Block of(const Block& b, unsigned index) { return {{of(b.word[0], index), of(b.word[1], index)}}; }

    static State of(const State& s, unsigned index) {
        return {
            {of(s.x[0], index), of(s.x[1], index), of(s.x[2], index), of(s.x[3], index), of(s.x[4], index)}};
    }

    static Operands of(const Operands& o, unsigned index) {
        return {of(o.block, index),
                of(o.key, index),
                of(o.nonce, index),
                of(o.key_head, index),
                {of(o.aligned_key[0], index), of(o.aligned_key[1], index), of(o.aligned_key[2], index)},
                of(o.iv, index),
                of(o.separator, index),
                of(o.refresh, index)};
    }

    static Injection injection_of(const Command& c, const Operands& o, unsigned index) {
        const Replaced whole = replaced(c);
        return {addend(c, of(o, index)), {of(whole.rate, index), whole.all}, c.tag};
    }

    // The lowest slice leaves, and `slice` enters at the top.
    static uint64_t push(uint64_t word, uint64_t slice) {
        return word >> (Width - 1) >> 1 | slice << (64 - Width);
    }

    static Block push(const Block& b, const Block& slice) {
        return {{push(b.word[0], slice.word[0]), push(b.word[1], slice.word[1])}};
    }

    static State push(const State& s, const State& slice) {
        return {{push(s.x[0], slice.x[0]), push(s.x[1], slice.x[1]), push(s.x[2], slice.x[2]),
                 push(s.x[3], slice.x[3]), push(s.x[4], slice.x[4])}};
    }
};

}  // namespace ascon
