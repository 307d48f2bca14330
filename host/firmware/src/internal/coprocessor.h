// The coprocessor's instructions as functions. With constant arguments, each call is one instruction.
#ifndef ASCON_INTERNAL_COPROCESSOR_H
#define ASCON_INTERNAL_COPROCESSOR_H

#include "../generated/instructions.h"
#include "common.h"

// Whether the processor handles results rightly. It needs interrupts off, and clears the coprocessor.
bool ascon_probe(void);

#define INSTRUCTION(result, funct3, funct7, value)     \
    __asm__ volatile(".insn r %2, %3, %4, %0, %z1, x0" \
                     : "=r"(result)                    \
                     : "rJ"(value), "i"(ASCON_OPCODE), "i"(funct3), "i"(funct7))

// An instruction's fields have to be constants in the source, so each value gets its own case.
// clang-format off
#define WORD_CASE(word, funct3, flags) case word: INSTRUCTION(sum, funct3, (flags) | (word), value); break;

#define BY_WORD(funct3, flags)                                                              \
    switch (word) {                                                                         \
        WORD_CASE(0, funct3, flags) WORD_CASE(1, funct3, flags) WORD_CASE(2, funct3, flags) \
        WORD_CASE(3, funct3, flags) WORD_CASE(4, funct3, flags) WORD_CASE(5, funct3, flags) \
        WORD_CASE(6, funct3, flags) WORD_CASE(7, funct3, flags) WORD_CASE(8, funct3, flags) \
        WORD_CASE(9, funct3, flags)                                                         \
        default: __builtin_unreachable();                                                   \
    }

#define ROUNDS_CASE(rounds, funct3, flags) \
    case rounds: BY_WORD(funct3, (flags) | ASCON_CODE_OF_##rounds##_ROUNDS << ASCON_ROUNDS_SHIFT) break;

#define BY_ROUNDS(funct3, flags)                                     \
    switch (rounds) {                                                \
        ROUNDS_CASE(0, funct3, flags) ROUNDS_CASE(6, funct3, flags)  \
        ROUNDS_CASE(8, funct3, flags) ROUNDS_CASE(12, funct3, flags) \
        default: __builtin_unreachable();                            \
    }
// clang-format on

#define BY_BYTE_ORDER(funct3)                          \
    if (big_endian) {                                  \
        BY_ROUNDS(funct3, 1 << ASCON_BIG_ENDIAN_SHIFT) \
    } else {                                           \
        BY_ROUNDS(funct3, 0)                           \
    }

// Adds `value` to a word of the state, starts `rounds` rounds, and returns the sum.
ASCON_INLINE uint32_t add_word(bool big_endian, unsigned word, uint32_t value, unsigned rounds) {
    uint32_t sum;
    BY_BYTE_ORDER(ASCON_FUNCT3_ADD)
    return sum;
}

// The same, but the word becomes `value`.
ASCON_INLINE uint32_t replace_word(bool big_endian, unsigned word, uint32_t value, unsigned rounds) {
    uint32_t sum;
    BY_BYTE_ORDER(ASCON_FUNCT3_REPLACE)
    return sum;
}

ASCON_INLINE void clear_state(void) {
    __asm__ volatile(".insn r %0, %1, 0, x0, x0, x0" : : "i"(ASCON_OPCODE), "i"(ASCON_FUNCT3_CLEAR));
}

// The CV32E40X loads and stores words at any address. For a processor that traps there, define
// ASCON_ALIGNED_ONLY.
typedef struct {
    uint8_t bytes[4];
} four_bytes;

ASCON_INLINE uint32_t load_word(const uint8_t* bytes) {
#ifdef ASCON_ALIGNED_ONLY
    if ((uintptr_t)bytes & 3) return gather(bytes, 4);
#endif
    uint32_t word;
    __asm__ volatile("lw %0, %1" : "=r"(word) : "m"(*(const four_bytes*)bytes));
    return word;
}

ASCON_INLINE void store_word(uint8_t* bytes, uint32_t word) {
#ifdef ASCON_ALIGNED_ONLY
    if ((uintptr_t)bytes & 3) {
        scatter(bytes, 4, word);
        return;
    }
#endif
    __asm__ volatile("sw %1, %0" : "=m"(*(four_bytes*)bytes) : "r"(word));
}

#endif
