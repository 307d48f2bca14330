// The shift registers of a bit-serial core, and the passes that move them. A masked core has a lane for each
// share.
//
// In a pass, a row turns once: for 64 clocks its bit 0 leaves, and the new bit enters at the top. A round is
// one pass of all rows through the S-box, and then a pass of each row through the linear layer. A command for
// a word is one pass of its row, and works in the half of that pass in which the word comes by.
#pragma once

#include "../../mode/word/command.hpp"

namespace ascon {
namespace serial {

constexpr unsigned row_bits = 64;
constexpr unsigned word_bits = 32;
constexpr unsigned passes_in_round = 1 + state_words;

// What happens in one clock.
struct Tick {
    uint8_t column;  // The bit that leaves.
    uint8_t row;     // The one that turns, unless all do. See `turns`.
    bool substitutes;
    bool diffuses;
    bool exchanges;
    bool last;
};

// `position` counts the clocks of a command.
inline Tick tick_at(unsigned position, const WordCommand& command) {
    const unsigned pass = position / row_bits;
    Tick t{};
    t.column = position % row_bits;
    t.row = command.round ? pass : command.word / 2;
    t.substitutes = command.round && pass == 0;
    t.diffuses = command.round && pass != 0;
    t.exchanges = !command.round && t.column / word_bits == command.word % 2;
    t.last = t.column == row_bits - 1 && (!command.round || (pass & state_words) == state_words);
    return t;
}

inline uint16_t position_after(unsigned position, const Tick& t) {
    return t.last ? 0 : (position + 1) & covering(passes_in_round * row_bits);
}

struct Lane {
    State state;
    // The bits that have left a row and that the linear layer still needs. Between rounds, the output.
    uint32_t window;
};

inline bool bit_of(uint64_t word, unsigned bit) { return (word >> bit & 1) != 0; }
inline uint64_t shifted_in(uint64_t word, bool bit) { return word >> 1 | uint64_t{bit} << (row_bits - 1); }

// Pass n diffuses row n, so row 0 comes as row 5. It turns for words 10 and 11 too, which add nothing.
inline bool turns(const Tick& t, unsigned row) { return t.row == row || (row == 0 && t.row == state_words); }

// The bit that leaves the row that turns.
inline bool leaving(const Lane& lane, const Tick& t) {
    bool bit = false;
    for (unsigned i = 0; i < state_words; ++i) {
#pragma HLS UNROLL
        bit |= turns(t, i) && bit_of(lane.state.x[i], 0);
    }
    return bit;
}

// The constant's bit for this column, in bit 0.
inline uint64_t constant_bit(const WordCommand& command, const Tick& t) {
    return t.column < 8 && bit_of(round_constant(command.word), t.column % 8) ? 1 : 0;
}

// ---- The linear layer
//
// A new bit needs two old ones further on in its row. Past the row's end, those are already overwritten. One
// that is less than 32 columns on is then among the first 32 bits, which the window keeps by turning as a
// ring. Any other left less than 32 clocks ago, and the window delays it. Row 4 has one of each kind, so its
// ring is only the window's lowest 8 bits.

constexpr unsigned short_ring = 8;

inline bool old_bit(const Lane& lane, const Tick& t, unsigned row, unsigned ahead) {
    return t.column < row_bits - ahead ? bit_of(lane.state.x[row], ahead)
                                       : bit_of(lane.window, ahead % word_bits);
}

inline bool row_term(const Lane& lane, const Tick& t, unsigned row, unsigned first, unsigned second) {
    return turns(t, row) && old_bit(lane, t, row, first) != old_bit(lane, t, row, second);
}

// What `diffuse` adds to the bit that leaves.
inline bool diffusion_term(const Lane& lane, const Tick& t) {
    return t.diffuses &&
           (row_term(lane, t, 0, 19, 28) || row_term(lane, t, 1, 61, 39) || row_term(lane, t, 2, 1, 6) ||
            row_term(lane, t, 3, 10, 17) || row_term(lane, t, 4, 7, 41));
}

// `output` enters the window outside the linear layer.
inline uint32_t next_window(const Lane& lane, const Tick& t, bool output) {
    const bool is_full = t.diffuses && t.column >= word_bits;
    const bool oldest = bit_of(lane.window, 0);
    const bool top = is_full && !turns(t, 1) && !turns(t, 4) ? oldest
                     : t.diffuses                            ? leaving(lane, t)
                                                             : output;
    const bool middle = is_full && turns(t, 4) ? oldest : bit_of(lane.window, short_ring);
    const uint32_t moved = lane.window >> 1 & ~(uint32_t{1} << (short_ring - 1));
    return moved | uint32_t{top} << (word_bits - 1) | uint32_t{middle} << (short_ring - 1);
}

inline bool moves_window(const Tick& t) { return t.substitutes || t.diffuses || t.exchanges; }

// ---- One clock

// The S-box's result is in bit 0 of `substituted`. In any other pass, `entering` goes to the row that turns.
inline void advance(const Lane& lane, const Tick& t, const State& substituted, bool entering, bool output,
                    Lane& next) {
    for (unsigned i = 0; i < state_words; ++i) {
#pragma HLS UNROLL
        if (t.substitutes || turns(t, i))
            next.state.x[i] =
                shifted_in(lane.state.x[i], t.substitutes ? bit_of(substituted.x[i], 0) : entering);
    }
    if (moves_window(t)) next.window = next_window(lane, t, output);
}

// The operands' bits for this clock. Outside the word's half of the pass, they change nothing.
inline WordOperands operands_at(const WordCommand& command, const Tick& t) {
    const WordOperands o = bit_operands(command, t.column % word_bits);
    return {t.exchanges ? o.addend : 0, t.exchanges ? o.replaced : 0, o.shown};
}

struct KeyRing {
    uint64_t low;
    uint64_t high;
};

inline KeyRing shifted_in(const KeyRing& key, bool bit) {
    return {shifted_in(key.low, bit_of(key.high, 0)), shifted_in(key.high, bit)};
}

inline uint32_t key_bit(const KeyRing& key, const Tick& t) { return t.exchanges ? key.low & 1 : 0; }

}  // namespace serial
}  // namespace ascon
