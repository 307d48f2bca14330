// Generated from python/ascon_hls/spec/ethernet.py. Change that, and run `make spec`.
// clang-format off
#pragma once

#include <stdint.h>

namespace ascon {
namespace ethernet {

constexpr uint32_t magic = 174;
constexpr uint32_t version = 1;
constexpr uint32_t counter_slots = 16;

namespace at {
constexpr unsigned id = 0x00;
constexpr unsigned status = 0x04;
constexpr unsigned command = 0x08;
constexpr unsigned clear_type = 0x0c;
constexpr unsigned when_full = 0x10;
constexpr unsigned window = 0x14;
constexpr unsigned key = 0x40;
constexpr unsigned salt = 0x50;
constexpr unsigned sci = 0x60;
constexpr unsigned used = 0x68;
constexpr unsigned counters = 0x80;
}  // namespace at

// The fields, as masks.
constexpr uint32_t id_max_frame = 0xffff;
constexpr uint32_t id_port = 0x70000;
constexpr uint32_t id_receives = 0x80000;
constexpr uint32_t id_version = 0xf00000;
constexpr uint32_t id_magic = 0xff000000;
constexpr uint32_t status_keys = 0xf;
constexpr uint32_t status_staged = 0x10;
constexpr uint32_t status_spent = 0x20;
constexpr uint32_t status_incomplete = 0x100;
constexpr uint32_t status_same_key = 0x200;
constexpr uint32_t status_running = 0x80000000;
constexpr uint32_t command_association = 0x3;
constexpr uint32_t command_install = 0x10;
constexpr uint32_t command_erase = 0x20;
constexpr uint32_t clear_type_type = 0xffff;
constexpr uint32_t clear_type_enable = 0x10000;
constexpr uint32_t when_full_drop = 0x1;
constexpr uint32_t window_frames = 0x3fffffff;

enum class Fate : uint8_t {
    Passed = 0,
    Clear = 1,
    NoKey = 2,
    Spent = 3,
    UnknownChannel = 4,
    BadTag = 5,
    Replayed = 6,
    BadFrame = 8,
    Overflow = 9,
    TooLong = 10,
    Malformed = 11,
    Untagged = 12,
};

// Bit n: the direction counts fate n.
constexpr uint32_t transmitter_fates = 0x0f0f;
constexpr uint32_t receiver_fates = 0x1f77;

}  // namespace ethernet
}  // namespace ascon
