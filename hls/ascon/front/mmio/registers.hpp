// What an access to the register window means, whichever bus it came over. docs/cores/mmio.md is the manual.
#pragma once

#include "../../mode/word/job.hpp"
#include "../../spec/mmio.hpp"
#include "randomness.hpp"

namespace ascon {
namespace mmio {

// It has to stay as it is until it is answered.
struct Access {
    bool valid;
    bool write;
    uint8_t address;
    uint32_t data;
    uint8_t strobes;
};

struct Answer {
    bool valid;
    bool refused;
    uint32_t data;
};

constexpr uint32_t lowest_bit(uint32_t mask) { return mask & ~(mask - 1); }
constexpr uint32_t to_field(uint32_t mask, uint32_t value) { return value * lowest_bit(mask); }
constexpr uint32_t from_field(uint32_t mask, uint32_t word) { return (word & mask) / lowest_bit(mask); }

constexpr uint32_t identity = to_field(id_algorithms, config::algorithms) |
                              to_field(id_datapath, config::datapath) | to_field(id_masked, masked ? 1 : 0) |
                              to_field(id_guards, config::guards ? 1 : 0) | to_field(id_version, version) |
                              to_field(id_magic, magic);

// A width converter sends the unused half of a wide write like this. It changes nothing.
inline bool writes_no_byte(const Access& a) { return a.write && a.strobes == 0; }

inline bool is_mapped(const Access& a) {
    constexpr uint32_t lacking = has_generator ? 0 : uint32_t{1} << at::seed / 4;
    const bool exists = ((a.write ? writable & ~lacking : readable) >> a.address / 4 & 1) != 0;
    return exists && a.address % 4 == 0 && (!a.write || a.strobes == whole_word);
}

// The tests below are for mapped accesses. Those differ in few bits, so they are not made on whole addresses.
inline bool is_at(const Access& a, uint8_t offset) { return a.address / 4 == offset / 4; }

// A register for data shares 32 bytes of the window with its form for the last bytes.
inline bool is_near(const Access& a, uint8_t offset) { return a.address / 32 == offset / 32; }
inline bool has_bit(const Access& a, uint8_t bit) { return (a.address & bit) != 0; }

// A read of the register at `offset`, which is `first` or one of the two after it.
inline bool reads(const Access& a, uint8_t first, uint8_t offset) {
    const bool at_offset = offset == first ? !has_bit(a, 4 | 8) : has_bit(a, offset - first);
    return !a.write && is_near(a, first) && at_offset;
}

inline bool is_seed(const Access& a) { return has_generator && is_at(a, at::seed); }
inline bool reads_output(const Access& a) { return reads(a, at::message, at::output); }
inline bool is_for_job(const Access& a) { return a.address / at::key != 0 && !reads_output(a); }

inline words::Request request_of(const Access& a) {
    words::Request r{};
    r.key = is_at(a, at::key);
    r.start = is_at(a, at::start);
    r.nonce = is_at(a, at::nonce);
    r.length = is_at(a, at::customization);
    r.associated = is_near(a, at::associated) && !is_seed(a);
    r.message = is_near(a, at::message) && a.write;
    r.peek = reads(a, at::message, at::peek);
    r.write_tag = is_near(a, at::tag) && a.write;
    r.read_tag = reads(a, at::tag, at::tag);
    r.digest = reads(a, at::tag, at::digest);
    r.verdict = reads(a, at::tag, at::verdict);
    r.data = a.data;
    r.bytes = a.address / 4 % 4;
    r.last = !is_near(a, at::key) && has_bit(a, at::message_last - at::message);
    return r;
}

inline words::Opening opening_of(const Access& a) {
    return {static_cast<uint8_t>(from_field(start_variant, a.data)), (a.data & start_decrypt) != 0,
            (a.data & start_forget_key) == 0};
}

// Whether a write sets a reserved bit, or asks for what was not built.
inline bool has_bad_value(const Access& a) {
    if (!a.write) return false;
    if (is_at(a, at::control)) return (a.data & ~(control_stop | control_wipe)) != 0;
    if (is_at(a, at::interrupts)) return (a.data & ~(interrupts_ready | interrupts_error)) != 0;
    if (!is_at(a, at::start)) return false;
    const unsigned code = from_field(start_variant, a.data);
    return (a.data & ~(start_variant | start_decrypt | start_forget_key)) != 0 || !is_selected(code) ||
           ((a.data & start_decrypt) != 0 && !is_aead(selected_variant(code)));
}

}  // namespace mmio
}  // namespace ascon
