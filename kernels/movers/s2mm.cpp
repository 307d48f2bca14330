// Stream to memory: one run stores at most one packet.
#include "receive.hpp"

using ascon::mover::word_bytes;

// All ones in each byte whose bit of `keep` is set.
static uint64_t byte_mask(uint64_t keep) {
#pragma HLS inline
    uint64_t mask = 0;
    for (unsigned i = 0; i < 8; ++i) {
#pragma HLS UNROLL
        mask |= (keep >> i & 1U) != 0 ? uint64_t{0xFF} << 8 * i : 0;
    }
    return mask;
}

static uint8_t bytes_above(uint64_t keep) {
#pragma HLS inline
    uint8_t unused = word_bytes;
    for (unsigned i = 0; i < word_bytes; ++i) {
#pragma HLS UNROLL
        unused = (keep >> i & 1U) != 0 ? word_bytes - 1 - i : unused;
    }
    return unused;
}

struct DataPort {
    using Beat = AxisBeat;
    using Word = MemoryWord;
    static constexpr unsigned bytes = word_bytes;

    static Word kept(Word data, uint64_t keep) {
#pragma HLS inline
        Word word = 0;
        word.range(63, 0) = data.range(63, 0).to_uint64() & byte_mask(keep);
        word.range(127, 64) = data.range(127, 64).to_uint64() & byte_mask(keep >> 8U);
        return word;
    }

    static uint8_t unused_bytes(uint64_t keep) {
#pragma HLS inline
        return bytes_above(keep);
    }
};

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
    queue_packet<DataPort>(s_axis, capacity, idle_limit, words, chunks);
    store_packet<DataPort>(words, chunks, memory, report);
}
