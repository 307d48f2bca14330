// The ports of the peripheral. ascon_config.hpp chooses them by macros, since no template can.
#pragma once

#include <ap_int.h>
#include <stdint.h>

#include "ascon_config.hpp"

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
    bool& irq);
// clang-format on
