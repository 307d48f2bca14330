// The movers of the packet engine's three streams of records. They work as those of movers.hpp do.
// `bytes` and `capacity` are whole records, and the report takes up one.
#pragma once

#include "movers.hpp"

using RecordBeat = ap_axiu<256, 0, 0, 0>;
using RecordWord = ap_uint<256>;

extern "C" void ascon_keys(const RecordWord* memory, uint32_t bytes, hls::stream<RecordBeat>& m_axis);
extern "C" void ascon_descriptors(const RecordWord* memory, uint32_t bytes, hls::stream<RecordBeat>& m_axis);
extern "C" void ascon_results(RecordWord* memory, RecordWord* report, uint32_t capacity, uint32_t idle_limit,
                              hls::stream<RecordBeat>& s_axis);
