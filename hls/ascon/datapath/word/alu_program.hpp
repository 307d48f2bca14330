// The instructions of the 64-bit ALU, and the program with which it computes a round.
//
//     accumulator = first ^ x[row],  or  first & ~x[row]
#pragma once

#include "../../cipher/round.hpp"

namespace ascon {
namespace alu {

// Of all sets of three rotations, this one makes the ten of the linear layer in the fewest steps. With
// two, a round would take 73 clocks.
enum class First : uint8_t { Zero, Accumulator, Rotated5, Rotated7, Rotated34, Ones, RoundConstant };

constexpr uint8_t no_row = state_words;  // It reads as zero.

struct Instruction {
    First first;
    uint8_t row;
    bool and_not;
    bool stores;  // The row takes the result too.
};

constexpr Instruction load(uint8_t row, First added = First::Zero) { return {added, row, false, false}; }
constexpr Instruction and_not(uint8_t row) { return {First::Accumulator, row, true, false}; }
constexpr Instruction add(uint8_t row) { return {First::Accumulator, row, false, false}; }

constexpr Instruction rotate(unsigned bits, uint8_t added_row = no_row) {
    return {bits == 5   ? First::Rotated5
            : bits == 7 ? First::Rotated7
                        : First::Rotated34,
            added_row, false, false};
}

constexpr Instruction store(Instruction i) { return {i.first, i.row, i.and_not, true}; }

// clang-format off
constexpr Instruction program[] = {
    // mix_in, with the round constant.
    load(4), store(add(0)),
    load(3), store(add(4)),
    load(1, First::RoundConstant), store(add(2)),

    // chi, in place. In this order, a row that is already new gives the same product as it did before.
    and_not(1), store(add(0)),
    load(4), and_not(3), store(add(2)),
    load(1), and_not(0), store(add(4)),
    load(3), and_not(2), store(add(1)),
    // Row 3 needs the old row 0, so that is worked out again. Adding row 2 begins mix_out.
    load(2), and_not(1), add(0), and_not(4), add(2), store(add(3)),
    load(0), store(add(1)),
    load(4), store(add(0)),

    // The linear layer, as x ^ ((x ^ (x >>> b - a)) >>> a). Row 2 is inverted on the way.
    rotate(5), rotate(34), rotate(34, 0), rotate(5), rotate(7), store(rotate(7, 0)),
    load(1), rotate(5), rotate(5), rotate(5), rotate(7, 1), rotate(5), store(rotate(34, 1)),
    load(2, First::Ones), rotate(5, 2),
    rotate(5), rotate(5), rotate(7), rotate(7), rotate(7), store(rotate(34, 2)),
    load(3), rotate(7, 3), rotate(5), store(rotate(5, 3)),
    load(4), rotate(34, 4), store(rotate(7, 4)),
};
// clang-format on

constexpr unsigned program_size = sizeof program / sizeof *program;

constexpr unsigned encoded(const Instruction& i) {
    return static_cast<unsigned>(i.first) | i.row << 3 | i.and_not << 6 | i.stores << 7;
}

// Bit n is this bit of instruction n.
constexpr uint64_t bit_plane(unsigned bit) {
    uint64_t plane = 0;
    for (unsigned n = 0; n < program_size; ++n) plane |= uint64_t{encoded(program[n]) >> bit & 1} << n;
    return plane;
}

template <unsigned Bit>
unsigned program_bit(unsigned position) {
    constexpr uint64_t plane = bit_plane(Bit);
    return plane >> position & 1;
}

template <unsigned Bit>
uint8_t program_field(unsigned position) {
    return program_bit<Bit>(position) | program_bit<Bit + 1>(position) << 1 |
           program_bit<Bit + 2>(position) << 2;
}

// Plain logic. Vitis HLS would make an indexed table a ROM, which takes a clock.
inline Instruction fetch(unsigned position) {
    return {static_cast<First>(program_field<0>(position)), program_field<3>(position),
            program_bit<6>(position) != 0, program_bit<7>(position) != 0};
}

inline uint64_t first_operand(First first, uint64_t accumulator, uint8_t constant) {
    return (first == First::Accumulator ? accumulator : 0) |
           (first == First::Rotated5 ? rotate_right(accumulator, 5) : 0) |
           (first == First::Rotated7 ? rotate_right(accumulator, 7) : 0) |
           (first == First::Rotated34 ? rotate_right(accumulator, 34) : 0) |
           (first == First::Ones ? ~uint64_t{0} : 0) | (first == First::RoundConstant ? constant : 0);
}

// `first & ~row` is half of an XOR, so the two operations share their gates.
inline uint64_t operate(const Instruction& i, uint64_t first, uint64_t row) {
    return (first | (i.and_not ? 0 : row)) & ~(first & row);
}

}  // namespace alu
}  // namespace ascon
