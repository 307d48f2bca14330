// The free-running top of the accelerator. One call is one clock.
#include <ap_axi_sdata.h>
#include <ap_int.h>
#include <hls_stream.h>

#include "ascon/front/frames/core.hpp"

using AxisBeat = ap_axiu<128, 0, 0, 0>;

extern "C" void ascon_core(hls::stream<AxisBeat>& s_axis, hls::stream<AxisBeat>& m_axis) {
#pragma HLS INTERFACE axis port = s_axis
#pragma HLS INTERFACE axis port = m_axis
#pragma HLS INTERFACE ap_ctrl_none port = return
#pragma HLS PIPELINE II = 1 style = flp
#pragma HLS inline recursive
    static ascon::Control control;
    static ascon::Data data;
#pragma HLS RESET variable = control
    ascon::Datapath::split_into_registers(data.datapath);

    const ascon::Core now{control, data};

    // The core ignores the beat unless it is valid, so TDATA needs no gate.
    AxisBeat received;
    ascon::Input in{};
    if (ascon::wants_input(now) && !s_axis.empty()) {
        received = s_axis.read();
        in.valid = true;
    }
    in.beat.low = received.data.range(63, 0).to_uint64();
    in.beat.high = received.data.range(127, 64).to_uint64();
    in.abort = received.keep.range(15, 15).to_uint64() == 0;
    in.gaps = received.keep.range(14, 0).to_uint64() != 0x7FFF;

    ascon::Core next = now;
    const ascon::Output out = ascon::step(now, in, next);
    control = next.control;
    data = next.data;

    if (out.valid) {
        AxisBeat beat;
        beat.data.range(63, 0) = out.beat.low;
        beat.data.range(127, 64) = out.beat.high;
        beat.keep = 0xFFFF;
        beat.strb = 0xFFFF;
        beat.last = out.last;
        m_axis.write(beat);
    }
}
