// Moves bytes in and out of a state in memory, at any alignment and in either byte order.
#include "internal/sponge.h"

#if ASCON_BACKEND != ASCON_BACKEND_MMIO

ASCON_INLINE void exchange_bytes(ascon_action action, uint8_t* state, uint8_t flip, uint8_t* out,
                                 const uint8_t* in, uint8_t at, uint8_t size) {
    for (const uint8_t end = at + size; at != end; ++at) {
        uint8_t* byte = &state[(uint8_t)(at ^ flip)];
        const uint8_t given = action == SQUEEZE ? 0 : *in++;
        const uint8_t sum = *byte ^ given;
        *byte = action == DECRYPT ? given : sum;
        if (action != ABSORB) *out++ = sum;
    }
}

void ascon_exchange(ascon_context* context, ascon_action action, uint8_t* out, const uint8_t* in, uint8_t at,
                    uint8_t size) {
    const uint8_t flip = flip_of(context->variant);
#if HAS_WORDS
    if ((((uintptr_t)out | (uintptr_t)in | at) & 3) == 0) {
        for (; size >= 4; size -= 4, at += 4, in += 4, out += 4) {
            uint32_t* word = &context->state.words[(at ^ flip) / 4];
            const uint32_t after = exchanged(action, flip ? __builtin_bswap32(*word) : *word, out, in, 0);
            *word = flip ? __builtin_bswap32(after) : after;
        }
    }
    exchange_bytes(action, context->state.bytes, flip, out, in, at, size);
#else
    BY_ACTION(action, exchange_bytes, context->state.bytes, flip, out, in, at, size);
#endif
}

#endif
