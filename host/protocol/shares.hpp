// Splits a job's key and nonce into random shares, for a masked core.
#pragma once

#include <cstring>

#include "protocol/job.hpp"

namespace ascon::host {

constexpr unsigned max_shares = 6;

class Shares {
public:
    Shares(const JobView& job, unsigned count) : size_(job.key.size + nonce_bytes) {
        fill_random({&bytes_[size_], (count - 1) * size_});
        uint8_t* const nonce = &bytes_[job.key.size];
        std::memcpy(bytes_.data(), job.key.data, job.key.size);
        if (job.nonce_mask.size != 0) std::memcpy(nonce, job.nonce_mask.data, nonce_bytes);
        for (unsigned share = 1; share < count; ++share) {
            for (size_t i = 0; i < size_; ++i) bytes_[i] ^= bytes_[share * size_ + i];
        }
        // A known nonce added to a bare second key would show that key in the processor's power. So the nonce
        // comes last, and the compiler may not move it ahead.
        asm volatile("" : : "r"(bytes_.data()) : "memory");
        for (size_t i = 0; i < nonce_bytes; ++i) nonce[i] ^= job.nonce.data[i];
    }
    Shares(const Shares&) = delete;
    Shares& operator=(const Shares&) = delete;
    ~Shares() { wipe({bytes_.data(), bytes_.size()}); }

    // One share of the key, followed by the same share of the nonce.
    const uint8_t* operator[](unsigned share) const { return &bytes_[share * size_]; }
    size_t size() const { return size_; }

private:
    static constexpr size_t max_key_bytes = 20;

    std::array<uint8_t, max_shares*(max_key_bytes + nonce_bytes)> bytes_{};
    size_t size_;
};

}  // namespace ascon::host
