// The header of a sealed file, without the tag that follows it.
#pragma once

#include "ascon/host/sealed.hpp"

namespace ascon::host::sealed {

using Nonce = std::array<uint8_t, nonce_bytes>;

constexpr uint32_t min_chunk_bytes = 16;
constexpr uint32_t max_chunk_bytes = 1U << 20;
// With the magic as its associated data, this fits the 2,048 bytes of a packet core.
constexpr uint32_t usual_chunk_bytes = 2032;

struct Header {
    static constexpr size_t settings_bytes = 16;
    static constexpr size_t bytes = settings_bytes + nonce_bytes;

    uint8_t variant = 0;
    uint8_t tag_bytes = full_tag_bytes;
    bool masked = false;
    uint32_t chunk_bytes = usual_chunk_bytes;
    Nonce salt{};

    // Takes up to `bytes` from a file's start. Throws InvalidTag unless a writer could have made them.
    static Header parse(const Bytes& start);
    std::array<uint8_t, bytes> pack() const;

    // Chunks count from 1. The header's own nonce is the salt.
    Nonce nonce(uint64_t chunk, bool last) const;
    // Where a chunk starts in the file.
    uint64_t offset(uint64_t chunk) const {
        return bytes + tag_bytes + (chunk - 1) * (chunk_bytes + tag_bytes);
    }
};

}  // namespace ascon::host::sealed
