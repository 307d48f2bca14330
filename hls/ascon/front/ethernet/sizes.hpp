// What follows from the width of the ports and from the longest frame.
#pragma once

#include "../common/ram.hpp"
#include "format.hpp"

namespace ascon {
namespace ethernet {

// Every function takes this as a constant, so each top keeps only its own half of the logic.
enum class Direction : bool { Transmit, Receive };

constexpr bool receives(Direction d) { return d == Direction::Receive; }

static_assert(config::port_bits == 8 || config::port_bits == 64 || config::port_bits == 512,
              "port_bits is 8, 64 or 512");
static_assert(config::max_frame >= 60 && config::max_frame <= 9216, "max_frame is from 60 to 9,216");

constexpr unsigned smaller(unsigned a, unsigned b) { return a < b ? a : b; }

constexpr unsigned beat_bytes = config::port_bits / 8;
using Beat = Bytes<beat_bytes>;

// The loop has a segment of eight rounds for each bank of the buffers. A row is one block of each bank.
constexpr unsigned banks = larger(beat_bytes / block_bytes, 1);
constexpr unsigned row_bytes = banks * block_bytes;
constexpr unsigned turn_clocks = 8;
// One round is fast enough for 8-bit ports. It then stands for all eight, and works on one frame at a time.
constexpr bool folded = beat_bytes == 1;

// Frames leave in order, so the buffers hold all that the line brings while the longest frame is under way.
// The cipher moves two bytes of it in a clock. It also has to arrive, or on the widest port to wait its turn.
constexpr unsigned longest_stay = config::max_frame / 2 + config::max_frame / smaller(beat_bytes, 8) + 128;
constexpr unsigned line_bytes_per_clock = smaller(beat_bytes, 39);
constexpr unsigned line_bytes_under_way = longest_stay * line_bytes_per_clock;
constexpr unsigned gap_bytes = 24;  // The FCS, the preamble and the gap between frames.
// The least time on the line that fills a row: a frame of a row and one byte fills two.
constexpr unsigned line_bytes_per_row = banks == 1 ? row_bytes : (row_bytes + 1 + gap_bytes) / 2;

// What may still arrive after the buffers were last seen to have room.
constexpr unsigned slack_rows = 12;
constexpr unsigned slack_jobs = smaller(beat_bytes, 8);

constexpr unsigned max_line_bytes = config::max_frame + added_bytes;
constexpr unsigned max_frame_rows = max_line_bytes / row_bytes + 1;
constexpr unsigned buffer_rows = power_of_two_from(
    larger(line_bytes_under_way / line_bytes_per_row, max_frame_rows) + max_frame_rows + 2 * slack_rows);
constexpr unsigned queue_jobs =
    larger(power_of_two_from(line_bytes_under_way / (min_line_bytes + gap_bytes) + slack_jobs + 1), 32);
constexpr unsigned short_queue = 32;
// On narrow ports, frames are far enough apart for the sender's orders to come one at a time.
constexpr bool queues_orders = banks > 1;

constexpr unsigned length_mask = covering(max_line_bytes + 3 * beat_bytes);

inline uint16_t within_frame(unsigned bytes) { return bytes & length_mask; }
inline uint16_t signed_length(unsigned bytes) { return bytes & (2 * length_mask + 1); }
inline bool is_negative(unsigned bytes) { return (bytes & (length_mask + 1)) != 0; }
inline uint16_t row_index(unsigned count) { return count % buffer_rows; }
// A job's pointer has one bit more than its index, which tells this lap of the queue from the last.
inline uint16_t job_pointer(unsigned count) { return count % (2 * queue_jobs); }

// One bit for each byte of a beat.
using Lanes = uint64_t;
constexpr Lanes all_lanes = ~Lanes{0} >> (64 - beat_bytes);

inline bool has_lane(Lanes lanes, unsigned lane) { return (lanes >> lane & 1) != 0; }

// The place of a beat within a frame's first 64 bytes.
inline uint8_t head_position(unsigned bytes) { return bytes & (64 - beat_bytes); }

}  // namespace ethernet
}  // namespace ascon
