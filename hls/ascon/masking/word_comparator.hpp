// Finds whether shared words are all zero, at first order, with eight DOM AND gates.
//
// A step takes two clocks: one into `crossed`, and one back into `differs`. Four steps take a word, a byte at
// a time. Three more fold the eight results, after which every gate has the verdict.
#pragma once

#include <stdint.h>

#include "two_shares.hpp"

namespace ascon {

struct WordComparator {
    static constexpr unsigned steps_per_word = 4;
    static constexpr unsigned folding_steps = 3;

    TwoShares<uint8_t> differs;
    TwoShares<uint8_t> crossed;

    // What step `step` ORs into share `s` of `differs`. `word` is that share of the word.
    uint8_t operand(unsigned s, uint32_t word, bool folds, unsigned step) const {
        if (!folds) return static_cast<uint8_t>(word >> 8 * (step % steps_per_word));
        // Not 1 away: that result has the mask which this gate still holds.
        const uint8_t own = differs.share[s];
        return step == 0 ? rotated(own, 4) : step == 1 ? rotated(own, 2) : rotated(own, 3);
    }

    void multiply(unsigned s, uint8_t operand, uint8_t masks, WordComparator& next) const {
        next.crossed.share[s] = (operand & differs.share[1 - s]) ^ masks;
    }

    // A result goes on to the next gate, away from the term that has its mask.
    void sum(unsigned s, uint8_t operand, WordComparator& next) const {
        next.differs.share[s] = rotated((operand | differs.share[s]) ^ crossed.share[s], 7);
    }

private:
    // Bit i of the result is bit i + `count`.
    static uint8_t rotated(uint8_t bits, unsigned count) {
        return static_cast<uint8_t>(bits >> count | bits << (8 - count));
    }
};

}  // namespace ascon
