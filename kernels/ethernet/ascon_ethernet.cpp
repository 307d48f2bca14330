// The two free-running tops of the Ethernet encryptor, each on its own clock. One call is one clock.
// wrapper.v joins them. The handshakes are in the source, on plain ports.
#include "ascon_ethernet.hpp"

#include "ascon/front/ethernet/core.hpp"

namespace ethernet = ascon::ethernet;

using ethernet::Direction;

namespace {

// Each direction and number has an array of its own.
template <Direction>
struct Storage {
    template <unsigned Number, unsigned Rows, typename T>
    static void buffer(const ascon::Access<T>& access, T& fetched) {
        static T buffer[Rows];
#pragma HLS BIND_STORAGE variable = buffer type = ram_s2p impl = bram
#pragma HLS AGGREGATE variable = buffer compact = bit
#pragma HLS DEPENDENCE variable = buffer type = intra dependent = false
        ascon::carry_out(access, buffer, fetched);
    }

    template <unsigned Number, unsigned Rows, typename T>
    static void queue(const ascon::Access<T>& access, T& fetched) {
        static T queue[Rows];
#pragma HLS BIND_STORAGE variable = queue type = ram_s2p impl = auto
#pragma HLS AGGREGATE variable = queue compact = bit
#pragma HLS DEPENDENCE variable = queue type = intra dependent = false
        ascon::carry_out(access, queue, fetched);
    }

    template <unsigned Number, unsigned Rows, typename T>
    static void table(const ascon::Access<T>& access, T& fetched) {
        static T table[Rows];
#pragma HLS BIND_STORAGE variable = table type = ram_s2p impl = lutram
#pragma HLS AGGREGATE variable = table compact = bit
        ascon::carry_out(access, table, fetched);
    }
};

template <Direction D>
ethernet::Outputs clock(const ethernet::Inputs& in) {
    static ethernet::Control control;
    static ethernet::Data data;
#pragma HLS RESET variable = control
#pragma HLS ARRAY_PARTITION variable = control complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data complete dim = 0
    const ethernet::Core now{control, data};
    ethernet::Core next = now;
    const ethernet::Accesses ram = ethernet::step(D, now, in, next);
    control = next.control;
    data = next.data;
    Storage<D> storage;
    ethernet::carry_out(D, ram, data.fetched, storage);
    return ethernet::outputs(now);
}

ethernet::Beat to_bytes(const EthernetData& port) {
    ethernet::Beat beat{};
    for (unsigned i = 0; i < ethernet::beat_bytes; ++i) beat.at[i] = port.range(8 * i + 7, 8 * i).to_uint64();
    return beat;
}

EthernetData to_port(const ethernet::Beat& beat) {
    EthernetData port = 0;
    for (unsigned i = 0; i < ethernet::beat_bytes; ++i) port.range(8 * i + 7, 8 * i) = beat.at[i];
    return port;
}

}  // namespace

