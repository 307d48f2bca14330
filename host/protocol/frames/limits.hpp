// The largest builds and transfers that this protocol can drive.
#pragma once

#include "protocol/frames/beats.hpp"
#include "protocol/protocol.hpp"
#include "protocol/streams.hpp"

namespace ascon::host::frames {

constexpr unsigned max_slots = 8;

// Positions in a transfer have 32 bits. Larger buffers are used up to here.
constexpr size_t max_transfer_bytes = size_t{1} << 30U;

static_assert(size_t{wire::max_frame_beats} * beat_bytes <= max_piece_bytes, "a frame is read as one piece");

inline uint32_t beats_in(size_t bytes) {
    return static_cast<uint32_t>(std::min(bytes, max_transfer_bytes) / beat_bytes);
}

inline Transfer part_of(const Room& room, size_t input_beats, size_t output_beats) {
    Transfer transfer = room;
    transfer.input.size = input_beats * beat_bytes;
    transfer.output.size = output_beats * beat_bytes;
    return transfer;
}

}  // namespace ascon::host::frames
