// Rotates the bytes of a block by a variable amount, in two steps with room for a register between them.
#pragma once

#include "../../cipher/block.hpp"

namespace ascon {

// Byte `Step * steps` becomes byte 0. One 4-to-1 multiplexer, which is one LUT, for each bit.
template <unsigned Step>
Block rotate_down(const Block& b, unsigned steps) {
    Block rotated = b;
    for (unsigned i = 1; i < 4; ++i) {
#pragma HLS UNROLL
        const unsigned bits = 8 * Step * i % 64;
        const uint64_t low = b.word[Step * i / 8];
        const uint64_t high = b.word[1 - Step * i / 8];
        const Block moved{{low >> bits | high << 1 << (63 - bits), high >> bits | low << 1 << (63 - bits)}};
        if (steps % 4 == i) rotated = moved;
    }
    return rotated;
}

}  // namespace ascon
