// Views of memory that someone else owns, and the two things that secrets need.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascon::codec {

struct Bytes {
    const uint8_t* data = nullptr;
    size_t size = 0;
};

struct MutableBytes {
    uint8_t* data = nullptr;
    size_t size = 0;

    operator Bytes() const { return {data, size}; }
};

// Zeroes memory in a way that the compiler cannot leave out.
void wipe(MutableBytes bytes) noexcept;

// Fills memory from the operating system's generator, or throws std::system_error.
void fill_random(MutableBytes bytes);

}  // namespace ascon::codec
