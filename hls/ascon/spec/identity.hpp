// Generated from python/ascon_hls/spec/identity.py. Change that, and run `make spec`.
// clang-format off
#pragma once

#include <stdint.h>

namespace ascon {
namespace wire {

enum class FrontEnd : uint8_t { Frames, Packet, Mmio, Cvxif, Ethernet };
enum class DatapathKind : uint8_t { Implied, Alu, Serial };

// The build's parameters, which every status beat repeats. Decoding and encoding lose no bit of them.
struct Identity {
    uint16_t algorithms{};
    uint8_t unroll{};
    uint8_t partition{};
    uint8_t interleave{};
    uint8_t masking{};
    uint8_t order{};
    bool leveled{};
    bool guards{};
    bool gadget{};
    FrontEnd front_end{};
    DatapathKind datapath{};
    uint16_t unknown_flags{};  // Bit n is flag n, if that is set and is none of the above.
};

constexpr uint16_t known_flags = 0x0007;

// The identity's bits in the two halves of a status beat.
constexpr uint64_t identity_low(const Identity& id) {
    return static_cast<uint64_t>(id.algorithms) << 48;
}

constexpr uint64_t identity_high(const Identity& id) {
    const uint64_t unknown = id.unknown_flags & ~known_flags;
    return static_cast<uint64_t>(id.unroll) << 0 |
           static_cast<uint64_t>(id.partition) << 8 |
           static_cast<uint64_t>(id.interleave) << 16 |
           static_cast<uint64_t>(id.masking) << 24 |
           static_cast<uint64_t>(id.order) << 32 |
           static_cast<uint64_t>(id.leveled) << 40 |
           static_cast<uint64_t>(id.guards) << 41 |
           static_cast<uint64_t>(id.gadget) << 42 |
           static_cast<uint64_t>(id.front_end) << 48 |
           static_cast<uint64_t>(id.datapath) << 52 |
           (unknown & 0xff) << 40 | (unknown >> 8) << 56;
}

constexpr Identity decode_identity(uint64_t low, uint64_t high) {
    return {
        static_cast<uint16_t>(low >> 48 & 0xffff),
        static_cast<uint8_t>(high >> 0 & 0xff),
        static_cast<uint8_t>(high >> 8 & 0xff),
        static_cast<uint8_t>(high >> 16 & 0xff),
        static_cast<uint8_t>(high >> 24 & 0xff),
        static_cast<uint8_t>(high >> 32 & 0xff),
        static_cast<bool>(high >> 40 & 0x1),
        static_cast<bool>(high >> 41 & 0x1),
        static_cast<bool>(high >> 42 & 0x1),
        static_cast<FrontEnd>(high >> 48 & 0xf),
        static_cast<DatapathKind>(high >> 52 & 0xf),
        static_cast<uint16_t>(((high >> 40 & 0xff) | (high >> 56 & 0xff) << 8) & ~known_flags)};
}

// Calls visit(name, number) for each parameter.
template <typename Visit>
void for_each_field(const Identity& id, Visit visit) {
    visit("algorithms", static_cast<unsigned>(id.algorithms));
    visit("unroll", static_cast<unsigned>(id.unroll));
    visit("partition", static_cast<unsigned>(id.partition));
    visit("interleave", static_cast<unsigned>(id.interleave));
    visit("masking", static_cast<unsigned>(id.masking));
    visit("order", static_cast<unsigned>(id.order));
    visit("leveled", static_cast<unsigned>(id.leveled));
    visit("guards", static_cast<unsigned>(id.guards));
    visit("gadget", static_cast<unsigned>(id.gadget));
    visit("front", static_cast<unsigned>(id.front_end));
    visit("datapath", static_cast<unsigned>(id.datapath));
}

}  // namespace wire
}  // namespace ascon
