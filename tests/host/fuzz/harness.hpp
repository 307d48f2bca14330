// What the fuzzers need: choices drawn from the input, and the core that ASCON_FUZZ_MODEL names.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "transport/model.hpp"

using namespace ascon;
using Data = std::vector<uint8_t>;

inline void require(bool holds, const char* rule) {
    if (holds) return;
    std::fprintf(stderr, "broken rule: %s\n", rule);
    std::abort();
}

inline host::MutableBytes view(Data& data) { return {data.data(), data.size()}; }

class Choices {
public:
    Choices(const uint8_t* data, size_t size) : next_(data), end_(data + size) {}

    bool empty() const { return next_ == end_; }
    uint8_t byte() { return empty() ? 0 : *next_++; }

private:
    const uint8_t* next_;
    const uint8_t* end_;
};

inline host::Model new_model() {
    const char* const path = std::getenv("ASCON_FUZZ_MODEL");
    require(path != nullptr, "ASCON_FUZZ_MODEL names a model library");
    return host::Model(path);
}

// libFuzzer counts coverage only in libraries that are loaded before it starts.
// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one file.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    new_model();
    return 0;
}
