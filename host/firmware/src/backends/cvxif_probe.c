// Finds a processor that mishandles a coprocessor's results, as a CV32E40PX or a CV32E40X does without its
// adapter. A known answer would not: whether a job goes wrong depends on its lengths and on the compiler.
#include "../internal/common.h"

#if ASCON_USES_CVXIF

#include "../internal/coprocessor.h"
#include "../internal/interrupts.h"

// ECHO returns its operand: `add` on a word that is zero, and `sigma` on lane 3 for operands below 1,024.
#if ASCON_BACKEND == ASCON_BACKEND_CVXIF
#define FUNCT3 ASCON_FUNCT3_ADD
#define KEEP_BUSY ".insn r %[opcode], %[funct3], %[twelve_rounds], x0, x0, x0\n\t"
#define CLEAR() clear_state()
#else
#define FUNCT3 ASCON_FUNCT3_SIGMA
#define KEEP_BUSY ""
#define CLEAR() (void)0
#endif
#define ECHO(result, operand) ".insn r %[opcode], %[funct3], 3, " result ", " operand ", x0\n\t"

// Longer than any result takes.
#define PAUSE "li t2, 12\n1:\n\taddi t2, t2, -1\n\tbnez t2, 1b\n\t"

// Runs `code`, which has to leave RIGHT in `got`.
enum { RIGHT = 5 };
#define PROBE(code)                                                                                     \
    do {                                                                                                \
        uint32_t got;                                                                                   \
        CLEAR();                                                                                        \
        __asm__ volatile(                                                                               \
            "li t1, 0\n\t" PAUSE code PAUSE                                                             \
            : [got] "=&r"(got)                                                                          \
            : [right] "r"(RIGHT), [words] "r"(words), [opcode] "i"(ASCON_OPCODE), [funct3] "i"(FUNCT3), \
              [twelve_rounds] "i"(ASCON_CODE_OF_12_ROUNDS << ASCON_ROUNDS_SHIFT)                        \
            : "t1", "t2", "memory");                                                                    \
        wrong |= got ^ RIGHT;                                                                           \
    } while (0)

bool ascon_probe(void) {
    // RIGHT starts at byte 1. A load that takes its second half from the last two words gives another value.
    static const uint32_t words[] = {RIGHT << 8, 0, UINT32_MAX, UINT32_MAX};
    uint32_t wrong = 0;
    // A cold cache can part the instructions, and so hide a hazard in the first pass.
    ROLLED for (unsigned pass = 0; pass < 2; ++pass) {
        // clang-format off
        // A late result overwrites a register that the program has since reused.
        PROBE(KEEP_BUSY ECHO("t1", "x0") "mv t1, %[right]\n\t" PAUSE "mv %[got], t1\n\t");
        // With two results due for one register, a reader gets the first.
        PROBE(ECHO("t1", "x0") ECHO("t1", "%[right]") "mv %[got], t1\n\t");
        // A reader does not wait if the previous result went to the same register.
        PROBE(ECHO("t1", "x0") PAUSE ECHO("t1", "%[right]") "mv %[got], t1\n\t");
#if ASCON_BACKEND == ASCON_BACKEND_CVXIF && !defined(ASCON_ALIGNED_ONLY)
        // A misaligned load takes the address of its second half from a result.
        PROBE("addi t2, %[words], 8\n\t" ECHO("t1", "t2") "lw %[got], 1(%[words])\n\t");
#endif
#ifdef __riscv_mul
        // A result is dropped if its instruction is issued while the execute stage stalls.
        PROBE("mulh t2, %[words], %[words]\n\t" ECHO("t1", "%[right]") PAUSE "mv %[got], t1\n\t");
#endif
        // clang-format on
    }
    CLEAR();
    return wrong == 0;
}

#if ASCON_BACKEND == ASCON_BACKEND_CVXIF_BRU
ascon_status ascon_check_processor(void) {
    static volatile enum { UNPROBED, SOUND, REFUSED } verdict;
    if (UNLIKELY(verdict == UNPROBED)) {
        const uint32_t interrupts = disable_interrupts();
        verdict = ascon_probe() ? SOUND : REFUSED;
        restore_interrupts(interrupts);
    }
    return verdict == SOUND ? ASCON_OK : ASCON_PROCESSOR;
}
#endif

#endif
