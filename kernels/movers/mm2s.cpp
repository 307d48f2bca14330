// Memory to stream: one run sends one packet.
#include "movers.hpp"

extern "C" void ascon_mm2s(const MemoryWord* memory, uint32_t bytes, hls::stream<AxisBeat>& m_axis) {
#pragma HLS INTERFACE m_axi port = memory offset = slave bundle = gmem max_read_burst_length = 64
#pragma HLS INTERFACE axis port = m_axis
    using ascon::mover::word_bytes;
    const uint32_t rest = bytes % word_bytes;
    const uint32_t beats = bytes / word_bytes + (rest != 0 ? 1 : 0);
    const uint32_t final_keep = rest != 0 ? (1U << rest) - 1 : 0xFFFF;

    // Vitis infers a burst only from an unconditional access at the loop's own index.
send_beats:
    for (uint32_t i = 0; i < beats; ++i) {
#pragma HLS PIPELINE II = 1
        const bool last = i == beats - 1;
        const uint32_t keep = last ? final_keep : 0xFFFF;
        AxisBeat beat;
        beat.data = memory[i];
        beat.keep = keep;
        beat.strb = keep;
        beat.last = last;
        m_axis.write(beat);
    }
}
