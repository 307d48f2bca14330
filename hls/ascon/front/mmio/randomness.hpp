// Where a masked peripheral's masks come from, and how it knows that it has any.
#pragma once

#include "../../build.hpp"
#include "../../masking/trivium.hpp"

namespace ascon {
namespace mmio {

constexpr bool has_generator = config::masking == 1;
constexpr bool has_fresh_port = masked && !has_generator;

// Collects a seed's three words for the generator.
struct Seeding {
    uint64_t first_words;
    uint8_t words;
    bool done;  // Once, since the reset.

    bool awaits_last_word() const { return words == 2; }
    Block with_last(uint32_t word) const { return {{first_words, word}}; }
    bool is_zero_with(uint32_t word) const { return Trivium::is_zero_seed(with_last(word)); }

    Seeding after(uint32_t word) const {
        if (awaits_last_word()) return {0, 0, done || !is_zero_with(word)};
        return {first_words >> 32 | uint64_t{word} << 32, static_cast<uint8_t>((words + 1) & 3), done};
    }
};

// A repetition test of the port `fresh`. It reads nothing else, so the leakage check can set it apart.
//
// It trips if one of the four bits, or the sum of two, has not changed for a whole window. That finds a bit
// that is tied off, a generator that has stopped, and two bits on one wire. Good bits trip it once in 2^66
// clocks.
struct FreshTest {
    static constexpr unsigned window = 64;
    static constexpr unsigned all_moved = 0x3FF;

    uint8_t earlier;
    uint16_t moved;
    uint8_t clock;
    bool stuck;  // In the last whole window.

    FreshTest after(uint8_t fresh) const {
        const unsigned flips = (fresh ^ earlier) & 15;
        const unsigned pairs =
            ((flips ^ flips >> 1) & 7) | ((flips ^ flips >> 2) & 3) << 3 | ((flips ^ flips >> 3) & 1) << 5;
        const bool begins = clock == window - 1;
        return {static_cast<uint8_t>(fresh & 15),
                static_cast<uint16_t>((begins ? 0 : moved) | flips | pairs << 4),
                static_cast<uint8_t>((clock + 1) % window), begins ? moved != all_moved : stuck};
    }
};

}  // namespace mmio
}  // namespace ascon
