// The free-running top of the peripheral, on APB or AXI4-Lite. One call is one clock.
#include "ascon_mmio.hpp"

#include "ascon/front/mmio/apb.hpp"
#include "ascon/front/mmio/axi_lite.hpp"
#include "ascon/front/mmio/peripheral.hpp"

namespace mmio = ascon::mmio;

static_assert(mmio::address_bits == 7, "the address ports must be as wide as the register map");

// clang-format off
extern "C" void ascon_mmio(
#ifdef ASCON_AXI_LITE
    ap_uint<7> s_axi_AWADDR, bool s_axi_AWVALID, bool& s_axi_AWREADY,
    uint32_t s_axi_WDATA, ap_uint<4> s_axi_WSTRB, bool s_axi_WVALID, bool& s_axi_WREADY,
    ap_uint<2>& s_axi_BRESP, bool& s_axi_BVALID, bool s_axi_BREADY,
    ap_uint<7> s_axi_ARADDR, bool s_axi_ARVALID, bool& s_axi_ARREADY,
    uint32_t& s_axi_RDATA, ap_uint<2>& s_axi_RRESP, bool& s_axi_RVALID, bool s_axi_RREADY,
#else
    bool s_apb_PSEL, bool s_apb_PENABLE, bool s_apb_PWRITE, ap_uint<7> s_apb_PADDR,
    uint32_t s_apb_PWDATA, ap_uint<4> s_apb_PSTRB,
    uint32_t& s_apb_PRDATA, bool& s_apb_PREADY, bool& s_apb_PSLVERR,
#endif
#ifdef ASCON_FRESH_PORT
    ap_uint<4> fresh,
#endif
    bool& irq) {
// clang-format on
#ifdef ASCON_AXI_LITE
#pragma HLS INTERFACE ap_none port = s_axi_AWADDR
#pragma HLS INTERFACE ap_none port = s_axi_AWVALID
#pragma HLS INTERFACE ap_none port = s_axi_AWREADY
#pragma HLS INTERFACE ap_none port = s_axi_WDATA
#pragma HLS INTERFACE ap_none port = s_axi_WSTRB
#pragma HLS INTERFACE ap_none port = s_axi_WVALID
#pragma HLS INTERFACE ap_none port = s_axi_WREADY
#pragma HLS INTERFACE ap_none port = s_axi_BRESP
#pragma HLS INTERFACE ap_none port = s_axi_BVALID
#pragma HLS INTERFACE ap_none port = s_axi_BREADY
#pragma HLS INTERFACE ap_none port = s_axi_ARADDR
#pragma HLS INTERFACE ap_none port = s_axi_ARVALID
#pragma HLS INTERFACE ap_none port = s_axi_ARREADY
#pragma HLS INTERFACE ap_none port = s_axi_RDATA
#pragma HLS INTERFACE ap_none port = s_axi_RRESP
#pragma HLS INTERFACE ap_none port = s_axi_RVALID
#pragma HLS INTERFACE ap_none port = s_axi_RREADY
#else
#pragma HLS INTERFACE ap_none port = s_apb_PSEL
#pragma HLS INTERFACE ap_none port = s_apb_PENABLE
#pragma HLS INTERFACE ap_none port = s_apb_PWRITE
#pragma HLS INTERFACE ap_none port = s_apb_PADDR
#pragma HLS INTERFACE ap_none port = s_apb_PWDATA
#pragma HLS INTERFACE ap_none port = s_apb_PSTRB
#pragma HLS INTERFACE ap_none port = s_apb_PRDATA
#pragma HLS INTERFACE ap_none port = s_apb_PREADY
#pragma HLS INTERFACE ap_none port = s_apb_PSLVERR
#endif
#ifdef ASCON_FRESH_PORT
#pragma HLS INTERFACE ap_none port = fresh
#endif
#pragma HLS INTERFACE ap_none port = irq
#pragma HLS INTERFACE ap_ctrl_none port = return
#pragma HLS PIPELINE II = 1
#pragma HLS LATENCY max = 0
#pragma HLS inline recursive
    static mmio::Control control;
    static mmio::Data data;
#pragma HLS RESET variable = control
    ascon::WordDatapath::split_into_registers(data);

    const mmio::Answer answer = mmio::answer(control, data);
    irq = mmio::interrupt(control);

#ifdef ASCON_AXI_LITE
    static mmio::AxiLite bus;
#pragma HLS RESET variable = bus
    const mmio::AxiResponse response = mmio::response_of(bus, answer);
    s_axi_AWREADY = response.write_ready;
    s_axi_WREADY = response.write_ready;
    s_axi_BRESP = response.code;
    s_axi_BVALID = response.write_response_valid;
    s_axi_ARREADY = response.read_address_ready;
    s_axi_RDATA = response.read_data;
    s_axi_RRESP = response.code;
    s_axi_RVALID = response.read_response_valid;

    mmio::AxiRequest request{};
    request.write_address = s_axi_AWADDR.to_uint64();
    request.write_address_valid = s_axi_AWVALID;
    request.write_data = s_axi_WDATA;
    request.write_strobes = s_axi_WSTRB.to_uint64();
    request.write_data_valid = s_axi_WVALID;
    request.write_response_ready = s_axi_BREADY;
    request.read_address = s_axi_ARADDR.to_uint64();
    request.read_address_valid = s_axi_ARVALID;
    request.read_response_ready = s_axi_RREADY;
    const mmio::Access access = mmio::access_of(bus, request);
    bus = mmio::next_state(bus, request, answer);
#else
    s_apb_PREADY = answer.valid;
    s_apb_PSLVERR = answer.refused;
    s_apb_PRDATA = answer.data;

    static mmio::Apb bus;
#pragma HLS RESET variable = bus
    mmio::ApbRequest request{};
    request.select = s_apb_PSEL;
    request.enable = s_apb_PENABLE;
    request.write = s_apb_PWRITE;
    request.address = s_apb_PADDR.to_uint64();
    request.data = s_apb_PWDATA;
    request.strobes = s_apb_PSTRB.to_uint64();
    const mmio::Access access = mmio::access_of(bus, request);
    bus = mmio::next_state(bus, request);
#endif

#ifdef ASCON_FRESH_PORT
    const uint8_t fresh_bits = fresh.to_uint64();
#else
    static_assert(!mmio::has_fresh_port, "masking=ti needs ASCON_FRESH_PORT");
    const uint8_t fresh_bits = 0;
#endif
    mmio::Control next_control = control;
    mmio::Data next_data = data;
    mmio::step(control, data, access, fresh_bits, next_control, next_data);
    control = next_control;
    data = next_data;
}
