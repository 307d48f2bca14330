// The permutation for 32-bit RISC-V, with the state in registers from block to block. With the rotation unit,
// only the diffusion layer differs.
//
// RV32I has no AND-NOT, so the S-box of portable.c would need two NOTs. Here some lanes are held inverted
// instead, which the diffusion layer preserves. Lanes 1 and 2 are inverted before every second round.
#include "../generated/instructions.h"
#include "../internal/sponge.h"

#if ASCON_BACKEND == ASCON_BACKEND_RV32 || ASCON_BACKEND == ASCON_BACKEND_CVXIF_BRU

// In these functions, x[2 * i] is one half of lane i.

// Takes lane 1 inverted, and leaves lanes 0, 1, 3 and 4 inverted.
ASCON_INLINE void substitute_first(uint32_t* x) {
    const uint32_t sum12 = x[2] ^ x[4], sum04 = x[0] ^ x[8], sum34 = x[6] ^ x[8], sum13 = x[2] ^ x[6];
    x[4] = sum12 ^ (sum34 & x[8]);
    x[6] = sum12 ^ (x[0] | sum34);
    x[8] = sum34 ^ (x[2] | sum04);
    x[0] = sum34 ^ (x[2] & (sum12 ^ sum04));
    x[2] = sum04 ^ (sum12 & sum13);
}

// Takes lanes 0, 1 and 4 inverted, and leaves lanes 1 and 2 inverted.
ASCON_INLINE void substitute_second(uint32_t* x) {
    const uint32_t sum12 = x[2] ^ x[4], sum04 = x[0] ^ x[8], sum34 = x[6] ^ x[8], sum13 = x[2] ^ x[6];
    x[4] = sum12 ^ (x[6] | x[8]);
    x[6] = sum12 ^ (x[0] & sum34);
    x[8] = sum34 ^ (x[2] | sum04);
    x[0] = sum34 ^ (x[2] & (sum12 ^ sum04));
    x[2] = sum04 ^ (sum12 & sum13);
}

// The compiler has to keep these in order. Otherwise it mixes the lanes' work, and runs out of registers.
#define FENCE(a, b) __asm__ volatile("" : "+r"(a), "+r"(b))
#define FENCE_HALF(x) \
    __asm__ volatile("" : "+r"((x)[0]), "+r"((x)[2]), "+r"((x)[4]), "+r"((x)[6]), "+r"((x)[8]))

#define SUBSTITUTE(function, x) \
    FENCE_HALF(x);              \
    function(x);                \
    FENCE_HALF(x)

// The low half of a lane after the diffusion layer. Swapped operands give the high half.
#if ASCON_BACKEND == ASCON_BACKEND_CVXIF_BRU
#define SIGMA(result, lane, first, second, low, high) \
    __asm__ volatile(".insn r %3, %4, %5, %0, %1, %2" \
                     : "=r"(result)                   \
                     : "r"(low), "r"(high), "i"(ASCON_OPCODE), "i"(ASCON_FUNCT3_SIGMA), "i"(lane))
#else
// A rotation by 32 or more swaps the halves. As one statement, this needs only two spare registers.
#define SIGMA(result, lane, first, second, low, high)                                             \
    {                                                                                             \
        uint32_t shifted;                                                                         \
        __asm__ volatile(                                                                         \
            "srli %0, %3, %7\n\t      xor %0, %0, %2\n\t"                                         \
            "slli %1, %4, 32 - %7\n\t xor %0, %0, %1\n\t"                                         \
            "srli %1, %5, %8\n\t      xor %0, %0, %1\n\t"                                         \
            "slli %1, %6, 32 - %8\n\t xor %0, %0, %1"                                             \
            : "=&r"(result), "=&r"(shifted)                                                       \
            : "r"(low), ROTATED(low, high, first), ROTATED(low, high, second), "i"((first) % 32), \
              "i"((second) % 32));                                                                \
    }
#define ROTATED(low, high, bits) "r"((bits) < 32 ? (low) : (high)), "r"((bits) < 32 ? (high) : (low))
#endif

