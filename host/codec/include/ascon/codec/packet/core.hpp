// What the host knows about one packet engine, and the jobs that it can run.
#pragma once

#include <string>

#include "ascon/codec/job.hpp"

namespace ascon::codec::packet {

struct Core {
    wire::Identity identity;
    uint8_t version = 0;  // Of the packet format.
    unsigned max_packet = 0;
    unsigned key_slots = 0;
    uint64_t signature = 0;  // All of the above, as the last word of every result repeats it.
    std::string advice;      // Ends the message about a packet that is too long.
};

// Throws IncompatibleCore unless this host speaks that version of the packet format.
void require_format_version(unsigned version);

// Throws a JobError that names the cause unless that core can run the job. A stream counts as empty.
void validate(const Job& job, const Core& core);

}  // namespace ascon::codec::packet
