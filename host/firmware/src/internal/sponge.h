// What sponge.c needs of a back end, and what it gives in return.
#ifndef ASCON_INTERNAL_SPONGE_H
#define ASCON_INTERNAL_SPONGE_H

#include "common.h"

// The last `rounds` of the twelve rounds.
void ascon_permute(ascon_state* state, uint8_t rounds);

// One or more whole blocks, each followed by its permutation, in the back ends that save work between blocks.
// Here and below, a pointer that the action has no use for repeats the other.
#define HAS_BLOCKS (ASCON_BACKEND != ASCON_BACKEND_PORTABLE && ASCON_BACKEND != ASCON_BACKEND_AVR)
void ascon_blocks(ascon_context* context, ascon_action action, uint8_t* out, const uint8_t* in, size_t size);

// Applies `action` to `size` bytes of the state, from byte `at`.
void ascon_exchange(ascon_context* context, ascon_action action, uint8_t* out, const uint8_t* in, uint8_t at,
                    uint8_t size);

// Byte i of the state lies at i ^ flip: each lane is reversed if the processor's byte order is the other one.
ASCON_INLINE uint8_t flip_of(const ascon_variant* variant) {
    const union {
        uint16_t word;
        uint8_t bytes[2];
    } one = {1};
    return variant->big_endian == (one.bytes[0] == 0) ? 0 : 7;
}

// Calls `function` with the action as a constant, so that each action gets its own code.
#define BY_ACTION(action, function, ...)    \
    do {                                    \
        if ((action) == ENCRYPT) {          \
            function(ENCRYPT, __VA_ARGS__); \
        } else if ((action) == DECRYPT) {   \
            function(DECRYPT, __VA_ARGS__); \
        } else if ((action) == ABSORB) {    \
            function(ABSORB, __VA_ARGS__);  \
        } else {                            \
            function(SQUEEZE, __VA_ARGS__); \
        }                                   \
    } while (0)

#if defined(__GNUC__) && !defined(__AVR__)
#define HAS_WORDS 1
typedef uint32_t __attribute__((may_alias)) any_word;

// Whether the buffers' words can meet the state's as they are.
ASCON_INLINE bool are_plain_words(const ascon_variant* variant, const uint8_t* out, const uint8_t* in) {
    return !UNLIKELY(flip_of(variant) || (((uintptr_t)out | (uintptr_t)in) & 3));
}

// Applies `action` to one word of the state, and returns its new value.
ASCON_INLINE uint32_t exchanged(ascon_action action, uint32_t word, uint8_t* out, const uint8_t* in,
                                size_t at) {
    const uint32_t given = action == SQUEEZE ? 0 : ((const any_word*)in)[at];
    if (action != ABSORB) ((any_word*)out)[at] = word ^ given;
    return action == DECRYPT ? given : word ^ given;
}

ASCON_INLINE void exchange_lane(ascon_action action, uint32_t* words, uint8_t* out, const uint8_t* in,
                                size_t lane) {
    words[2 * lane] = exchanged(action, words[2 * lane], out, in, 2 * lane);
    words[2 * lane + 1] = exchanged(action, words[2 * lane + 1], out, in, 2 * lane + 1);
}
#else
#define HAS_WORDS 0
typedef uint8_t any_word;
#endif

// The constants step down by 15, and the one after the last round would be this.
enum { CONSTANT_STEP = 15, CONSTANT_AFTER_LAST = 0x3c };

static inline uint8_t first_constant(uint8_t rounds) {
    return (uint8_t)(CONSTANT_AFTER_LAST + CONSTANT_STEP * rounds);
}

// X(lane, first rotation, second rotation) for the diffusion layer.
#define ASCON_ROTATIONS(X) X(0, 19, 28) X(1, 61, 39) X(2, 1, 6) X(3, 10, 17) X(4, 7, 41)

#endif
