// Wide comparisons, with one LUT for each group of bits and a carry chain to join the groups.
#pragma once

#include <stdint.h>

namespace ascon {
namespace ethernet {

// `Group` bits of `word` depend on six signals.
template <unsigned Group, unsigned Bits = 64>
bool is_zero(uint64_t word) {
    constexpr unsigned groups = (Bits + Group - 1) / Group;
    uint32_t zero_groups = 0;
    for (unsigned g = 0; g < groups; ++g)
        zero_groups |= uint32_t{(word >> Group * g) % (1u << Group) == 0} << g;
    return (zero_groups + 1) >> groups != 0;
}

template <unsigned Bits = 64>
bool are_equal(uint64_t a, uint64_t b) {
    return is_zero<3, Bits>(a ^ b);
}

// Whether `sum`, which is `a` plus `b`, has wrapped.
inline bool carries(uint64_t a, uint64_t b, uint64_t sum) { return ((a & b) | ((a | b) & ~sum)) >> 63 != 0; }

}  // namespace ethernet
}  // namespace ascon
