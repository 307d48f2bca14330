// The permutation for the AVR, a byte at a time.
//
// Loads and stores cost as much as the logic, so two lanes are in registers: lane 4 always, and the lane that
// passes from one layer to the next. A rotation by whole bytes only renames registers.
#include "../internal/sponge.h"

#if ASCON_BACKEND == ASCON_BACKEND_AVR

// clang-format off
// The first of eight registers each. Z points to the state, and r26 is the round constant.
#define LANE4 "2"
#define WORK "10"
#define COPY "18"

#define EACH_BYTE(code) ".irp i, 0, 1, 2, 3, 4, 5, 6, 7\n\t" code ".endr\n\t"
#define LOAD(to, lane) EACH_BYTE("ldd " to " + \\i, Z + 8 * " #lane " + \\i\n\t")
#define STORE(from, lane) EACH_BYTE("std Z + 8 * " #lane " + \\i, " from " + \\i\n\t")

// The S-box of portable.c on one column of bytes. WORK comes with lane 0, and leaves with lane 3.
#define X0 WORK " + \\i"
#define X1 "r18"
#define X2 "r19"
#define X3 "r20"
#define X4 LANE4 " + \\i"
#define SUM34 "r21"
#define Y2 "r22"
#define DO(operation, to, from) #operation " " to ", " from "\n\t"
#define SUBSTITUTE                                                                          \
    DO(ldd, X1, "Z + 8 + \\i")  DO(ldd, X2, "Z + 16 + \\i")  DO(ldd, X3, "Z + 24 + \\i")    \
    ".if \\i == 0\n\t"  DO(eor, X2, "r26")  ".endif\n\t"                                    \
    DO(eor, X2, X1)                                                                         \
    DO(mov, SUM34, X3)  DO(eor, SUM34, X4)                                                  \
    DO(mov, Y2, X4)  "com " Y2 "\n\t"  DO(or, Y2, X3)  DO(eor, Y2, X2)                      \
    DO(eor, X4, X0)                                                                         \
    DO(or, X0, SUM34)  DO(eor, X0, X2)                                                      \
    DO(eor, X3, X1)  DO(or, X3, X2)  DO(eor, X3, X4)                                        \
    DO(eor, X2, X4)  DO(or, X2, X1)  DO(eor, X2, SUM34)                                     \
    "com " X4 "\n\t"  DO(and, X4, X1)  DO(eor, X4, SUM34)                                   \
    DO(std, "Z + \\i", X2)  DO(std, "Z + 8 + \\i", X3)  DO(std, "Z + 16 + \\i", Y2)

// These turn COPY by single bits.
#define LEFT(bits)                                                                          \
    ".rept " #bits "\n\t"                                                                   \
    "lsl r18\n\trol r19\n\trol r20\n\trol r21\n\trol r22\n\trol r23\n\trol r24\n\trol r25\n\t" \
    "adc r18, r1\n\t.endr\n\t"
#define RIGHT(bits)                                                                         \
    ".rept " #bits "\n\tbst r18, 0\n\t"                                                     \
    "lsr r25\n\tror r24\n\tror r23\n\tror r22\n\tror r21\n\tror r20\n\tror r19\n\tror r18\n\t" \
    "bld r25, 7\n\t.endr\n\t"

// Copies a lane, and twice turns the copy and adds it, moved right by whole bytes.
#define ADD(lane, bytes) EACH_BYTE("eor " lane " + \\i, " COPY " + ((\\i + " #bytes ") & 7)\n\t")
#define DIFFUSE(lane, first_turn, first_bytes, second_turn, second_bytes)                   \
    ".irp i, 0, 2, 4, 6\n\tmovw " COPY " + \\i, " lane " + \\i\n\t.endr\n\t"                \
    first_turn ADD(lane, first_bytes) second_turn ADD(lane, second_bytes)

APART void ascon_permute(ascon_state* state, uint8_t rounds) {
    register uint8_t constant __asm__("r26") = first_constant(rounds);
    __asm__ volatile(
        LOAD(LANE4, 4) LOAD(WORK, 0)
        "\n1:\n\t"
        EACH_BYTE(SUBSTITUTE)
        DIFFUSE(LANE4, RIGHT(1), 5, LEFT(2), 1)                               // 41 = 40 + 1, 7 = 8 - 1
        DIFFUSE(WORK, RIGHT(1), 2, RIGHT(1), 1) STORE(WORK, 3)                // 17 = 16 + 1, 10 = 8 + 2
        LOAD(WORK, 2) DIFFUSE(WORK, RIGHT(1), 0, LEFT(3), 1) STORE(WORK, 2)   // 1, 6 = 8 - 2
        LOAD(WORK, 1) DIFFUSE(WORK, LEFT(1), 5, LEFT(2), 8) STORE(WORK, 1)    // 39 = 40 - 1, 61 = 64 - 3
        LOAD(WORK, 0) DIFFUSE(WORK, RIGHT(3), 2, RIGHT(1), 3)                 // 19 = 16 + 3, 28 = 24 + 4
        "subi r26, %[step]\n\t"
        "cpi r26, %[after_last]\n\t"
        "breq 2f\n\t"
        "rjmp 1b\n"
        "2:\n\t"
        STORE(LANE4, 4) STORE(WORK, 0)
        : "+r"(constant)
        : "z"(state), [step] "n"(CONSTANT_STEP), [after_last] "n"(CONSTANT_AFTER_LAST)
        : "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "r16", "r17",
          "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "cc", "memory");
}
// clang-format on

#endif