extern "C" void ascon_ethernet_tx(EthernetData s_plain_TDATA, EthernetKeep s_plain_TKEEP, bool s_plain_TLAST,
                                  bool s_plain_TUSER, bool s_plain_TVALID, bool& s_plain_TREADY,
                                  EthernetData& m_line_TDATA, EthernetKeep& m_line_TKEEP, bool& m_line_TLAST,
                                  bool& m_line_TVALID, bool m_line_TREADY, bool s_apb_PSEL,
                                  bool s_apb_PENABLE, bool s_apb_PWRITE, uint8_t s_apb_PADDR,
                                  uint32_t s_apb_PWDATA, uint32_t& s_apb_PRDATA, bool& s_apb_PREADY) {
#pragma HLS INTERFACE ap_none port = s_plain_TDATA
#pragma HLS INTERFACE ap_none port = s_plain_TKEEP
#pragma HLS INTERFACE ap_none port = s_plain_TLAST
#pragma HLS INTERFACE ap_none port = s_plain_TUSER
#pragma HLS INTERFACE ap_none port = s_plain_TVALID
#pragma HLS INTERFACE ap_none port = s_plain_TREADY
#pragma HLS INTERFACE ap_none port = m_line_TDATA
#pragma HLS INTERFACE ap_none port = m_line_TKEEP
#pragma HLS INTERFACE ap_none port = m_line_TLAST
#pragma HLS INTERFACE ap_none port = m_line_TVALID
#pragma HLS INTERFACE ap_none port = m_line_TREADY
#pragma HLS INTERFACE ap_none port = s_apb_PSEL
#pragma HLS INTERFACE ap_none port = s_apb_PENABLE
#pragma HLS INTERFACE ap_none port = s_apb_PWRITE
#pragma HLS INTERFACE ap_none port = s_apb_PADDR
#pragma HLS INTERFACE ap_none port = s_apb_PWDATA
#pragma HLS INTERFACE ap_none port = s_apb_PRDATA
#pragma HLS INTERFACE ap_none port = s_apb_PREADY
#pragma HLS INTERFACE ap_ctrl_none port = return
#pragma HLS PIPELINE II = 1
#pragma HLS inline recursive
    const ethernet::Outputs out = clock<Direction::Transmit>(
        {{s_plain_TVALID, s_plain_TLAST, s_plain_TUSER, s_plain_TKEEP.to_uint64(), to_bytes(s_plain_TDATA)},
         m_line_TREADY,
         {s_apb_PSEL && s_apb_PENABLE, s_apb_PWRITE, s_apb_PADDR, s_apb_PWDATA}});
    s_plain_TREADY = out.input_ready;
    m_line_TDATA = to_port(out.beat.bytes);
    m_line_TKEEP = out.beat.keep;
    m_line_TLAST = out.beat.last;
    m_line_TVALID = out.output_valid;
    s_apb_PRDATA = out.answer;
    s_apb_PREADY = out.answered;
}

extern "C" void ascon_ethernet_rx(EthernetData s_line_TDATA, EthernetKeep s_line_TKEEP, bool s_line_TLAST,
                                  bool s_line_TUSER, bool s_line_TVALID, EthernetData& m_plain_TDATA,
                                  EthernetKeep& m_plain_TKEEP, bool& m_plain_TLAST, bool& m_plain_TVALID,
                                  bool m_plain_TREADY, bool s_apb_PSEL, bool s_apb_PENABLE, bool s_apb_PWRITE,
                                  uint8_t s_apb_PADDR, uint32_t s_apb_PWDATA, uint32_t& s_apb_PRDATA,
                                  bool& s_apb_PREADY) {
#pragma HLS INTERFACE ap_none port = s_line_TDATA
#pragma HLS INTERFACE ap_none port = s_line_TKEEP
#pragma HLS INTERFACE ap_none port = s_line_TLAST
#pragma HLS INTERFACE ap_none port = s_line_TUSER
#pragma HLS INTERFACE ap_none port = s_line_TVALID
#pragma HLS INTERFACE ap_none port = m_plain_TDATA
#pragma HLS INTERFACE ap_none port = m_plain_TKEEP
#pragma HLS INTERFACE ap_none port = m_plain_TLAST
#pragma HLS INTERFACE ap_none port = m_plain_TVALID
#pragma HLS INTERFACE ap_none port = m_plain_TREADY
#pragma HLS INTERFACE ap_none port = s_apb_PSEL
#pragma HLS INTERFACE ap_none port = s_apb_PENABLE
#pragma HLS INTERFACE ap_none port = s_apb_PWRITE
#pragma HLS INTERFACE ap_none port = s_apb_PADDR
#pragma HLS INTERFACE ap_none port = s_apb_PWDATA
#pragma HLS INTERFACE ap_none port = s_apb_PRDATA
#pragma HLS INTERFACE ap_none port = s_apb_PREADY
#pragma HLS INTERFACE ap_ctrl_none port = return
#pragma HLS PIPELINE II = 1
#pragma HLS inline recursive
    const ethernet::Outputs out = clock<Direction::Receive>(
        {{s_line_TVALID, s_line_TLAST, s_line_TUSER, s_line_TKEEP.to_uint64(), to_bytes(s_line_TDATA)},
         m_plain_TREADY,
         {s_apb_PSEL && s_apb_PENABLE, s_apb_PWRITE, s_apb_PADDR, s_apb_PWDATA}});
    m_plain_TDATA = to_port(out.beat.bytes);
    m_plain_TKEEP = out.beat.keep;
    m_plain_TLAST = out.beat.last;
    m_plain_TVALID = out.output_valid;
    s_apb_PRDATA = out.answer;
    s_apb_PREADY = out.answered;
}
