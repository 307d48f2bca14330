// The permutation for Thumb-2, in 54 instructions a round.
//
// It works on interleaved lanes: one word has the even bits, and the other the odd bits. A lane's rotation is
// then a rotation of each word, which is free in an instruction's second operand.
#include "../internal/sponge.h"

#if ASCON_BACKEND == ASCON_BACKEND_CORTEX_M3

// Each round constant's even bits and its odd bits. Below the even ones, a 1 says that another round follows.
#define EVEN_BITS(c) (((c) & 1) | ((c) >> 1 & 2) | ((c) >> 2 & 4) | ((c) >> 3 & 8))
#define INTERLEAVED(c, is_last) {EVEN_BITS(c) << 1 | !(is_last), EVEN_BITS((c) >> 1)}
#define CONSTANT(rounds_left) \
    INTERLEAVED(CONSTANT_AFTER_LAST + CONSTANT_STEP * (rounds_left), (rounds_left) == 1)
static const uint32_t constants[ASCON_FULL_ROUNDS][2] = {
    CONSTANT(12), CONSTANT(11), CONSTANT(10), CONSTANT(9), CONSTANT(8), CONSTANT(7),
    CONSTANT(6),  CONSTANT(5),  CONSTANT(4),  CONSTANT(3), CONSTANT(2), CONSTANT(1),
};

// clang-format off
// Five swaps of bits between a lane's words interleave it, and the same in the opposite order undo that.
#define SWAP(low, high, bits, mask)                    \
    "eor r12, " #high ", " #low ", lsr #" #bits "\n\t" \
    "and r12, r12, #" #mask "\n\t"                     \
    "eors " #high ", r12\n\t"                          \
    "eor " #low ", " #low ", r12, lsl #" #bits "\n\t"
#define SWAP_HALVES(low, high)                         \
    "lsr r12, " #low ", #16\n\t"                       \
    "bfi " #low ", " #high ", #16, #16\n\t"            \
    "bfi " #high ", r12, #0, #16\n\t"
#define INTERLEAVE(low, high)                                                             \
    SWAP_HALVES(low, high) SWAP(low, high, 8, 0x00ff00ff) SWAP(low, high, 4, 0x0f0f0f0f)  \
    SWAP(low, high, 2, 0x33333333) SWAP(low, high, 1, 0x55555555)
#define DEINTERLEAVE(low, high)                                                           \
    SWAP(low, high, 1, 0x55555555) SWAP(low, high, 2, 0x33333333)                         \
    SWAP(low, high, 4, 0x0f0f0f0f) SWAP(low, high, 8, 0x00ff00ff) SWAP_HALVES(low, high)

// The S-box of portable.c. It leaves lane 0 in x2, 1 in x3, 2 in y2, 3 in x0 and 4 in x1. The short
// instructions that end in s change no carry.
#define SUBSTITUTE(x0, x1, x2, x3, x4, y2)                                                          \
    "eors " #x2 ", " #x1 "\n\t"                                                                     \
    "eor r12, " #x3 ", " #x4 "\n\t"                                                                 \
    "orn " #y2 ", " #x3 ", " #x4 "\n\t"   "eor " #y2 ", " #x2 "\n\t"                                \
    "eor " #x4 ", " #x0 "\n\t"                                                                      \
    "orr " #x0 ", r12\n\t"                "eors " #x0 ", " #x2 "\n\t"                               \
    "eors " #x3 ", " #x1 "\n\t"           "orrs " #x3 ", " #x2 "\n\t"  "eor " #x3 ", " #x4 "\n\t"   \
    "eor " #x2 ", " #x4 "\n\t"            "orrs " #x2 ", " #x1 "\n\t"  "eor " #x2 ", r12\n\t"       \
    "bic " #x1 ", " #x4 "\n\t"            "eor " #x1 ", r12\n\t"

// to = own ^ (a >>> a_bits) ^ (b >>> b_bits)
#define SUM(to, own, a, a_bits, b, b_bits)                                      \
    "eor " #to ", " #a ", " #b ", ror #((" #b_bits " - " #a_bits ") & 31)\n\t"  \
    "eor " #to ", " #own ", " #to ", ror #" #a_bits "\n\t"

