// The jobs of one call.
#pragma once

#include "protocol/job.hpp"
#include "transport/transport.hpp"

namespace ascon::host {

// A packet core's packet starts on a new beat, and takes at least one.
constexpr size_t in_whole_beats(size_t bytes) { return bytes == 0 ? 16 : (bytes + 15) / 16 * 16; }

// Rows that lie in a transport's buffer as such packets do, each behind `headroom` spare bytes. If a row's
// header fills those, the fabric can use it in place. The headroom and the padding may be overwritten.
struct Home {
    Buffer* buffer = nullptr;
    size_t start = 0;  // Of the first row's headroom.
    size_t headroom = 0;
};

// One byte string for each job.
struct Column {
    uint8_t* data = nullptr;
    size_t size = 0;
    size_t stride = 0;  // With 0, every job has the same row.
    // For mixed sizes, in place of those two.
    const uint64_t* starts = nullptr;
    const uint64_t* sizes = nullptr;
    Home home;

    static Column of(ByteView row) {
        return {const_cast<uint8_t*>(row.data), row.size, 0, nullptr, nullptr, {}};
    }

    MutableBytes operator[](size_t i) const {
        if (starts == nullptr) return {data + i * stride, size};
        return {data + starts[i], static_cast<size_t>(sizes[i])};
    }
};

// Either a `list` of any jobs, or jobs of one kind whose parts are the rows of arrays.
struct JobTable {
    size_t count = 0;
    const JobView* list = nullptr;
    JobView common;  // The kind, variant, length and nonce mask of the rows.
    Column keys, nonces, associated, messages;
    Column out;  // Overlaps nothing.
    // A verdict for each job. The driver sets them, and a protocol clears that of a wrong tag.
    uint8_t* ok = nullptr;
    Repeats repeats = Repeats::Refused;

    // Whether the first job stands for all in everything but its bytes.
    bool is_even() const {
        return list == nullptr && keys.starts == nullptr && nonces.starts == nullptr &&
               associated.starts == nullptr && messages.starts == nullptr && out.starts == nullptr;
    }

    JobView row(size_t i) const {
        return {common.kind,     common.variant, keys[i],       nonces[i], common.nonce_mask,
                {associated[i]}, {messages[i]},  common.length, out[i]};
    }

    JobView operator[](size_t i) const { return list != nullptr ? list[i] : row(i); }

    // What an error about one of the jobs starts with.
    std::string locate(size_t i) const {
        return count == 1 || is_even() ? "" : (list != nullptr ? "job " : "row ") + std::to_string(i) + ": ";
    }
};

}  // namespace ascon::host
