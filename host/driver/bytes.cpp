#include "ascon/host/bytes.hpp"

#include <sys/random.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace ascon::host {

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

detail::Secret::Secret(ByteView bytes) : size_(bytes.size) {
    std::copy_n(bytes.data, std::min(size_, bytes_.size()), bytes_.begin());
}

Bytes Bytes::copy() const {
    if (size == 0) return {};
    if (owner_) return *this;
    auto* const memory = new uint8_t[size];
    std::copy_n(data, size, memory);
    Bytes result(memory, size);
    result.owner_.reset(memory, [count = size](uint8_t* bytes) {
        wipe({bytes, count});
        delete[] bytes;
    });
    return result;
}

}  // namespace ascon::host