// A rotation by 2n turns both words by n. One by 2n + 1 also swaps them, and turns the even word by n + 1.
// Each lane moves back to the registers in which the round found it.
#define DIFFUSE                                                                         \
    SUM(r8, r2, r3, 3, r3, 20)    SUM(r9, r3, r2, 4, r2, 21)    /* Lane 4:  7 and 41 */ \
    SUM(r2, r6, r7, 30, r7, 19)   SUM(r3, r7, r6, 31, r6, 20)   /* Lane 1: 61 and 39 */ \
    SUM(r6, r0, r0, 5, r1, 8)     SUM(r7, r1, r1, 5, r0, 9)     /* Lane 3: 10 and 17 */ \
    SUM(r0, r4, r5, 9, r4, 14)    SUM(r1, r5, r4, 10, r5, 14)   /* Lane 0: 19 and 28 */ \
    SUM(r4, r10, r10, 3, r11, 0)  SUM(r5, r11, r11, 3, r10, 1)  /* Lane 2:  6 and  1 */

#ifdef __clang__
#define ASSEMBLY __attribute__((naked, noinline))
#else
#define ASSEMBLY __attribute__((naked, noinline, noclone, used))
#endif
#define IN_REGISTER __attribute__((unused))

// The capacity is lanes 2 to 4, which no block touches. So it stays interleaved from block to block.
#define CONVERT_CAPACITY(conversion)  \
    "add r1, r0, #40\n\t"             \
    "adds r0, #16\n"                  \
    "1:\n\t"                          \
    "ldrd r2, r3, [r0]\n\t"           \
    conversion(r2, r3)                \
    "stmia r0!, {r2, r3}\n\t"         \
    "cmp r0, r1\n\t"                  \
    "bne 1b\n\t"                      \
    "bx lr"

ASSEMBLY static void interleave_capacity(IN_REGISTER ascon_state* state) {
    __asm__(CONVERT_CAPACITY(INTERLEAVE));
}

ASSEMBLY static void deinterleave_capacity(IN_REGISTER ascon_state* state) {
    __asm__(CONVERT_CAPACITY(DEINTERLEAVE));
}

// For a state whose capacity is interleaved. Lane i is in the registers 2i and 2i + 1.
ASSEMBLY static void permute(IN_REGISTER ascon_state* state, IN_REGISTER const uint32_t* first) {
    __asm__(
        "push {r0, r4-r11, lr}\n\t"
        "mov lr, r1\n\t"
        "ldm r0, {r0-r9}\n\t"
        INTERLEAVE(r0, r1) INTERLEAVE(r2, r3)
        "\n1:\n\t"
        "ldrd r10, r11, [lr], #8\n\t"
        "eors r4, r4, r10, lsr #1\n\t"  // The carry says whether another round follows.
        "eor r5, r11\n\t"
        SUBSTITUTE(r0, r2, r4, r6, r8, r10)
        SUBSTITUTE(r1, r3, r5, r7, r9, r11)
        DIFFUSE
        "bcs 1b\n\t"
        DEINTERLEAVE(r0, r1) DEINTERLEAVE(r2, r3)
        "ldr r12, [sp]\n\t"
        "stm r12, {r0-r9}\n\t"
        "pop {r0, r4-r11, pc}");
}
// clang-format on

void ascon_permute(ascon_state* state, uint8_t rounds) {
    interleave_capacity(state);
    permute(state, constants[ASCON_FULL_ROUNDS - rounds]);
    deinterleave_capacity(state);
}

ASCON_INLINE void exchange_rate(ascon_action action, uint32_t* words, uint8_t* out, const uint8_t* in,
                                bool wide) {
    exchange_lane(action, words, out, in, 0);
    if (wide && action != SQUEEZE) exchange_lane(action, words, out, in, 1);
}

void ascon_blocks(ascon_context* context, ascon_action action, uint8_t* out, const uint8_t* in, size_t size) {
    const ascon_variant* v = context->variant;
    const uint32_t* first = constants[ASCON_FULL_ROUNDS - v->rounds];
    const uint8_t rate = v->rate;
    const bool plain = are_plain_words(v, out, in);
    interleave_capacity(&context->state);
    for (const uint8_t* end = in + size; in != end; in += rate, out += rate) {
        if (plain) {
            BY_ACTION(action, exchange_rate, context->state.words, out, in, rate == MAX_RATE);
        } else {
            ascon_exchange(context, action, out, in, 0, rate);
        }
        permute(&context->state, first);
    }
    deinterleave_capacity(&context->state);
}

#endif
