// Generated from python/ascon_hls/spec/mmio.py. Change that, and run `make spec`.
// clang-format off
#pragma once

#include <stdint.h>

namespace ascon {
namespace mmio {

constexpr uint32_t magic = 165;
constexpr uint32_t version = 1;
constexpr uint32_t max_customization = 256;
constexpr unsigned address_bits = 7;

namespace at {
constexpr uint8_t id = 0x00;
constexpr uint8_t status = 0x04;
constexpr uint8_t control = 0x08;
constexpr uint8_t interrupts = 0x0c;
constexpr uint8_t key = 0x10;
constexpr uint8_t start = 0x14;
constexpr uint8_t nonce = 0x18;
constexpr uint8_t customization = 0x1c;
constexpr uint8_t associated = 0x20;
constexpr uint8_t seed = 0x24;
constexpr uint8_t associated_last = 0x30;
constexpr uint8_t message = 0x40;
constexpr uint8_t output = 0x44;
constexpr uint8_t peek = 0x48;
constexpr uint8_t message_last = 0x50;
constexpr uint8_t tag = 0x60;
constexpr uint8_t digest = 0x64;
constexpr uint8_t verdict = 0x68;
constexpr uint8_t tag_last = 0x70;
}  // namespace at

// The fields, as masks.
constexpr uint32_t id_algorithms = 0xffff;
constexpr uint32_t id_datapath = 0x30000;
constexpr uint32_t id_masked = 0x40000;
constexpr uint32_t id_guards = 0x80000;
constexpr uint32_t id_version = 0xf00000;
constexpr uint32_t id_magic = 0xff000000;
constexpr uint32_t status_ready = 0x1;
constexpr uint32_t status_active = 0x2;
constexpr uint32_t status_key_loaded = 0x4;
constexpr uint32_t status_output_waiting = 0x8;
constexpr uint32_t status_needs_seed = 0x10;
constexpr uint32_t status_fresh_stuck = 0x20;
constexpr uint32_t status_bad_access = 0x100;
constexpr uint32_t status_bad_order = 0x200;
constexpr uint32_t status_bad_value = 0x400;
constexpr uint32_t status_no_key = 0x800;
constexpr uint32_t status_lost_output = 0x1000;
constexpr uint32_t status_errors = 0x1f00;
constexpr uint32_t control_stop = 0x1;
constexpr uint32_t control_wipe = 0x2;
constexpr uint32_t interrupts_ready = 0x1;
constexpr uint32_t interrupts_error = 0x2;
constexpr uint32_t start_variant = 0xf;
constexpr uint32_t start_decrypt = 0x10;
constexpr uint32_t start_forget_key = 0x20;

// Bit n: the word at offset 4n is readable.
constexpr uint32_t readable = 0x0706000b;

// Bit n: the word at offset 4n is writable.
constexpr uint32_t writable = 0xf1f1f3fc;

}  // namespace mmio
}  // namespace ascon
