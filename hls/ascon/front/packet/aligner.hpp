// Moves bytes between the buffers' words and the cipher's blocks, which begin wherever the header ends.
// Each direction is one rotation, and one splice with the word that the same context had a turn earlier.
#pragma once

#include "../common/delay.hpp"
#include "../common/rotate.hpp"
#include "sizes.hpp"

namespace ascon {
namespace packet {

inline Block splice(ByteEnables lanes, const Block& in_lanes, const Block& elsewhere) {
    Block spliced{};
    for (unsigned byte = 0; byte < beat_bytes; ++byte) {
#pragma HLS UNROLL
        const uint64_t from = is_enabled(lanes, byte) ? in_lanes.word[byte / 8] : elsewhere.word[byte / 8];
        spliced.word[byte / 8] |= from & uint64_t{0xFF} << 8 * (byte % 8);
    }
    return spliced;
}

// With one context, a turn with bytes is always followed by a rest. The spliced register then holds the
// earlier word itself in between, and its enables take the place of the multiplexers.
using EarlierWords = Delay<Block, contexts>;

// The lanes before a span's offset come from the word after it, and the others from the word before.
inline Block join_input(const EarlierWords& earlier, const Block& joined, const Block& word,
                        ByteEnables fresh, EarlierWords& next) {
    if (contexts == 1) return splice(fresh, word, joined);
    earlier.shift(word, next);
    return splice(fresh, word, earlier.out());
}

// The lanes before a span's offset keep what the context gave earlier. A span that crosses leaves its upper
// bytes, rotated to the low lanes, for the next word.
inline Block join_output(const EarlierWords& earlier, const Block& joined, const Block& rotated,
                         ByteEnables fresh, bool crosses, EarlierWords& next) {
    if (contexts == 1) return splice(fresh, rotated, joined);
    const Block word = splice(fresh, rotated, earlier.out());
    earlier.shift(choose(crosses, rotated, word), next);
    return word;
}

}  // namespace packet
}  // namespace ascon
