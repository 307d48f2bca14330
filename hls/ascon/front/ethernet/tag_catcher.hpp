// Finds a received frame's tag, which is its last 16 bytes before any padding, and stores it by job.
#pragma once

#include "../common/delay.hpp"
#include "../common/rotate.hpp"
#include "memories.hpp"

namespace ascon {
namespace ethernet {

struct TagCatcher {
    struct Frame {
        bool arrived;
        uint16_t job;
        uint8_t offset;  // Of its tag within a block.
    };

    struct Control {
        ByteEnables takes;
        Bytes<block_bytes> bank;  // Of the beat, for each byte that is taken.
        Delay<Frame, 2> frames;
    };

    struct Data {
        Bytes<block_bytes> latest;  // By position in the frame, modulo 16. On 8-bit ports, in order.
        Block turned;
        Block tag;
    };

    // `lanes` and `position` come a clock before their `beat`, and `frame` a clock after its last one.
    static void step(const Control& control, const Data& data, Lanes lanes, unsigned position,
                     const Beat& beat, const Frame& frame, Control& next_control, Data& next, Accesses& ram) {
        next_control.takes = 0;
        for (unsigned i = 0; i < block_bytes; ++i) {
            const bool in_beat = folded || position % block_bytes / beat_bytes == i / beat_bytes;
            if (in_beat && has_lane(lanes, i % beat_bytes)) next_control.takes |= 1u << i;
            next_control.bank.at[i] = 0;
            for (unsigned bank = 1; bank < banks; ++bank)
                if (has_lane(lanes, block_bytes * bank + i))
                    next_control.bank.at[i] = static_cast<uint8_t>(bank);

            const uint8_t arriving = beat.at[(block_bytes * (control.bank.at[i] % banks) + i) % beat_bytes];
            const bool shifts = folded && i + 1 < block_bytes;
            if (is_enabled(control.takes, i))
                next.latest.at[i] = shifts ? data.latest.at[(i + 1) % block_bytes] : arriving;
        }

        control.frames.shift(frame, next_control.frames);
        next.turned = rotate_down<4>(block_of(data.latest.at), folded ? 0 : frame.offset / 4);
        next.tag = rotate_down<1>(data.turned, folded ? 0 : control.frames.after[0].offset);
        ram.tags.write = {control.frames.out().arrived, control.frames.out().job, data.tag};
    }
};

}  // namespace ethernet
}  // namespace ascon
