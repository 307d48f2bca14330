// What the round-based and the ALU datapath share: a key ring 32 bits wide, and rows written in halves.
#pragma once

#include "../../mode/word/command.hpp"

namespace ascon {

struct KeyWords {
    uint32_t word[key_halves];
};

inline KeyWords turned(const KeyWords& key, uint32_t entering) {
    return {{key.word[1], key.word[2], key.word[3], entering}};
}

// Each half keeps its value unless it is written, and so gets an enable or a clock gate of its own.
inline uint64_t with_halves(uint64_t old, uint64_t written, bool lower, bool upper) {
    return uint64_t{half_of(upper ? written : old, true)} << 32 | half_of(lower ? written : old, false);
}

inline uint64_t in_both_halves(uint32_t word) { return uint64_t{word} << 32 | word; }

}  // namespace ascon
