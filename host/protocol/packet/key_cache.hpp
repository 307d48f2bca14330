// The host's copy of the core's key table, so that a key is sent once.
#pragma once

#include <optional>
#include <vector>

#include "ascon/host/bytes.hpp"

namespace ascon::host::packet {

class KeyCache {
public:
    KeyCache() = default;
    KeyCache(const KeyCache&) = delete;
    KeyCache& operator=(const KeyCache&) = delete;
    ~KeyCache() { forget(); }

    // Writes a record that erases each of the slots, and returns the size of them all.
    size_t erase(unsigned slots, uint8_t* records);
    void forget() noexcept;

    // All keys of a transfer arrive before its first packet, so it can use each slot for one key only.
    void begin_transfer(uint8_t* records);
    // The slot of a 16-byte key, which is written if it is new. None if the transfer has used up the slots.
    std::optional<uint8_t> slot_for(const uint8_t* key);
    // Of the transfer's key records.
    size_t bytes_written() const { return written_; }

private:
    struct Slot {
        uint64_t key[2];
        uint64_t used_in;  // The latest transfer. Zero marks an empty slot.
    };

    std::vector<Slot> slots_;
    uint64_t transfer_ = 0;
    uint8_t* records_ = nullptr;
    size_t written_ = 0;
};

}  // namespace ascon::host::packet
