// The free-running top of the packet engine. One call is one clock.
//
// Its five AXI streams are plain ports with the handshakes in the source. Vitis allows only blocking writes
// on `axis` ports, with which one stalled output would stop the others.
#include <ap_int.h>

#include "ascon/front/packet/engine.hpp"

namespace packet = ascon::packet;

namespace {

template <int Bits>
void to_words(const ap_uint<Bits>& port, uint64_t (&words)[Bits / 64]) {
    for (int i = 0; i < Bits / 64; ++i) {
#pragma HLS UNROLL
        words[i] = port.range(64 * i + 63, 64 * i).to_uint64();
    }
}

template <int Bits>
ap_uint<Bits> from_words(const uint64_t (&words)[Bits / 64]) {
    ap_uint<Bits> port = 0;
    for (int i = 0; i < Bits / 64; ++i) {
#pragma HLS UNROLL
        port.range(64 * i + 63, 64 * i) = words[i];
    }
    return port;
}

}  // namespace

extern "C" void ascon_packet(ap_uint<256> s_key_TDATA, bool s_key_TVALID, bool& s_key_TREADY,
                             ap_uint<256> s_descriptor_TDATA, bool s_descriptor_TVALID,
                             bool& s_descriptor_TREADY, ap_uint<128> s_axis_TDATA, uint16_t s_axis_TKEEP,
                             bool s_axis_TLAST, bool s_axis_TVALID, bool& s_axis_TREADY,
                             ap_uint<128>& m_axis_TDATA, uint16_t& m_axis_TKEEP, bool& m_axis_TLAST,
                             bool& m_axis_TVALID, bool m_axis_TREADY, ap_uint<256>& m_result_TDATA,
                             bool& m_result_TLAST, bool& m_result_TVALID, bool m_result_TREADY) {
#pragma HLS INTERFACE ap_none port = s_key_TDATA
#pragma HLS INTERFACE ap_none port = s_key_TVALID
#pragma HLS INTERFACE ap_none port = s_key_TREADY
#pragma HLS INTERFACE ap_none port = s_descriptor_TDATA
#pragma HLS INTERFACE ap_none port = s_descriptor_TVALID
#pragma HLS INTERFACE ap_none port = s_descriptor_TREADY
#pragma HLS INTERFACE ap_none port = s_axis_TDATA
#pragma HLS INTERFACE ap_none port = s_axis_TKEEP
#pragma HLS INTERFACE ap_none port = s_axis_TLAST
#pragma HLS INTERFACE ap_none port = s_axis_TVALID
#pragma HLS INTERFACE ap_none port = s_axis_TREADY
#pragma HLS INTERFACE ap_none port = m_axis_TDATA
#pragma HLS INTERFACE ap_none port = m_axis_TKEEP
#pragma HLS INTERFACE ap_none port = m_axis_TLAST
#pragma HLS INTERFACE ap_none port = m_axis_TVALID
#pragma HLS INTERFACE ap_none port = m_axis_TREADY
#pragma HLS INTERFACE ap_none port = m_result_TDATA
#pragma HLS INTERFACE ap_none port = m_result_TLAST
#pragma HLS INTERFACE ap_none port = m_result_TVALID
#pragma HLS INTERFACE ap_none port = m_result_TREADY
#pragma HLS INTERFACE ap_ctrl_none port = return
#pragma HLS PIPELINE II = 1
#pragma HLS inline recursive
    static packet::Control control;
    static packet::Data data;
#pragma HLS RESET variable = control
    packet::Pipeline::split_into_registers(control.pipeline, data.pipeline);
    packet::Scheduler::split_into_registers(control.scheduler);

    static packet::Slot keys[packet::table_slots];
#pragma HLS BIND_STORAGE variable = keys type = ram_s2p impl = bram
#pragma HLS AGGREGATE variable = keys compact = bit
#pragma HLS DEPENDENCE variable = keys type = intra dependent = false
    static ascon::Block job_keys[packet::queue_jobs];
#pragma HLS BIND_STORAGE variable = job_keys type = ram_s2p impl = bram
#pragma HLS AGGREGATE variable = job_keys compact = bit
#pragma HLS DEPENDENCE variable = job_keys type = intra dependent = false
    static packet::Label labels[packet::queue_jobs];
#pragma HLS BIND_STORAGE variable = labels type = ram_s2p impl = bram
#pragma HLS AGGREGATE variable = labels compact = bit
#pragma HLS DEPENDENCE variable = labels type = intra dependent = false
    static packet::Task tasks[packet::queue_jobs];
#pragma HLS BIND_STORAGE variable = tasks type = ram_s2p impl = bram
#pragma HLS AGGREGATE variable = tasks compact = bit
#pragma HLS DEPENDENCE variable = tasks type = intra dependent = false
    static packet::Delivery deliveries[packet::queue_jobs];
#pragma HLS BIND_STORAGE variable = deliveries type = ram_s2p impl = bram
#pragma HLS AGGREGATE variable = deliveries compact = bit
#pragma HLS DEPENDENCE variable = deliveries type = intra dependent = false
    static packet::Mark marks[packet::queue_jobs];
#pragma HLS BIND_STORAGE variable = marks type = ram_s2p impl = lutram
#pragma HLS AGGREGATE variable = marks compact = bit
    static ascon::Block inbox[packet::buffer_words];
#pragma HLS BIND_STORAGE variable = inbox type = ram_s2p impl = bram
#pragma HLS AGGREGATE variable = inbox compact = bit
#pragma HLS DEPENDENCE variable = inbox type = intra dependent = false
    static ascon::Block outbox[packet::buffer_words];
#pragma HLS BIND_STORAGE variable = outbox type = ram_s2p impl = bram
#pragma HLS AGGREGATE variable = outbox compact = bit
#pragma HLS DEPENDENCE variable = outbox type = intra dependent = false

    const packet::Engine now{control, data};

    const packet::Outputs out = packet::outputs(now);
    s_key_TREADY = out.key_ready;
    s_descriptor_TREADY = out.descriptor_ready;
    s_axis_TREADY = out.data_ready;
    m_axis_TDATA = from_words<128>(out.data.bytes.word);
    m_axis_TKEEP = out.data.keep;
    m_axis_TLAST = out.data.last;
    m_axis_TVALID = out.data.valid;
    m_result_TDATA = from_words<256>(out.result.record.word);
    m_result_TLAST = out.result.last;
    m_result_TVALID = out.result.valid;

    packet::Inputs in{};
    to_words(s_key_TDATA, in.key.record.word);
    in.key.valid = s_key_TVALID;
    to_words(s_descriptor_TDATA, in.descriptor.record.word);
    in.descriptor.valid = s_descriptor_TVALID;
    to_words(s_axis_TDATA, in.data.bytes.word);
    in.data.keep = s_axis_TKEEP;
    in.data.last = s_axis_TLAST;
    in.data.valid = s_axis_TVALID;
    in.data_ready = m_axis_TREADY;
    in.result_ready = m_result_TREADY;

    packet::Engine next = now;
    const packet::Accesses ram = packet::step(now, in, next);
    control = next.control;
    data = next.data;

    ascon::carry_out(ram.keys, keys, data.fetched.keys);
    ascon::carry_out(ram.job_keys, job_keys, data.fetched.job_keys);
    ascon::carry_out(ram.labels, labels, data.fetched.labels);
    ascon::carry_out(ram.tasks, tasks, data.fetched.tasks);
    ascon::carry_out(ram.deliveries, deliveries, data.fetched.deliveries);
    ascon::carry_out(ram.marks, marks, data.fetched.marks);
    ascon::carry_out(ram.inbox, inbox, data.fetched.inbox);
    ascon::carry_out(ram.outbox, outbox, data.fetched.outbox);
}
