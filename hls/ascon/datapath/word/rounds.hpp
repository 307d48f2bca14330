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
        uint32_t word = 0;
        for (unsigned i = 0; i < state_halves; ++i) {
#pragma HLS UNROLL
            word |= is_for_word(command, i) ? half_of(data.state.x[i / 2], i % 2 != 0) : 0;
        }
        const Exchanged exchanged = exchange(command, word_operands(command), word, data.key.word[0]);
        if (offered && moves_key(command)) next.key = turned(data.key, exchanged.key);
        if (offered && has_output(command)) next.output = exchanged.output;
        if (offered && command.compare && exchanged.output != 0) next.mismatch = true;
        if (offered && command.clear) next.mismatch = false;

        const State permuted = round(data.state, round_constant(command.word));
        for (unsigned i = 0; i < state_words; ++i) {
#pragma HLS UNROLL
            next.state.x[i] =
                with_halves(data.state.x[i], command.round ? permuted.x[i] : in_both_halves(exchanged.word),
                            offered && (command.round || command.word == 2 * i),
                            offered && (command.round || command.word == 2 * i + 1));
        }
        return offered;
    }
};

}  // namespace ascon
