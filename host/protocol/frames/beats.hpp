// Copies between plain bytes and the beats of a transfer. Nothing here needs alignment.
#pragma once

#include <cstring>

#include "ascon/front/frames/wire.hpp"
#include "ascon/host/bytes.hpp"

namespace ascon::host::frames {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "beats are copied as little-endian words");

using wire::beat_bytes;

constexpr wire::Header blank_header(wire::Opcode opcode) {
    return {opcode, 0, 0, 0, false, false, false, false, 0};
}

inline Beat load_beat(const uint8_t* at) {
    Beat beat;
    std::memcpy(&beat, at, beat_bytes);
    return beat;
}

inline void store_beat(uint8_t* at, const Beat& beat) { std::memcpy(at, &beat, beat_bytes); }

// Beats that carry `width` bytes each, 8 or 16, but `last_bytes` in the last.
struct Run {
    uint32_t beats;
    uint32_t width;
    uint32_t last_bytes;

    size_t bytes() const { return size_t{beats - 1} * width + last_bytes; }
    size_t full_beats() const { return last_bytes == width ? beats : beats - 1; }
};

constexpr size_t half_beat_bytes = beat_bytes / 2;

// A tag is one beat, for which a call of memcpy would cost more than the copy.
inline void copy_bytes(uint8_t* to, const uint8_t* from, size_t size) {
    if (size == beat_bytes) {
        store_beat(to, load_beat(from));
    } else if (size != 0) {
        std::memcpy(to, from, size);
    }
}

// Copies data into beats that lie `stride` beats apart. Unused bytes become zero, as do all if `data` is
// null.
inline void scatter(uint8_t* beats, size_t stride, const uint8_t* data, Run run) {
    const size_t step = stride * beat_bytes;
    if (data == nullptr) {
        for (size_t i = 0; i < run.beats; ++i) store_beat(beats + i * step, {});
        return;
    }
    const size_t full = run.full_beats();
    if (run.width != beat_bytes) {
        for (size_t i = 0; i < full; ++i) {
            Beat beat{};
            std::memcpy(&beat.low, data + i * half_beat_bytes, half_beat_bytes);
            store_beat(beats + i * step, beat);
        }
    } else if (stride == 1 && full > 2) {
        std::memcpy(beats, data, full * beat_bytes);
    } else {
#pragma GCC unroll 4
        for (size_t i = 0; i < full; ++i) std::memcpy(beats + i * step, data + i * beat_bytes, beat_bytes);
    }
    if (full < run.beats) {
        store_beat(beats + full * step, {});
        if (run.last_bytes != 0) std::memcpy(beats + full * step, data + full * run.width, run.last_bytes);
    }
}

// Copies data out of beats; `beat(i)` says where each one is.
template <typename Locate>
void gather(uint8_t* data, Locate beat, Run run) {
    const size_t full = run.full_beats();
    if (run.width != beat_bytes) {
        for (size_t i = 0; i < full; ++i) std::memcpy(data + i * half_beat_bytes, beat(i), half_beat_bytes);
    } else {
#pragma GCC unroll 4
        for (size_t i = 0; i < full; ++i) std::memcpy(data + i * beat_bytes, beat(i), beat_bytes);
    }
    if (full < run.beats && run.last_bytes != 0)
        std::memcpy(data + full * run.width, beat(full), run.last_bytes);
}

}  // namespace ascon::host::frames
