// A record is one whole beat.
#include "record_movers.hpp"

#include "receive.hpp"

struct RecordPort {
    using Beat = RecordBeat;
    using Word = RecordWord;
    static constexpr unsigned bytes = 32;

    // The engine's result port has no TKEEP.
    static Word kept(Word data, uint64_t /*keep*/) { return data; }
    static uint8_t unused_bytes(uint64_t /*keep*/) { return 0; }
};

static void send_records(const RecordWord* memory, uint32_t bytes, hls::stream<RecordBeat>& m_axis) {
#pragma HLS inline
    const uint32_t records = bytes / RecordPort::bytes;
send_beats:
    for (uint32_t i = 0; i < records; ++i) {
#pragma HLS PIPELINE II = 1
        RecordBeat beat;
        beat.data = memory[i];
        beat.keep = 0xFFFFFFFF;
        beat.strb = 0xFFFFFFFF;
        beat.last = i == records - 1;
        m_axis.write(beat);
    }
}

extern "C" void ascon_keys(const RecordWord* memory, uint32_t bytes, hls::stream<RecordBeat>& m_axis) {
#pragma HLS INTERFACE m_axi port = memory offset = slave bundle = gmem max_read_burst_length = 64
#pragma HLS INTERFACE axis port = m_axis
    send_records(memory, bytes, m_axis);
}

extern "C" void ascon_descriptors(const RecordWord* memory, uint32_t bytes, hls::stream<RecordBeat>& m_axis) {
#pragma HLS INTERFACE m_axi port = memory offset = slave bundle = gmem max_read_burst_length = 64
#pragma HLS INTERFACE axis port = m_axis
    send_records(memory, bytes, m_axis);
}

extern "C" void ascon_results(RecordWord* memory, RecordWord* report, uint32_t capacity, uint32_t idle_limit,
                              hls::stream<RecordBeat>& s_axis) {
#pragma HLS INTERFACE m_axi port = memory offset = slave bundle = gmem max_write_burst_length = 64
#pragma HLS INTERFACE m_axi port = report offset = slave bundle = gmem max_write_burst_length = 64
#pragma HLS INTERFACE axis port = s_axis
#pragma HLS DATAFLOW
    hls::stream<RecordWord> words;
    hls::stream<Chunk> chunks;
#pragma HLS STREAM variable = words depth = queue_beats
#pragma HLS STREAM variable = chunks depth = 4
    queue_packet<RecordPort>(s_axis, capacity, idle_limit, words, chunks);
    store_packet<RecordPort>(words, chunks, memory, report);
}
