// The two kernels that move beats between memory and the core in the XRT flow.
#pragma once

#include <ap_axi_sdata.h>
#include <ap_int.h>
#include <hls_stream.h>
#include <stdint.h>

#include "mover_report.hpp"

using AxisBeat = ap_axiu<128, 0, 0, 0>;
using MemoryWord = ap_uint<128>;

// Sends `bytes` bytes as one packet: TLAST and a partial TKEEP go with the final beat.
// `memory` holds whole words. Zero bytes send nothing.
extern "C" void ascon_mm2s(const MemoryWord* memory, uint32_t bytes, hls::stream<AxisBeat>& m_axis);

// Stores beats until one has TLAST, `capacity` bytes hold no further beat, or none has come for
// `idle_limit` clocks (0 waits for ever). It then writes a mover::Report. Other beats stay in the stream.
extern "C" void ascon_s2mm(MemoryWord* memory, MemoryWord* report, uint32_t capacity, uint32_t idle_limit,
                           hls::stream<AxisBeat>& s_axis);
