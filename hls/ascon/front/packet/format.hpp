// The records of the packet engine, shared by the kernel and the hosts. docs/cores/packet.md specifies them.
#pragma once

#include <stdint.h>

namespace ascon {
namespace packet {

constexpr unsigned format_version = 2;
// Its cores ignore `given_nonces`, and encrypt under any key. So a host that sets the bit drives both.
constexpr unsigned oldest_format_version = 1;
constexpr unsigned magic = 0x5041;  // "AP"
constexpr unsigned beat_bytes = 16;
constexpr unsigned record_bytes = 32;
constexpr unsigned max_tag_cut = 12;

// One beat of the key, descriptor or result stream. Byte 0 is TDATA[7:0], the low byte of `word[0]`.
struct Record {
    uint64_t word[record_bytes / 8];
};

// A key with neither `counts` nor `given_nonces` only decrypts. With both, it counts.
struct KeyWrite {
    uint64_t key[2];
    uint64_t counter;  // If the key counts, the core's counter is raised to at least this.
    uint8_t slot;
    bool store;         // Otherwise the slot is erased.
    bool counts;        // The key encrypts, with the core's counter for the low half of the nonce.
    bool given_nonces;  // The key encrypts under the descriptor's nonce.
};

// What to do with a packet.
struct Request {
    uint8_t variant;
    uint8_t tag_cut;  // Bytes left off the end of the tag.
    bool decrypt;
    bool sized;  // `length` stands in for TLAST.
    bool last;   // Of a batch.
    uint16_t header_bytes;
    uint16_t length;
    uint16_t digest_bytes;
};

// What comes back with the packet's result.
struct Label {
    uint64_t nonce[2];
    uint16_t user;
};

struct Descriptor {
    Label label;
    uint8_t slot;
    Request request;
};

// No verdict is zero, so a wiped buffer never reads as an answer.
enum class Verdict : uint8_t {
    Ok = 1,
    BadTag,
    NoKey,
    NonceSpent,
    TooLong,
    TooShort,
    Unsupported,
    Malformed,
    NotAllowed
};

// The build's parameters, which every result repeats.
struct Identity {
    uint16_t algorithms;  // One bit per variant code.
    uint16_t max_packet;
    uint8_t last_slot;
    uint8_t unroll;
    uint8_t interleave;
    uint8_t flags;  // None is assigned. A host refuses a core that sets one.
};

struct Report {
    Label label;
    Verdict verdict;
    uint8_t version;
    uint16_t length;  // Of the output packet, and zero unless the verdict is Ok.
    Identity identity;
    uint16_t magic;
};

namespace bits {

constexpr uint64_t put(uint64_t value, unsigned at) { return value << at; }
constexpr bool flag(uint64_t word, unsigned at) { return ((word >> at) & 1) != 0; }
constexpr uint8_t nibble(uint64_t word, unsigned at) { return static_cast<uint8_t>((word >> at) & 15); }
constexpr uint8_t byte(uint64_t word, unsigned at) { return static_cast<uint8_t>(word >> at); }
constexpr uint16_t half(uint64_t word, unsigned at) { return static_cast<uint16_t>(word >> at); }

}  // namespace bits

constexpr Record encode(const KeyWrite& k) {
    using bits::put;
    return {{k.key[0], k.key[1], k.counter,
             put(k.slot, 0) | put(k.store, 8) | put(k.counts, 9) | put(k.given_nonces, 10)}};
}

constexpr KeyWrite decode_key_write(const Record& r) {
    using namespace bits;
    return {{r.word[0], r.word[1]}, r.word[2],          byte(r.word[3], 0),
            flag(r.word[3], 8),     flag(r.word[3], 9), flag(r.word[3], 10)};
}

constexpr Record encode(const Descriptor& d) {
    using bits::put;
    const Request& q = d.request;
    return {{d.label.nonce[0], d.label.nonce[1],
             put(d.label.user, 0) | put(d.slot, 16) | put(q.decrypt, 24) | put(q.sized, 25) |
                 put(q.last, 26) | put(q.header_bytes, 32) | put(q.length, 48),
             put(q.variant, 0) | put(q.tag_cut, 8) | put(q.digest_bytes, 16)}};
}

constexpr Descriptor decode_descriptor(const Record& r) {
    using namespace bits;
    return {{{r.word[0], r.word[1]}, half(r.word[2], 0)},
            byte(r.word[2], 16),
            {nibble(r.word[3], 0), nibble(r.word[3], 8), flag(r.word[2], 24), flag(r.word[2], 25),
             flag(r.word[2], 26), half(r.word[2], 32), half(r.word[2], 48), half(r.word[3], 16)}};
}

constexpr bool sets_reserved_bits(const Record& descriptor) {
    const Record known = encode(decode_descriptor(descriptor));
    return (descriptor.word[2] & ~known.word[2]) != 0 || (descriptor.word[3] & ~known.word[3]) != 0;
}

constexpr Record encode(const Report& r) {
    using bits::put;
    const Identity& id = r.identity;
    return {{r.label.nonce[0], r.label.nonce[1],
             put(r.label.user, 0) | put(static_cast<uint8_t>(r.verdict), 16) | put(r.version, 24) |
                 put(r.magic, 32) | put(r.length, 48),
             put(id.algorithms, 0) | put(id.max_packet, 16) | put(id.last_slot, 32) | put(id.unroll, 40) |
                 put(id.interleave, 48) | put(id.flags, 56)}};
}

constexpr Report decode_report(const Record& r) {
    using namespace bits;
    return {{{r.word[0], r.word[1]}, half(r.word[2], 0)},
            static_cast<Verdict>(byte(r.word[2], 16)),
            byte(r.word[2], 24),
            half(r.word[2], 48),
            {half(r.word[3], 0), half(r.word[3], 16), byte(r.word[3], 32), byte(r.word[3], 40),
             byte(r.word[3], 48), byte(r.word[3], 56)},
            half(r.word[2], 32)};
}

}  // namespace packet
}  // namespace ascon
