#include "ascon/codec/session.hpp"

#include <string>

#include "ascon/cipher/variants.hpp"
#include "ascon/codec/errors.hpp"
#include "beats.hpp"
#include "limits.hpp"

namespace ascon::codec {
namespace {

size_t pack_status(MutableBytes request, uint16_t sequence, size_t size) {
    if (request.size < size) throw std::length_error("the request buffer is too small");
    wire::Header header = blank_header(wire::Opcode::Status);
    header.last = true;
    header.sequence = sequence;
    const Beat beat = wire::encode(header);
    std::memcpy(request.data, &beat, size);
    return size;
}

// What the core reports that a later version of this project must have added, or nothing.
std::string unknown_feature(const wire::Identity& id) {
    const auto number = [](auto value) { return std::to_string(static_cast<unsigned>(value)); };
    if (id.unknown_flags != 0) return "sets flag " + number(__builtin_ctz(id.unknown_flags));
    if (id.front_end != wire::FrontEnd::Frames) return "has front end " + number(id.front_end);
    if (id.datapath != wire::DatapathKind::Implied) return "has datapath " + number(id.datapath);
    if (id.masking > 2) return "has masking " + number(id.masking);
    return "";
}

bool can_interleave(const wire::Identity& id) {
    const bool dom_ring = id.masking == 1 && id.interleave == 2;
    return (id.masking == 0 || dom_ring) && (id.algorithms & ~interleavable_variants) == 0;
}

}  // namespace

Session::Session() { fill_random({reinterpret_cast<uint8_t*>(&sequence_), sizeof sequence_}); }

size_t Session::pack_abort(MutableBytes request) {
    seeded_ = false;
    return pack_status(request, ++sequence_, wire::abort_bytes);
}

size_t Session::pack_identify(MutableBytes request) { return pack_status(request, ++sequence_, beat_bytes); }

bool Session::accept_abort(Bytes packet) {
    if (packet.size == 0 || packet.size % beat_bytes != 0) return false;
    const wire::Status status = wire::decode_status(load_beat(packet.data + packet.size - beat_bytes));
    if (status.magic != wire::magic || status.code != wire::Code::Aborted || status.sequence != sequence_) {
        return false;
    }
    learn(status);
    return true;
}

void Session::accept_identify(Bytes reply) {
    if (reply.size != beat_bytes) {
        throw ReplyError("the answer to identify has " + std::to_string(reply.size) + " bytes, not 16");
    }
    const wire::Status status = wire::decode_status(load_beat(reply.data));
    if (status.magic != wire::magic) throw IncompatibleCore("the device does not answer like an Ascon core");
    if (status.sequence != sequence_) throw ReplyError("the answer to identify is stale");
    if (status.version == wire::format_version && status.code != wire::Code::Pending) {
        throw ReplyError("the core was not idle when it was asked to identify itself");
    }
    learn(status);
}

const wire::Identity& Session::identity() const {
    if (!identity_) throw std::logic_error("the core has not been identified");
    return *identity_;
}

void Session::learn(const wire::Status& status) {
    if (status.version != wire::format_version) {
        throw IncompatibleCore("the core speaks wire format version " + std::to_string(status.version) +
                               ", but this host speaks version " + std::to_string(wire::format_version));
    }
    const wire::Identity& id = status.identity;
    if (const std::string feature = unknown_feature(id); !feature.empty()) {
        throw IncompatibleCore("the core " + feature + ", which this host does not know; update the host");
    }
    const bool masked = id.masking != 0;
    if (id.algorithms == 0 || id.algorithms >> variant_count != 0 || id.interleave == 0 ||
        id.interleave > max_slots || wire::shares(id) > max_shares || masked != (wire::shares(id) > 1) ||
        (id.interleave > 1 && !can_interleave(id))) {
        throw IncompatibleCore("the core reports build parameters that this host does not know");
    }
    identity_ = id;
}

}  // namespace ascon::codec
