#include "protocol/frames/session.hpp"

#include <string>

#include "protocol/frames/limits.hpp"
#include "protocol/shares.hpp"

namespace ascon::host::frames {
namespace {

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
    return (id.masking == 0 || dom_ring) && (id.algorithms & ~nist_variants) == 0;
}

wire::Identity checked_identity(const wire::Status& status) {
    if (status.version != wire::format_version) {
        throw SetupError("the core speaks wire format version " + std::to_string(status.version) +
                         ", but this host speaks version " + std::to_string(wire::format_version));
    }
    const wire::Identity& id = status.identity;
    if (const std::string feature = unknown_feature(id); !feature.empty()) {
        throw SetupError("the core " + feature + ", which this host does not know; update the host");
    }
    const bool masked = id.masking != 0;
    if (id.algorithms == 0 || id.algorithms >> variant_count != 0 || id.interleave == 0 ||
        id.interleave > max_slots || wire::shares(id) > max_shares || masked != (wire::shares(id) > 1) ||
        (id.interleave > 1 && !can_interleave(id))) {
        throw SetupError("the core reports build parameters that this host does not know");
    }
    return id;
}

}  // namespace

Session::Session() { fill_random({reinterpret_cast<uint8_t*>(&sequence_), sizeof sequence_}); }

size_t Session::pack_abort(MutableBytes request) {
    seeded_ = false;
    wire::Header header = blank_header(wire::Opcode::Status);
    header.last = true;
    header.sequence = next_sequence();
    const Beat beat = wire::encode(header);
    std::memcpy(request.data, &beat, wire::abort_bytes);
    return wire::abort_bytes;
}

bool Session::accept_abort(ByteView packet) {
    if (packet.size == 0 || packet.size % beat_bytes != 0) return false;
    const wire::Status status = wire::decode_status(load_beat(packet.data + packet.size - beat_bytes));
    if (status.magic != wire::magic || status.code != wire::Code::Aborted || status.sequence != sequence_) {
        return false;
    }
    identity_ = checked_identity(status);
    return true;
}

}  // namespace ascon::host::frames
