// The core's records in memory.
#pragma once

#include <cstring>
#include <string>

#include "ascon/front/packet/format.hpp"
#include "ascon/host/errors.hpp"

namespace ascon::host::packet {

namespace format = ascon::packet;

// Format 2 only adds to format 1: a bit that format 1 ignores, and a verdict.
inline void require_format_version(unsigned version) {
    if (version >= format::oldest_format_version && version <= format::format_version) return;
    throw SetupError("the core speaks packet format version " + std::to_string(version) +
                     ", but this host speaks versions " + std::to_string(format::oldest_format_version) +
                     " to " + std::to_string(format::format_version));
}

inline format::Record erasure(unsigned slot) {
    format::KeyWrite write{};
    write.slot = static_cast<uint8_t>(slot);
    return format::encode(write);
}

// The host brings the nonces, and has checked them.
inline format::Record key_record(unsigned slot, const uint64_t (&key)[2]) {
    format::KeyWrite write{};
    write.key[0] = key[0];
    write.key[1] = key[1];
    write.slot = static_cast<uint8_t>(slot);
    write.store = write.given_nonces = true;
    return format::encode(write);
}

// Word by word, since a wider copy of words that were just computed stalls the processor.
inline void store_record(uint8_t* at, const format::Record& record) {
    for (const uint64_t word : record.word) {
        std::memcpy(at, &word, sizeof word);
        at += sizeof word;
    }
}

inline format::Record load_record(const uint8_t* at) {
    format::Record record;
    std::memcpy(record.word, at, format::record_bytes);
    return record;
}

}  // namespace ascon::host::packet
