// One bit per clock: one S-box, and 384 clocks for a round. serial_lane.hpp says how the bits move.
#pragma once

#include "serial_lane.hpp"

namespace ascon {

struct WordSerial {
    static constexpr bool keeps_output = false;

    struct Control {
        uint16_t position;
    };

    struct Data {
        serial::Lane lane;
        serial::KeyRing key;
        bool mismatch;
    };

    static void split_into_registers(const Data& data) {
#pragma HLS ARRAY_PARTITION variable = data.lane.state.x complete dim = 0
        static_cast<void>(data);
    }

    static uint32_t output(const Data& data) { return data.lane.window; }
    static bool tag_is_right(const Data& data) { return !data.mismatch; }

    static bool step(const Control& control, const Data& data, const WordCommand& command, bool offered,
                     uint8_t /*fresh*/, Control& next_control, Data& next) {
        using namespace serial;
        const Tick t = tick_at(control.position, command);
        next_control.position = offered ? position_after(control.position, t) : 0;
        if (!offered) return false;

        const State substituted = substitute(add_constant(data.lane.state, constant_bit(command, t)));
        const Exchanged exchanged =
            exchange(command, operands_at(command, t), leaving(data.lane, t), key_bit(data.key, t));
        const bool entering = bit_of(exchanged.word, 0) != diffusion_term(data.lane, t);
        advance(data.lane, t, substituted, entering, bit_of(exchanged.output, 0), next.lane);
        if (t.exchanges && moves_key(command)) next.key = shifted_in(data.key, bit_of(exchanged.key, 0));
        if (t.exchanges && command.compare && bit_of(exchanged.output, 0)) next.mismatch = true;
        if (command.clear) next.mismatch = false;
        return t.last;
    }
};

}  // namespace ascon
