#include "protocol/frames/reply.hpp"

#include <string>

namespace ascon::host::frames {
namespace {

using wire::Code;

std::string explain(Code code) {
    switch (code) {
        case Code::Unsupported:
            return "the core lacks the variant";
        case Code::Unseeded:
            return "the masked core has no seed";
        case Code::Malformed:
            return "the core found the job malformed";
        case Code::Aborted:
            return "the core was aborted";
        default:
            return "the core answered with the unexpected code " +
                   std::to_string(static_cast<unsigned>(code));
    }
}

}  // namespace

void reject(const StatusEntry& entry, const Beat& beat, const wire::Identity& core) {
    const wire::Status status = wire::decode_status(beat);
    const Beat usual = status_beat(status.code, entry.sequence, core);
    std::string cause;
    if (status.magic != wire::magic) {
        cause = "the reply has no status where one is due";
    } else if (status.version != wire::format_version) {
        cause = "the reply has wire format version " + std::to_string(status.version);
    } else if (status.sequence != entry.sequence) {
        cause = "the reply is stale: its sequence number is " + std::to_string(status.sequence) + ", not " +
                std::to_string(entry.sequence);
    } else if (beat.low != usual.low || beat.high != usual.high) {
        cause = "the core's build has changed since it was opened";
    } else {
        cause = explain(status.code);
    }
    throw DeviceError(cause +
                      (entry.job == seed_job ? " (seeding)" : " (job " + std::to_string(entry.job) + ")"));
}

}  // namespace ascon::host::frames
