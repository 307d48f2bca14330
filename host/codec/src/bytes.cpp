#include "ascon/codec/bytes.hpp"

#include <sys/random.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace ascon::codec {

void wipe(MutableBytes bytes) noexcept {
    if (bytes.size == 0) return;
    std::memset(bytes.data, 0, bytes.size);
    asm volatile("" : : "r"(bytes.data) : "memory");
}

void fill_random(MutableBytes bytes) {
    constexpr size_t max_call_bytes = 256;
    for (size_t at = 0; at < bytes.size; at += max_call_bytes) {
        if (getentropy(bytes.data + at, std::min(max_call_bytes, bytes.size - at)) != 0) {
            throw std::system_error(errno, std::generic_category(), "the system's random generator failed");
        }
    }
}

}  // namespace ascon::codec
