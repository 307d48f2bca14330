// What the mode layer asks of a datapath that holds the state once, and changes it 32 bits at a time.
// A command is a round, a word for the key register, or this for one word of the state:
//
//     output = word ^ addend
//     word   = (word & ~replaced) ^ addend
//
// Such a datapath is a struct with the registers `Control` (reset) and `Data` (not reset), and:
//
//     split_into_registers(data)   no logic: the pragmas that keep the state's arrays out of RAM
//     step(control, data, command, offered, fresh, next_control, next_data)   one clock, and whether it ends
//                                  the command. The command has to stay on offer, unchanged, until then.
//     output(data)                 of the last command that had any
//     keeps_output                 whether that outlasts the commands that have none
//     tag_is_right(data)           after `conclude`
#pragma once

#include "../../build.hpp"
#include "../../cipher/block.hpp"
#include "../../cipher/round.hpp"

namespace ascon {

constexpr unsigned state_halves = 2 * state_words;
constexpr unsigned key_halves = 4;

// One bit for each byte of a word.
using WordEnables = uint8_t;
constexpr WordEnables whole_word = 0xF;

struct WordCommand {
    bool round;  // The command is a round and nothing else. Then `word` is the round's number.

    uint8_t word;  // Word 2i is the lower half of x[i]. There are none from `state_halves` on.
    uint32_t data;
    uint32_t constant;  // IV, padding or domain separation.
    WordEnables bytes;  // Those of the data and of the output. The output's others become zero.
    bool add_data;
    bool show;          // The command has an output.
    bool second_share;  // Of a masked key or nonce.

    // The key register is a ring. Each of these two moves it on by a word, so they come in fours.
    bool add_key;
    bool store_key;

    bool overwrite;  // The data replace the word's bytes, as decryption needs.
    bool clear;      // The word and the output become zero, and earlier comparisons are forgotten.
    bool compare;    // The output is not for anyone to see. Unless it is zero, the tag is wrong.
    bool conclude;   // The comparisons are over, and their verdict may be unmasked.

    bool reseeds;  // The command only adds `seed` to the datapath's generator.
    Block seed;
};

inline uint32_t word_mask(WordEnables bytes) {
    uint32_t mask = 0;
    for (unsigned byte = 0; byte < 4; ++byte) {
#pragma HLS UNROLL
        mask |= (bytes >> byte & 1) != 0 ? uint32_t{0xFF} << 8 * byte : 0;
    }
    return mask;
}

inline uint32_t half_of(uint64_t word, bool upper) {
    return static_cast<uint32_t>(upper ? word >> 32 : word);
}

inline bool is_for_word(const WordCommand& c, unsigned word) { return !c.round && c.word == word; }
inline bool has_output(const WordCommand& c) { return c.show || c.clear; }
inline bool moves_key(const WordCommand& c) { return c.add_key || c.store_key; }

// A command's operands: all 32 bits, or one of them in bit 0.
struct WordOperands {
    uint32_t addend;  // Without the key.
    uint32_t replaced;
    uint32_t shown;
};

// Data, constant and key never share a byte, so they are joined by OR, which is smaller than XOR.
inline WordOperands word_operands(const WordCommand& c) {
    const WordEnables replaced = c.clear ? whole_word : c.overwrite ? c.bytes : 0;
    return {(c.data & word_mask(c.add_data ? c.bytes : 0)) | c.constant, word_mask(replaced),
            word_mask(c.show ? c.bytes : 0)};
}

// Choosing the bit before masking it takes one gate in place of 32.
inline WordOperands bit_operands(const WordCommand& c, unsigned bit) {
    const unsigned byte = bit / 8;
    // AND and OR gates are smaller than the multiplexers of a shift.
    const uint32_t byte_bits = (byte == 0 ? c.data : 0) | (byte == 1 ? c.data >> 8 : 0) |
                               (byte == 2 ? c.data >> 16 : 0) | (byte == 3 ? c.data >> 24 : 0);
    const uint32_t counts = c.bytes >> byte & 1;
    return {((c.add_data ? counts & byte_bits >> bit % 8 : 0) | c.constant >> bit) & 1,
            c.clear       ? 1
            : c.overwrite ? counts
                          : 0,
            c.show ? counts : 0};
}

struct Exchanged {
    uint32_t word;
    uint32_t output;
    uint32_t key;  // What enters the key ring, if that moves.
};

// `key` is what leaves the key ring.
inline uint32_t addend_of(const WordCommand& c, const WordOperands& o, uint32_t key) {
    return o.addend | (c.add_key ? key : 0);
}

inline Exchanged exchange(const WordCommand& c, const WordOperands& o, uint32_t word, uint32_t key) {
    const uint32_t addend = addend_of(c, o, key);
    return {(word & ~o.replaced) ^ addend, (word ^ addend) & o.shown, addend};
}

}  // namespace ascon
