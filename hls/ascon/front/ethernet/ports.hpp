// The ports of one direction: frames in, frames out, and APB for the registers. Every output is a register.
#pragma once

#include "memories.hpp"

namespace ascon {
namespace ethernet {

struct InputBeat {
    bool valid;
    bool last;
    bool bad;  // TUSER, which counts with the last beat.
    Lanes keep;
    Beat bytes;
};

struct Request {
    bool valid;  // PSEL and PENABLE
    bool write;
    uint8_t address;
    uint32_t data;
};

struct Inputs {
    InputBeat beat;
    bool output_ready;
    Request request;
};

struct Outputs {
    bool input_ready;
    bool output_valid;
    OutputBeat beat;
    bool answered;
    uint32_t answer;
};

// What the registers tell the other parts.
struct Settings {
    uint16_t clear_type;
    bool passes_clear;
    bool drops_when_full;
    uint32_t window;
};

// A key on its way in. One that is not `present` is all zero, and erases the key that was there.
struct KeyChange {
    bool soon;  // From three clocks before `now`.
    bool now;
    bool present;
    uint8_t association;
    Association secrets;
    uint64_t used;  // The highest packet number that is not to be used again.
};

// A frame to be counted.
struct Event {
    bool happens;
    Fate fate;
};

}  // namespace ethernet
}  // namespace ascon
