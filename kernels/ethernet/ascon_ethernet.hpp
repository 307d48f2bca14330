// The two tops of the Ethernet encryptor. docs/cores/ethernet.md describes their ports.
#pragma once

#include <ap_int.h>
#include <stdint.h>

#include "ascon_config.hpp"

using EthernetData = ap_uint<ascon::config::port_bits>;
using EthernetKeep = ap_uint<ascon::config::port_bits / 8>;

extern "C" void ascon_ethernet_tx(EthernetData s_plain_TDATA, EthernetKeep s_plain_TKEEP, bool s_plain_TLAST,
                                  bool s_plain_TUSER, bool s_plain_TVALID, bool& s_plain_TREADY,
                                  EthernetData& m_line_TDATA, EthernetKeep& m_line_TKEEP, bool& m_line_TLAST,
                                  bool& m_line_TVALID, bool m_line_TREADY, bool s_apb_PSEL,
                                  bool s_apb_PENABLE, bool s_apb_PWRITE, uint8_t s_apb_PADDR,
                                  uint32_t s_apb_PWDATA, uint32_t& s_apb_PRDATA, bool& s_apb_PREADY);

extern "C" void ascon_ethernet_rx(EthernetData s_line_TDATA, EthernetKeep s_line_TKEEP, bool s_line_TLAST,
                                  bool s_line_TUSER, bool s_line_TVALID, EthernetData& m_plain_TDATA,
                                  EthernetKeep& m_plain_TKEEP, bool& m_plain_TLAST, bool& m_plain_TVALID,
                                  bool m_plain_TREADY, bool s_apb_PSEL, bool s_apb_PENABLE, bool s_apb_PWRITE,
                                  uint8_t s_apb_PADDR, uint32_t s_apb_PWDATA, uint32_t& s_apb_PRDATA,
                                  bool& s_apb_PREADY);
