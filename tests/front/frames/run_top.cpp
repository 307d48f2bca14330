// Feeds the top the beats on standard input, each followed by two bytes of TKEEP, and writes its answers.
#include <ap_axi_sdata.h>
#include <hls_stream.h>

#include <cstdio>

using AxisBeat = ap_axiu<128, 0, 0, 0>;
extern "C" void ascon_core(hls::stream<AxisBeat>& s_axis, hls::stream<AxisBeat>& m_axis);

int main() try {
    hls::stream<AxisBeat> s_axis;
    hls::stream<AxisBeat> m_axis;
    uint64_t data[2];
    uint16_t keep = 0;
    while (std::fread(data, sizeof data, 1, stdin) == 1 && std::fread(&keep, sizeof keep, 1, stdin) == 1) {
        AxisBeat beat{};
        beat.data.range(63, 0) = data[0];
        beat.data.range(127, 64) = data[1];
        beat.keep = keep;
        s_axis.write(beat);
    }
    constexpr unsigned clocks = 1000;
    for (unsigned clock = 0; clock < clocks; ++clock) ascon_core(s_axis, m_axis);
    while (!m_axis.empty()) {
        const AxisBeat beat = m_axis.read();
        data[0] = beat.data.range(63, 0).to_uint64();
        data[1] = beat.data.range(127, 64).to_uint64();
        if (std::fwrite(data, sizeof data, 1, stdout) != 1) return 1;
    }
    return 0;
} catch (...) {
    return 1;
}
