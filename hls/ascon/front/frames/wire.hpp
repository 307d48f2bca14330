// The wire format, shared by the kernel and the host codec. docs/cores/frames.md specifies it.
#pragma once

#include <stdint.h>

#include "../../spec/identity.hpp"

namespace ascon {

// Byte 0 of a beat is TDATA[7:0], the low byte of `low`.
struct Beat {
    uint64_t low;
    uint64_t high;
};

namespace wire {

constexpr unsigned format_version = 1;
constexpr unsigned magic = 0x4841;  // "AH"
constexpr unsigned beat_bytes = 16;
constexpr unsigned abort_bytes = 8;
constexpr unsigned max_frame_beats = 4096;
constexpr unsigned min_tag_bytes = 4;
constexpr unsigned nonce_bytes = 16;
constexpr unsigned max_customization_bytes = 256;
constexpr unsigned seed_variant = 15;
constexpr unsigned seed_bytes = 10;

// Share s travels in bytes 4 + 2s and 5 + 2s. No logic decodes those bytes, so none sees two shares.
constexpr unsigned first_lane_byte = 4;
constexpr unsigned lane_bytes = 2;

// The beats of a Start frame before its last one. On a masked core they hold the nonce too.
constexpr unsigned key_beats(unsigned key_bytes, bool in_shares) {
    if (in_shares) return key_bytes == 20 ? (20 + nonce_bytes) / lane_bytes : (16 + nonce_bytes) / lane_bytes;
    return key_bytes == 20 ? 2 : key_bytes == 16 ? 1 : 0;
}

enum class Opcode : uint8_t { Start = 1, Associate, Absorb, Crypt, Squeeze, Tag, Verify, Status };

constexpr bool has_payload(Opcode op) { return op >= Opcode::Start && op <= Opcode::Verify; }
constexpr bool is_answered(Opcode op) { return op >= Opcode::Crypt && op <= Opcode::Tag; }

struct Header {
    Opcode opcode;
    uint8_t variant;       // Start
    uint8_t tail;          // Bytes in the last payload beat.
    uint16_t extra_beats;  // Payload beats, less one.
    bool final;            // The frame closes its phase. Status: it ends the job.
    bool last;             // Status: the answer carries TLAST.
    bool decrypt;          // Start
    bool more;             // Start: the next job may run beside this one.
    uint16_t sequence;     // Status and abort
};

constexpr uint64_t field(uint64_t word, unsigned at, unsigned bits) {
    return (word >> at) & ((uint64_t{1} << bits) - 1);
}

constexpr uint16_t lane(const Beat& b, unsigned share) {
    const unsigned byte = first_lane_byte + lane_bytes * share;
    return static_cast<uint16_t>(field(byte < 8 ? b.low : b.high, 8 * (byte % 8), 8 * lane_bytes));
}

constexpr Beat encode(const Header& h) {
    return {static_cast<uint64_t>(h.opcode) | uint64_t{h.variant} << 4 | uint64_t{h.tail} << 8 |
                uint64_t{h.extra_beats} << 16 | uint64_t{h.final} << 28 | uint64_t{h.last} << 29 |
                uint64_t{h.decrypt} << 30 | uint64_t{h.more} << 31 | uint64_t{h.sequence} << 32,
            0};
}

constexpr Header decode_header(const Beat& b) {
    return {static_cast<Opcode>(field(b.low, 0, 4)),
            static_cast<uint8_t>(field(b.low, 4, 4)),
            static_cast<uint8_t>(field(b.low, 8, 5)),
            static_cast<uint16_t>(field(b.low, 16, 12)),
            field(b.low, 28, 1) != 0,
            field(b.low, 29, 1) != 0,
            field(b.low, 30, 1) != 0,
            field(b.low, 31, 1) != 0,
            static_cast<uint16_t>(field(b.low, 32, 16))};
}

// No code is zero, so a wiped buffer never reads as an answer.
enum class Code : uint8_t { Ok = 1, Pending, BadTag, Unsupported, Unseeded, Malformed, Aborted };

constexpr unsigned shares(const Identity& id) { return id.masking == 2 ? 3 : id.order + 1; }

struct Status {
    Code code;
    uint8_t version;
    uint16_t magic;
    uint16_t sequence;
    Identity identity;
};

constexpr Beat encode(const Status& s) {
    return {static_cast<uint64_t>(s.code) | uint64_t{s.version} << 8 | uint64_t{s.magic} << 16 |
                uint64_t{s.sequence} << 32 | identity_low(s.identity),
            identity_high(s.identity)};
}

constexpr Status decode_status(const Beat& b) {
    return {static_cast<Code>(field(b.low, 0, 8)), static_cast<uint8_t>(field(b.low, 8, 8)),
            static_cast<uint16_t>(field(b.low, 16, 16)), static_cast<uint16_t>(field(b.low, 32, 16)),
            decode_identity(b.low, b.high)};
}

}  // namespace wire
}  // namespace ascon
