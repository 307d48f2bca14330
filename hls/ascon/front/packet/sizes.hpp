// The sizes of the engine's buffers and queues, and the widths of what points into them.
#pragma once

#include "../../build.hpp"
#include "../../cipher/block.hpp"
#include "../common/ram.hpp"
#include "format.hpp"

namespace ascon {
namespace packet {

static_assert(!masked && config::partition == 1,
              "the packet engine runs on the iterative datapath or the ring");
static_assert(is_selected(0) && config::algorithms < 16,
              "the packet engine has Ascon-AEAD128, and of the other variants only those of SP 800-232");
static_assert(config::max_packet >= 32 && config::max_packet <= 16000, "max_packet is from 32 to 16,000");
static_assert(config::key_slots >= 1 && config::key_slots <= 256, "key_slots is from 1 to 256");

constexpr unsigned tag_bytes = 16;
constexpr unsigned hash256_bytes = 32;
constexpr unsigned max_customization_bytes = 256;
constexpr bool hashes_too = config::algorithms != 1;
// Covers the zeros that stand for a refused packet of the longest `length`, with its tag.
constexpr unsigned max_output_bytes = 0x1FFFF;

// Packets that are in the cipher at once.
constexpr unsigned contexts = config::interleave;

// A word is one beat of a buffer. The longest packet has a tag, and may end in an empty beat.
constexpr unsigned max_packet_words = (config::max_packet + tag_bytes) / beat_bytes + 1;
// Words that may still be taken after the buffer was last seen to have room.
constexpr unsigned slack_words = 4;
// Room for one of the longest packets in each context, and for those that arrive and leave meanwhile.
// The ports move a word in a clock, and a context takes eight.
constexpr unsigned full_rate_packets = contexts + contexts / 4 + 1;
constexpr unsigned buffer_words =
    config::buffer_kib != 0
        ? config::buffer_kib * 1024 / beat_bytes
        : larger(power_of_two_from(full_rate_packets * (max_packet_words + slack_words)), 128 * contexts);
static_assert(buffer_words == power_of_two_from(buffer_words) && buffer_words <= 16384,
              "buffer_kib is 0, or a power of two up to 256");
static_assert(buffer_words >= max_packet_words + 3 * slack_words, "buffer_kib must hold the longest packet");

// Packets between their descriptor and their result. Results leave in order, so in a ring short packets pile
// up behind a long one. The shortest Ethernet frames then fill the buffers before they fill the queue.
constexpr unsigned queue_jobs = contexts == 1 ? 4 : larger(buffer_words / 4, 8 * contexts);
constexpr unsigned table_slots = larger(power_of_two_from(config::key_slots), 2);

// A job's pointer has one bit more than its index, which tells a full queue from an empty one.
// The buffers are never quite full.
inline uint16_t job_pointer(unsigned count) { return count % (2 * queue_jobs); }
inline uint16_t word_index(unsigned pointer) { return pointer % buffer_words; }
inline uint16_t job_index(unsigned pointer) { return pointer % queue_jobs; }

// Any count of bytes in a packet that was not refused.
inline uint16_t within_packet(unsigned bytes) { return bytes & covering(config::max_packet + tag_bytes); }

inline bool is_hash(unsigned variant) { return hashes_too && variant != 0; }

}  // namespace packet
}  // namespace ascon
