// Stream to memory: one run stores at most one packet.
//
// A burst states its length up front, but a packet's length is known only at its end. So one process
// queues beats and counts them, and the other writes each counted chunk as a burst.
#include "movers.hpp"

using ascon::mover::End;
using ascon::mover::word_bytes;

constexpr unsigned chunk_beats = 256;
// A chunk is announced only once it is whole, so the queue must hold one; two let the processes overlap.
constexpr unsigned queue_beats = 2 * chunk_beats;

struct Chunk {
    uint16_t beats;
    uint8_t unused_bytes;  // Of the latest beat.
    uint8_t end;           // An End, or 0 while the run goes on.
};

// All ones in each byte whose bit of `keep` is set.
static uint64_t byte_mask(uint64_t keep) {
#pragma HLS INLINE
    uint64_t mask = 0;
    for (unsigned i = 0; i < 8; ++i) {
#pragma HLS UNROLL
        mask |= (keep >> i & 1U) != 0 ? uint64_t{0xFF} << 8 * i : 0;
    }
    return mask;
}

static uint8_t bytes_above(uint64_t keep) {
#pragma HLS INLINE
    uint8_t unused = word_bytes;
    for (unsigned i = 0; i < word_bytes; ++i) {
#pragma HLS UNROLL
        unused = (keep >> i & 1U) != 0 ? word_bytes - 1 - i : unused;
    }
    return unused;
}

static void queue_packet(hls::stream<AxisBeat>& s_axis, uint32_t capacity, uint32_t idle_limit,
                         hls::stream<MemoryWord>& words, hls::stream<Chunk>& chunks) {
    uint32_t room = capacity / word_bytes;
    uint32_t idle = 0;
    Chunk chunk = {0, 0, 0};
take_beats:
    do {
#pragma HLS PIPELINE II = 1
        if (room == 0) {
            chunk.end = static_cast<uint8_t>(End::Full);
        } else if (!s_axis.empty()) {
            AxisBeat beat = s_axis.read();
            const uint64_t keep = beat.keep.range(15, 0).to_uint64();
            MemoryWord word = 0;
            word.range(63, 0) = beat.data.range(63, 0).to_uint64() & byte_mask(keep);
            word.range(127, 64) = beat.data.range(127, 64).to_uint64() & byte_mask(keep >> 8U);
            words.write(word);
            --room;
            idle = 0;
            ++chunk.beats;
            chunk.unused_bytes = bytes_above(keep);
            chunk.end = beat.last.range(0, 0).to_uint64() != 0 ? static_cast<uint8_t>(End::Last) : 0;
        } else if (++idle == idle_limit && idle_limit != 0) {
            chunk.end = static_cast<uint8_t>(End::Idle);
        }
        if (chunk.beats == chunk_beats || chunk.end != 0) {
            chunks.write(chunk);
            chunk.beats = 0;
        }
    } while (chunk.end == 0);
}

static void store_packet(hls::stream<MemoryWord>& words, hls::stream<Chunk>& chunks, MemoryWord* memory,
                         MemoryWord* report) {
    uint32_t stored = 0;
    Chunk chunk;
    do {
#pragma HLS LOOP_FLATTEN off
        chunk = chunks.read();
        MemoryWord* const burst = memory + stored;
    store_beats:
        for (uint32_t i = 0; i < chunk.beats; ++i) {
#pragma HLS PIPELINE II = 1
            burst[i] = words.read();
        }
        stored += chunk.beats;
    } while (chunk.end == 0);

    MemoryWord summary = 0;
    summary.range(63, 0) = uint64_t{chunk.end} << 32U | (stored * word_bytes - chunk.unused_bytes);
    report[0] = summary;
}

extern "C" void ascon_s2mm(MemoryWord* memory, MemoryWord* report, uint32_t capacity, uint32_t idle_limit,
                           hls::stream<AxisBeat>& s_axis) {
#pragma HLS INTERFACE m_axi port = memory offset = slave bundle = gmem max_write_burst_length = 64
#pragma HLS INTERFACE m_axi port = report offset = slave bundle = gmem max_write_burst_length = 64
#pragma HLS INTERFACE axis port = s_axis
#pragma HLS DATAFLOW
    hls::stream<MemoryWord> words;
    hls::stream<Chunk> chunks;
#pragma HLS STREAM variable = words depth = queue_beats
#pragma HLS STREAM variable = chunks depth = 4
    queue_packet(s_axis, capacity, idle_limit, words, chunks);
    store_packet(words, chunks, memory, report);
}
