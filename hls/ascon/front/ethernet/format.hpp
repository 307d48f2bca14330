// The protected frame, which is that of IEEE 802.1AE with the SCI, and what the cipher is given of it.
//
//     addresses 12 | 88E5 | 0x2C + AN | short length | packet number 4 | SCI 8 | ciphertext | tag 16 | zeros
//                  `------------------------ SecTAG ---------------------------'
#pragma once

#include "../../cipher/block.hpp"

namespace ascon {
namespace ethernet {

constexpr unsigned block_bytes = 16;
constexpr unsigned address_bytes = 12;
constexpr unsigned sectag_bytes = 16;
constexpr unsigned header_bytes = address_bytes + sectag_bytes;
constexpr unsigned tag_bytes = 16;
constexpr unsigned added_bytes = sectag_bytes + tag_bytes;

constexpr unsigned min_payload_bytes = 2;  // The plain frame's EtherType.
constexpr unsigned min_plain_bytes = address_bytes + min_payload_bytes;
constexpr unsigned min_line_bytes = 60;
constexpr unsigned long_payload_bytes = 48;  // From here on, the short length is zero.

constexpr uint16_t sectag_type = 0x88E5;
constexpr uint8_t sectag_flags = 0x2C;  // With the SCI, and encrypted.
constexpr unsigned associations = 4;

template <unsigned Count>
struct Bytes {
    uint8_t at[Count];
};

inline uint8_t byte_of(const Block& b, unsigned index) {
    return static_cast<uint8_t>(b.word[index / 8] >> 8 * (index % 8));
}

inline Block block_of(const uint8_t* bytes) {
    Block b{};
    for (unsigned i = 0; i < block_bytes; ++i) b.word[i / 8] |= uint64_t{bytes[i]} << 8 * (i % 8);
    return b;
}

// A block's first twelve bytes. The payload starts twelve bytes into a frame, so blocks are cut there.
struct Front {
    uint64_t low;
    uint32_t high;
};

using Back = uint32_t;

inline Front front_of(const Block& b) { return {b.word[0], static_cast<uint32_t>(b.word[1])}; }
inline Back back_of(const Block& b) { return static_cast<Back>(b.word[1] >> 32); }
inline Block join(const Front& f, Back b) { return {{f.low, f.high | uint64_t{b} << 32}}; }

// A block of the payload is the back of one of the frame's blocks, and then the front of the next.
inline Block back_first(const Block& b) {
    return {{b.word[0] << 32 | b.word[1] >> 32, b.word[1] << 32 | b.word[0] >> 32}};
}
inline Block back_last(const Block& b) {
    return {{b.word[0] >> 32 | b.word[1] << 32, b.word[1] >> 32 | b.word[0] << 32}};
}

struct SecTag {
    uint8_t association;
    uint8_t short_length;
    uint32_t number;   // The low half.
    uint64_t channel;  // The SCI, with its first byte lowest.
};

inline Block encode(const SecTag& s) {
    const uint64_t flags = sectag_flags | s.association % associations;
    return {
        {reverse_bytes(uint64_t{sectag_type} << 48 | flags << 40 | uint64_t{s.short_length} << 32 | s.number),
         s.channel}};
}

inline SecTag decode(const Block& b) {
    return {static_cast<uint8_t>(byte_of(b, 2) % associations), byte_of(b, 3),
            static_cast<uint32_t>(reverse_bytes(b.word[0])), b.word[1]};
}

inline uint16_t type_of(const Block& b) { return static_cast<uint16_t>(byte_of(b, 0) << 8 | byte_of(b, 1)); }
inline bool has_our_flags(const Block& b) {
    return byte_of(b, 2) / associations == sectag_flags / associations;
}

// The associated data is the addresses and the SecTAG. These are its two blocks, the second with its padding.
inline Block first_associated(const Front& addresses, const SecTag& s) {
    return join(addresses, static_cast<Back>(encode(s).word[0]));
}
inline Block second_associated(const SecTag& s) { return join(front_of(back_last(encode(s))), 1); }

// The nonce is this, XOR the salt.
inline Block unsalted_nonce(uint64_t channel, uint64_t number) { return {{channel, reverse_bytes(number)}}; }

}  // namespace ethernet
}  // namespace ascon
