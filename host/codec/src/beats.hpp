// Copies between plain bytes and the beats of a transfer. Nothing here needs alignment.
#pragma once

#include <cstring>

#include "ascon/codec/bytes.hpp"
#include "ascon/wire.hpp"

namespace ascon::codec {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "beats are copied as little-endian words");

using wire::beat_bytes;

inline Beat load_beat(const uint8_t* at) {
    Beat beat;
    std::memcpy(&beat, at, beat_bytes);
    return beat;
}

inline void store_beat(uint8_t* at, const Beat& beat) { std::memcpy(at, &beat, beat_bytes); }

// Beats that lie `stride` beats apart and carry `width` bytes each, 8 or 16, but `last_bytes` in the last.
struct Run {
    uint32_t beats;
    uint8_t stride;
    uint8_t width;
    uint8_t last_bytes;

    size_t bytes() const { return size_t{beats - 1} * width + last_bytes; }
    size_t full_beats() const { return last_bytes == width ? beats : beats - 1; }
};

// Unused bytes become zero. So do whole beats, if `data` is null.
inline void scatter(uint8_t* beats, const uint8_t* data, Run run) {
    const size_t step = size_t{run.stride} * beat_bytes;
    if (data == nullptr) {
        for (size_t i = 0; i < run.beats; ++i) store_beat(beats + i * step, {});
        return;
    }
    const size_t full = run.full_beats();
    if (run.width != beat_bytes) {
        for (size_t i = 0; i < full; ++i) {
            Beat beat{};
            std::memcpy(&beat.low, data + i * sizeof beat.low, sizeof beat.low);
            store_beat(beats + i * step, beat);
        }
    } else if (run.stride == 1 && full > 2) {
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

inline void gather(uint8_t* data, const uint8_t* beats, Run run) {
    constexpr size_t half = beat_bytes / 2;
    const size_t step = size_t{run.stride} * beat_bytes;
    const size_t full = run.full_beats();
    if (run.width != beat_bytes) {
        for (size_t i = 0; i < full; ++i) std::memcpy(data + i * half, beats + i * step, half);
    } else if (run.stride == 1 && full > 2) {
        std::memcpy(data, beats, full * beat_bytes);
    } else {
#pragma GCC unroll 4
        for (size_t i = 0; i < full; ++i) std::memcpy(data + i * beat_bytes, beats + i * step, beat_bytes);
    }
    if (full < run.beats && run.last_bytes != 0) {
        std::memcpy(data + full * run.width, beats + full * step, run.last_bytes);
    }
}

}  // namespace ascon::codec
