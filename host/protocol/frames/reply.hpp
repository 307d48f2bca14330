// Checks the status beats of a reply.
#pragma once

#include "ascon/host/errors.hpp"
#include "protocol/frames/ledger.hpp"

namespace ascon::host::frames {

constexpr Beat status_beat(wire::Code code, uint16_t sequence, const wire::Identity& core) {
    return wire::encode(wire::Status{code, wire::format_version, wire::magic, sequence, core});
}

// Throws a DeviceError that names the cause.
[[noreturn, gnu::noinline]] void reject(const StatusEntry& entry, const Beat& beat,
                                        const wire::Identity& core);

// False for a wrong tag. Anything else that is out of order throws.
inline bool passes(const StatusEntry& entry, const uint8_t* reply, const wire::Identity& core) {
    using wire::Code;
    const Beat beat = load_beat(reply + size_t{entry.at} * beat_bytes);
    const auto says = [&](Code code) {
        const Beat wanted = status_beat(code, entry.sequence, core);
        return beat.low == wanted.low && beat.high == wanted.high;
    };
    if (says(entry.expect == Expect::Pending ? Code::Pending : Code::Ok))
        return entry.expect != Expect::Failure;
    if ((entry.expect == Expect::Verdict || entry.expect == Expect::Failure) && says(Code::BadTag))
        return false;
    reject(entry, beat, core);
}

}  // namespace ascon::host::frames
