// Runs buffer.cpp natively: one line of inputs and one of outputs per clock, in hexadecimal.
#include <cinttypes>
#include <cstdio>
#include <iostream>

#include "buffer.cpp"  // NOLINT(bugprone-suspicious-include): the top's types have no header.

int main() {
    bool push = false, pop = false, write = false;
    uint64_t address = 0, seed = 0;
    while (std::cin >> std::hex >> push >> pop >> write >> address >> seed) {
        ap_uint<256> wide = 0;
        for (int i = 0; i < 4; ++i) wide.range(64 * i + 63, 64 * i) = seed << i;
        ap_uint<128> head;
        uint8_t tag = 0;
        Status status{};
        uint16_t found = 0;
        buffer(push, wide, pop, Lookup{write, address, static_cast<uint16_t>(seed)}, head, &tag, status,
               found);
        std::printf("%016" PRIx64 "%016" PRIx64 " %02x %03" PRIx64 " %d %04x\n",
                    head.range(127, 64).to_uint64(), head.range(63, 0).to_uint64(), tag,
                    status.level.to_uint64(), status.empty ? 1 : 0, found);
    }
}
