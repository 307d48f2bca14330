// The Trivium stream cipher (De Canniere and Preneel), up to 64 steps at a time.
#pragma once

#include "../cipher/block.hpp"
#include "bits.hpp"

namespace ascon {

struct Trivium {
    static constexpr unsigned warm_up_steps = 1152;

    // One of the three shift registers. Its newest bit, number 1 in the specification, is the top bit.
    struct Register {
        uint64_t older;
        uint64_t newer;

        // Bit n of the result is what the tap reads n steps from now. Every tap is at 66 or beyond.
        uint64_t tap(unsigned position) const { return older >> (128 - position) | newer << (position - 64); }

        Register pushed(uint64_t bits, unsigned count) const {
            if (count == 64) return {newer, bits};
            return {older >> count | newer << (64 - count), newer >> count | bits << (64 - count)};
        }
    };

    Register a;
    Register b;
    Register c;

    // What a source of entropy gives when it is broken or not connected.
    static bool is_zero_seed(const Block& key) { return (key.word[0] | low_bits(key.word[1], 16)) == 0; }

    // The key is the first ten bytes of `key`. The IV is `iv` as a little-endian 80-bit number.
    static Trivium seeded(const Block& key, uint16_t iv) {
        return {{key.word[0] << 48, key.word[0] >> 16 | key.word[1] << 48},
                {uint64_t{iv} << 48, 0},
                {uint64_t{7} << (128 - 111), 0}};
    }

    // A state of zeros takes the seed as the specification does. Any other keeps what it had, so a weak or
    // repeated seed does no harm after a good one.
    void add_seed(const Block& key, uint16_t iv) {
        const Trivium fresh = seeded(key, iv);
        a = {a.older ^ fresh.a.older, a.newer ^ fresh.a.newer};
        b = {b.older ^ fresh.b.older, b.newer ^ fresh.b.newer};
        c = {c.older ^ fresh.c.older, c.newer ^ fresh.c.newer};
    }

    // The next `count` bits of key stream, first bit lowest.
    uint64_t advance(unsigned count) {
        // The specification's t1, t2 and t3 are not shared between these sums, as each would cost a LUT.
        const uint64_t stream = (a.tap(66) ^ b.tap(69) ^ c.tap(66)) ^ (a.tap(93) ^ b.tap(84) ^ c.tap(111));
        const uint64_t into_b = a.tap(66) ^ (a.tap(91) & a.tap(92)) ^ b.tap(78) ^ a.tap(93);
        const uint64_t into_c = b.tap(69) ^ (b.tap(82) & b.tap(83)) ^ c.tap(87) ^ b.tap(84);
        const uint64_t into_a = c.tap(66) ^ (c.tap(109) & c.tap(110)) ^ a.tap(69) ^ c.tap(111);
        a = a.pushed(into_a, count);
        b = b.pushed(into_b, count);
        c = c.pushed(into_c, count);
        return low_bits(stream, count);
    }
};

}  // namespace ascon
