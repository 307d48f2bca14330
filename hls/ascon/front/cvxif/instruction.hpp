// The fields of an offered RISC-V instruction. docs/cores/cvxif.md lists the instructions.
#pragma once

#include "../../spec/instructions.hpp"

namespace ascon {
namespace cvxif {

struct Instruction {
    bool custom;  // It has our opcode.
    uint8_t funct3;
    uint8_t rd;
    // The three parts of funct7.
    bool big_endian;
    uint8_t rounds_code;
    uint8_t index;
};

inline Instruction fields(uint32_t bits) {
    const uint32_t funct7 = bits >> 25;
    Instruction instruction{};
    instruction.custom = (bits & 0x7F) == opcode;
    instruction.funct3 = bits >> 12 & 7;
    instruction.rd = bits >> 7 & 31;
    instruction.big_endian = (funct7 >> big_endian_shift & 1) != 0;
    instruction.rounds_code = funct7 >> rounds_shift & 3;
    instruction.index = funct7 & 15;
    return instruction;
}

// Whether funct7 holds an index and nothing else.
inline bool has_only_index(const Instruction& instruction) {
    return !instruction.big_endian && instruction.rounds_code == code_of_0_rounds;
}

}  // namespace cvxif
}  // namespace ascon
