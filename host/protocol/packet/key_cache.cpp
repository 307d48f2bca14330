#include "protocol/packet/key_cache.hpp"

#include "protocol/packet/records.hpp"

namespace ascon::host::packet {

size_t KeyCache::erase(unsigned slots, uint8_t* records) {
    forget();
    slots_.resize(slots);
    for (unsigned slot = 0; slot < slots; ++slot)
        store_record(records + slot * format::record_bytes, erasure(slot));
    return slots * format::record_bytes;
}

void KeyCache::forget() noexcept {
    wipe({reinterpret_cast<uint8_t*>(slots_.data()), slots_.size() * sizeof(Slot)});
}

void KeyCache::begin_transfer(uint8_t* records) {
    ++transfer_;
    records_ = records;
    written_ = 0;
}

std::optional<uint8_t> KeyCache::slot_for(const uint8_t* key) {
    uint64_t words[2];
    std::memcpy(words, key, sizeof words);
    size_t oldest = 0;
    for (size_t i = 0; i < slots_.size(); ++i) {
        Slot& slot = slots_[i];
        // The time shows whether two keys are equal, and nothing of where they differ.
        if (((slot.key[0] ^ words[0]) | (slot.key[1] ^ words[1])) == 0 && slot.used_in != 0) {
            slot.used_in = transfer_;
            return static_cast<uint8_t>(i);
        }
        if (slot.used_in < slots_[oldest].used_in) oldest = i;
    }
    if (slots_[oldest].used_in == transfer_) return std::nullopt;
    slots_[oldest] = {{words[0], words[1]}, transfer_};
    store_record(records_ + written_, key_record(static_cast<unsigned>(oldest), words));
    written_ += format::record_bytes;
    return static_cast<uint8_t>(oldest);
}

}  // namespace ascon::host::packet
