// One round per clock, on the only copy of the state. All else goes through one 32-bit path beside it.
#pragma once

#include "parallel.hpp"

namespace ascon {

struct WordRounds {
    static constexpr bool keeps_output = true;

    struct Control {};

    struct Data {
        State state;
        KeyWords key;
        uint32_t output;
        bool mismatch;
    };

    static void split_into_registers(const Data& data) {
#pragma HLS ARRAY_PARTITION variable = data.state.x complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.key.word complete dim = 0
        static_cast<void>(data);
    }

    static uint32_t output(const Data& data) { return data.output; }
    static bool tag_is_right(const Data& data) { return !data.mismatch; }

    static bool step(const Control& /*control*/, const Data& data, const WordCommand& command, bool offered,
                     uint8_t /*fresh*/, Control& /*next_control*/, Data& next) {
        const uint32_t word = word_of(data.state, command);
        const Exchanged exchanged = exchange(command, word_operands(command), word, data.key.word[0]);
        if (offered && moves_key(command)) next.key = turned(data.key, exchanged.key);
        if (offered && has_output(command)) next.output = exchanged.output;
        if (offered && command.compare && exchanged.output != 0) next.mismatch = true;
        if (offered && command.clear) next.mismatch = false;

        const State permuted = round(data.state, round_constant(command.word));
        next.state = written(data.state, command, permuted, exchanged.word, offered);
        return offered;
    }
};

}  // namespace ascon