#define DIFFUSE(lane, first, second)                                  \
    {                                                                 \
        const uint32_t low = x[2 * (lane)], high = x[2 * (lane) + 1]; \
        SIGMA(x[2 * (lane)], lane, first, second, low, high);         \
        SIGMA(x[2 * (lane) + 1], lane, first, second, high, low);     \
    }

ASCON_INLINE void invert(uint32_t* x, unsigned lane) {
    x[2 * lane] = ~x[2 * lane];
    x[2 * lane + 1] = ~x[2 * lane + 1];
}

// Every variant has an even number of rounds.
ASCON_INLINE void permute(uint32_t* x, uint32_t first) {
    uint32_t inverted_constant = ~first, next_constant = first - CONSTANT_STEP;
    do {
        FENCE(inverted_constant, next_constant);
        x[4] ^= inverted_constant;
        x[5] = ~x[5];
        SUBSTITUTE(substitute_first, x);
        SUBSTITUTE(substitute_first, x + 1);
        ASCON_ROTATIONS(DIFFUSE)

        x[4] ^= next_constant;
        invert(x, 3);
        SUBSTITUTE(substitute_second, x);
        SUBSTITUTE(substitute_second, x + 1);
        ASCON_ROTATIONS(DIFFUSE)
        inverted_constant += 2 * CONSTANT_STEP;
        next_constant -= 2 * CONSTANT_STEP;
    } while (next_constant != CONSTANT_AFTER_LAST - CONSTANT_STEP);
}

ASCON_INLINE void copy(uint32_t* to, const uint32_t* from) {
    UNROLLED for (unsigned i = 0; i < STATE_BYTES / 4; ++i) to[i] = from[i];
}

void ascon_permute(ascon_state* state, uint8_t rounds) {
    uint32_t x[STATE_BYTES / 4];
    copy(x, state->words);
    invert(x, 1), invert(x, 2);
    permute(x, first_constant(rounds));
    invert(x, 1), invert(x, 2);
    copy(state->words, x);
}

// The compiler folds these NOTs into one for each word.
ASCON_INLINE void exchange_two_lanes(ascon_action action, uint32_t* x, uint8_t* out, const uint8_t* in) {
    exchange_lane(action, x, out, in, 0);
    invert(x, 1);
    exchange_lane(action, x, out, in, 1);
    invert(x, 1);
}

// A rate of eight bytes, as a flag beside an action.
enum { ONE_LANE = 8 };

APART static void run_in_memory(ascon_context* context, ascon_action action, uint8_t* out, const uint8_t* in,
                                size_t size) {
    const ascon_variant* v = context->variant;
    for (size_t at = 0; at < size; at += v->rate) {
        ascon_exchange(context, action, out + at, in + at, 0, v->rate);
        ascon_permute(&context->state, v->rounds);
    }
}

void ascon_blocks(ascon_context* context, ascon_action action, uint8_t* out, const uint8_t* in, size_t size) {
    const ascon_variant* v = context->variant;
    if (!are_plain_words(v, out, in)) {
        run_in_memory(context, action, out, in, size);
        return;
    }
    const uint8_t* end = in + size;
    unsigned kind = action | (v->rate & ONE_LANE), constant = first_constant(v->rounds);
    uint32_t x[STATE_BYTES / 4];
    copy(x, context->state.words);
    invert(x, 1), invert(x, 2);
    do {
        FENCE(kind, constant);
        // Decryption has the most to do, so it gets the shortest way.
        if (kind == DECRYPT) {
            exchange_two_lanes(DECRYPT, x, out, in);
        } else if (UNLIKELY(kind & ONE_LANE)) {
            BY_ACTION(kind - ONE_LANE, exchange_lane, x, out, in, 0);
            in -= 8, out -= 8;
        } else if (kind == ENCRYPT) {
            exchange_two_lanes(ENCRYPT, x, out, in);
        } else {
            exchange_two_lanes(ABSORB, x, out, in);
        }
        in += 16, out += 16;
        permute(x, constant);
    } while (in != end);
    invert(x, 1), invert(x, 2);
    copy(context->state.words, x);
}

#endif
