// Runs the top function TOP natively on the beats of standard input, until it writes a beat with TLAST.
#include <ap_axi_sdata.h>
#include <hls_stream.h>

#include <cstdint>
#include <cstdio>
#include <exception>

using Beat = ap_axiu<128, 0, 0, 0>;

extern "C" void TOP(hls::stream<Beat>& s_axis, hls::stream<Beat>& m_axis);

int main() try {
    hls::stream<Beat> s_axis, m_axis;
    uint64_t words[2];
    bool more = std::fread(words, sizeof words, 1, stdin) == 1;
    while (more) {
        Beat beat{};
        beat.data.range(63, 0) = words[0];
        beat.data.range(127, 64) = words[1];
        beat.keep = beat.strb = 0xFFFF;
        more = std::fread(words, sizeof words, 1, stdin) == 1;
        beat.last = !more;
        s_axis.write(beat);
    }
    for (unsigned calls = 0; calls < 10000000; ++calls) {
        TOP(s_axis, m_axis);
        if (m_axis.empty()) continue;
        const Beat beat = m_axis.read();
        words[0] = beat.data.range(63, 0).to_uint64();
        words[1] = beat.data.range(127, 64).to_uint64();
        std::fwrite(words, sizeof words, 1, stdout);
        if (beat.last.to_uint64() != 0) return s_axis.empty() ? 0 : 1;
    }
    return 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
