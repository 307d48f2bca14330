// The two processes of a mover from a stream to memory.
//
// A burst states its length up front, but a packet's length is known only at its end. So one process
// queues beats and counts them, and the other writes each counted chunk as a burst.
//
// A Port has the types Beat and Word, their size in `bytes`, and `kept` and `unused_bytes` to apply TKEEP.
#pragma once

#include "movers.hpp"

using ascon::mover::End;

constexpr unsigned chunk_beats = 256;
// A chunk is announced only once it is whole, so the queue must hold one; two let the processes overlap.
constexpr unsigned queue_beats = 2 * chunk_beats;

struct Chunk {
    uint16_t beats;
    uint8_t unused_bytes;  // Of the latest beat.
    uint8_t end;           // An End, or 0 while the run goes on.
};

template <typename Port>
void queue_packet(hls::stream<typename Port::Beat>& s_axis, uint32_t capacity, uint32_t idle_limit,
                  hls::stream<typename Port::Word>& words, hls::stream<Chunk>& chunks) {
    uint32_t room = capacity / Port::bytes;
    uint32_t idle = 0;
    Chunk chunk = {0, 0, 0};
take_beats:
    do {
#pragma HLS PIPELINE II = 1
        if (room == 0) {
            chunk.end = static_cast<uint8_t>(End::Full);
        } else if (!s_axis.empty()) {
            typename Port::Beat beat = s_axis.read();
            const uint64_t keep = beat.keep.to_uint64();
            words.write(Port::kept(beat.data, keep));
            --room;
            idle = 0;
            ++chunk.beats;
            chunk.unused_bytes = Port::unused_bytes(keep);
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

template <typename Port>
void store_packet(hls::stream<typename Port::Word>& words, hls::stream<Chunk>& chunks,
                  typename Port::Word* memory, typename Port::Word* report) {
    uint32_t stored = 0;
    Chunk chunk;
    do {
#pragma HLS LOOP_FLATTEN off
        chunk = chunks.read();
        typename Port::Word* const burst = memory + stored;
    store_beats:
        for (uint32_t i = 0; i < chunk.beats; ++i) {
#pragma HLS PIPELINE II = 1
            burst[i] = words.read();
        }
        stored += chunk.beats;
    } while (chunk.end == 0);

    typename Port::Word summary = 0;
    summary.range(63, 0) = uint64_t{chunk.end} << 32U | (stored * Port::bytes - chunk.unused_bytes);
    report[0] = summary;
}
