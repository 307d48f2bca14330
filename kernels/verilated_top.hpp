// Lets a plain-port top's function clock Verilog in place of the kernel. targets/amd/bench.py writes that
// function.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <fstream>

#include "Vcore.h"
#include "ap_int.h"

namespace verilated_top {

inline void clock(Vcore& core) {
    core.ap_clk = 1;
    core.eval();
    core.ap_clk = 0;
    core.eval();
}

// Just out of reset, as the kernel's statics are at its first call.
inline Vcore& core() {
    static Vcore* const only = [] {
        unsigned seed = 1;  // For Verilog that starts with random contents.
        std::ifstream("seed.txt") >> seed;
        srandom(seed);
        auto* const made = new Vcore;
        made->ap_rst_n = 0;
        made->eval();
        for (int i = 0; i < 16; ++i) clock(*made);
        made->ap_rst_n = 1;
        return made;
    }();
    return *only;
}

template <typename Value, typename Wire>
void put(const Value& value, Wire& wire) {
    wire = static_cast<uint64_t>(value);
}

template <typename Wire, typename Value>
void get(const Wire& wire, Value& value) {
    value = static_cast<uint64_t>(wire);
}

// Verilator keeps a port of more than 64 bits in words of 32.
template <int Bits, size_t Words>
void put(const ap_uint<Bits>& value, VlWide<Words>& wire) {
    for (int low = 0; low < Bits; low += 32)
        wire[low / 32] = value.range(low + 32 < Bits ? low + 31 : Bits - 1, low).to_uint64();
}

template <size_t Words, int Bits>
void get(const VlWide<Words>& wire, ap_uint<Bits>& value) {
    for (int low = 0; low < Bits; low += 32)
        value.range(low + 32 < Bits ? low + 31 : Bits - 1, low) = wire[low / 32];
}

}  // namespace verilated_top
