// A stand-in for AMD's ap_int.h: just the unsigned integer that a stream port needs.
#pragma once

#include <stdint.h>

template <int Width>
struct ap_uint {
    static_assert(Width >= 1 && Width <= 128, "the stand-in for ap_uint holds 1 to 128 bits");
    __extension__ typedef unsigned __int128 Wide;

    // Up to 64 adjacent bits.
    template <typename Owner>
    struct Range {
        Owner& owner;
        int high;
        int low;

        uint64_t mask() const { return ~uint64_t{0} >> (63 - (high - low)); }
        uint64_t to_uint64() const { return static_cast<uint64_t>(Wide{owner.bits} >> low) & mask(); }
        Range& operator=(uint64_t value) {
            owner.bits = (Wide{owner.bits} & ~(Wide{mask()} << low)) | (Wide{value & mask()} << low);
            return *this;
        }
    };

    ap_uint() = default;
    ap_uint(uint64_t value) : bits(value) {}

    operator uint64_t() const { return to_uint64(); }
    uint64_t to_uint64() const { return static_cast<uint64_t>(bits); }
    Range<ap_uint> range(int high, int low) { return {*this, high, low}; }
    Range<const ap_uint> range(int high, int low) const { return {*this, high, low}; }

    // A bit-field, so that the debug information gives the port its exact width.
    Wide bits : Width;
};
