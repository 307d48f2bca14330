// Which frames docs/cores/frames.md allows, and in which order.
#pragma once

#include "../../mode/block/job.hpp"
#include "schedule.hpp"
#include "wire.hpp"

namespace ascon {

// How far a job's frames have come. After `Started`, an Associate phase may begin.
enum class Phase : uint8_t { Idle, Associate, Message, Output, Complete, Started };

// Follows Ascon-CXOF128's Associate phase, whose first block states the length of the rest.
struct Customization {
    bool stated;
    uint16_t bytes;
    uint8_t blocks;  // Full ones so far.
};

namespace grammar {

using wire::Header;
using wire::Opcode;

inline bool is_seed(const Header& start) { return masked && start.variant == wire::seed_variant; }

inline bool allows_start(const Header& h) {
    if (is_seed(h)) return h.extra_beats == 0 && h.tail == wire::seed_bytes && !h.decrypt;
    const Variant v = selected_variant(h.variant);
    const bool aead = v.mode == Mode::Aead;
    const bool right_tail = v.mode == Mode::ShortPrf ? h.tail <= wire::beat_bytes
                                                     : h.tail == (aead && !masked ? wire::nonce_bytes : 0);
    return h.extra_beats == wire::key_beats(v.key_bytes, masked) && right_tail && (aead || !h.decrypt);
}

inline bool in_order(Phase phase, const mode::Job& job, Opcode opcode) {
    const Variant v = selected_variant(job.variant);
    if (!wire::has_payload(opcode) || !mode::has_phase(v, schedule::phase_of(opcode, true))) return false;
    switch (opcode) {
        case Opcode::Associate:
            return phase == Phase::Started || phase == Phase::Associate;
        case Opcode::Absorb:
            return phase == Phase::Message;
        case Opcode::Crypt:
            return phase == Phase::Started || phase == Phase::Message;
        case Opcode::Squeeze:
            return phase == Phase::Output;
        default:
            return phase == Phase::Output && job.decrypt == (opcode == Opcode::Verify);
    }
}

inline bool has_right_size(Phase phase, const mode::Job& job, const Header& h) {
    const bool one_beat = h.extra_beats == 0;
    if (h.opcode == Opcode::Tag || h.opcode == Opcode::Verify) {
        const bool enough = h.opcode == Opcode::Tag ? h.tail != 0 : h.tail >= wire::min_tag_bytes;
        return one_beat && enough && h.tail <= wire::beat_bytes;
    }
    if (!h.final) return h.tail == wire::beat_bytes;

    const bool narrow = bytes_per_beat(selected_variant(job.variant)) == 8;
    if (mode::is<mode::Phase::Squeeze>(schedule::phase_of(h.opcode, true)))
        return h.tail != 0 && (narrow ? h.tail <= 8 : h.tail <= wire::beat_bytes);
    // The standard does not pad associated data that is empty: it leaves the phase out.
    const bool no_data = h.opcode == Opcode::Associate && phase == Phase::Started && one_beat && h.tail == 0;
    return !no_data && (narrow ? h.tail < 8 : h.tail < wire::beat_bytes);
}

// For any header but Status, which may stand between any two frames.
inline bool allows(Phase phase, const mode::Job& job, const Header& h) {
    if (h.opcode == Opcode::Start) return phase == Phase::Idle && allows_start(h);
    return in_order(phase, job, h.opcode) && has_right_size(phase, job, h);
}

inline Phase phase_after(const Header& h) {
    switch (h.opcode) {
        case Opcode::Start: {
            const Variant v = selected_variant(h.variant);
            return is_seed(h)                                   ? Phase::Complete
                   : mode::has_phase(v, mode::Phase::Associate) ? Phase::Started
                   : mode::has_phase(v, mode::Phase::Absorb)    ? Phase::Message
                                                                : Phase::Output;
        }
        case Opcode::Associate:
            return h.final ? Phase::Message : Phase::Associate;
        case Opcode::Absorb:
        case Opcode::Crypt:
            return h.final ? Phase::Output : Phase::Message;
        case Opcode::Squeeze:
            return h.final ? Phase::Complete : Phase::Output;
        default:
            return Phase::Complete;
    }
}

// Takes the next piece of Ascon-CXOF128's Associate phase, and says whether it fits the stated length.
inline bool fits(Customization& string, const mode::Piece& piece) {
    constexpr unsigned most = wire::max_customization_bytes;
    if (string.stated) {
        const bool rest_is_due = string.blocks == string.bytes / 8;
        string.blocks = (string.blocks + 1) & covering(most / 8);
        return piece.last ? rest_is_due && string.bytes % 8 == piece.count % 8 : !rest_is_due;
    }
    const uint64_t bits = piece.bytes.word[0];
    string.stated = true;
    string.bytes = bits / 8 & covering(most);
    const bool no_other_bits = (bits & ~uint64_t{8 * covering(most)}) == 0;
    return !piece.last && no_other_bits && (string.bytes / most == 0 || string.bytes % most == 0);
}

}  // namespace grammar
}  // namespace ascon
