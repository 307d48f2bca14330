// The permutation in plain C99.
#include "../internal/sponge.h"

#if ASCON_BACKEND == ASCON_BACKEND_PORTABLE

ASCON_INLINE uint64_t rotate_right(uint64_t lane, unsigned bits) {
    return lane >> bits | lane << (64 - bits);
}

// The S-box on all 64 columns, in 17 operations. The other back ends compute the same sums.
ASCON_INLINE void substitute(uint64_t* x) {
    const uint64_t sum12 = x[1] ^ x[2], sum04 = x[0] ^ x[4], sum34 = x[3] ^ x[4], sum13 = x[1] ^ x[3];
    x[2] = sum12 ^ (x[3] | ~x[4]);
    x[3] = sum12 ^ (x[0] | sum34);
    x[4] = sum34 ^ (x[1] & ~sum04);
    x[0] = sum34 ^ (x[1] | (sum12 ^ sum04));
    x[1] = sum04 ^ (sum12 | sum13);
}

#define DIFFUSE(lane, first, second) x[lane] ^= rotate_right(x[lane], first) ^ rotate_right(x[lane], second);

APART void ascon_permute(ascon_state* state, uint8_t rounds) {
    uint64_t* lanes = state->lanes;
    uint64_t x[5] = {lanes[0], lanes[1], lanes[2], lanes[3], lanes[4]};
    for (unsigned constant = first_constant(rounds); constant != CONSTANT_AFTER_LAST;
         constant -= CONSTANT_STEP) {
        x[2] ^= constant;
        substitute(x);
        ASCON_ROTATIONS(DIFFUSE)
    }
    for (unsigned lane = 0; lane < 5; ++lane) lanes[lane] = x[lane];
}

#endif
