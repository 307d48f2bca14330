// What a next-state function asks of a RAM in one clock. The array itself lies in the top.
#pragma once

#include "../../build.hpp"

namespace ascon {

constexpr unsigned power_of_two_from(unsigned least) { return covering(least - 1) + 1; }

template <typename T>
struct Write {
    bool enable;
    uint16_t at;
    T value;
};

struct Read {
    bool enable;
    uint16_t at;
};

template <typename T>
struct Access {
    Read read;
    Write<T> write;
};

template <typename T>
using Itself = T;

template <typename T, unsigned Rows>
void carry_out(const Access<T>& access, T (&ram)[Rows], T& fetched) {
    if (access.read.enable) fetched = ram[access.read.at % Rows];
    if (access.write.enable) ram[access.write.at % Rows] = access.write.value;
}

}  // namespace ascon
