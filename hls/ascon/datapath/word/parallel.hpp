// What the round-based and the ALU datapaths share: a key ring 32 bits wide, and rows written in halves.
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

inline uint32_t word_of(const State& state, const WordCommand& command) {
    uint32_t word = 0;
    for (unsigned i = 0; i < state_halves; ++i) {
#pragma HLS UNROLL
        word |= is_for_word(command, i) ? half_of(state.x[i / 2], i % 2 != 0) : 0;
    }
    return word;
}

// If the command `ends`, the state is `permuted` after a round, and otherwise has `word` in the command's
// place.
inline State written(const State& old, const WordCommand& command, const State& permuted, uint32_t word,
                     bool ends) {
    State state{};
    for (unsigned i = 0; i < state_words; ++i) {
#pragma HLS UNROLL
        state.x[i] = with_halves(old.x[i], command.round ? permuted.x[i] : in_both_halves(word),
                                 ends && (command.round || command.word == 2 * i),
                                 ends && (command.round || command.word == 2 * i + 1));
    }
    return state;
}

}  // namespace ascon
