// A 64-bit ALU with one accumulator, which runs alu_program.hpp for a round. All rows share one read bus and
// one write bus, so no bit of the state has a multiplexer before it.
//
// A command for a word takes two clocks of the same ALU. The first leaves the output in the accumulator, and
// the second changes the row.
#pragma once

#include "alu_program.hpp"
#include "parallel.hpp"

namespace ascon {

struct WordAlu {
    static constexpr bool keeps_output = false;

    struct Control {
        uint8_t position;  // In the program.
    };

    struct Data {
        State state;
        uint64_t accumulator;
        bool upper;  // The accumulator's half that has the output.
        KeyWords key;
        bool mismatch;
    };

    static void split_into_registers(const Data& data) {
#pragma HLS ARRAY_PARTITION variable = data.state.x complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.key.word complete dim = 0
        static_cast<void>(data);
    }

    static uint32_t output(const Data& data) { return half_of(data.accumulator, data.upper); }
    static bool tag_is_right(const Data& data) { return !data.mismatch; }

    static bool step(const Control& control, const Data& data, const WordCommand& command, bool offered,
                     uint8_t /*fresh*/, Control& next_control, Data& next) {
        const bool shows = !command.round && control.position == 0;
        const bool changes = !command.round && !shows;
        const bool done = changes || control.position >= alu::program_size - 1;
        next_control.position = offered && !done ? (control.position + 1) & covering(alu::program_size) : 0;
        if (!offered) return false;

        WordCommand applied = command;
        if (shows) applied.constant = 0;  // Padding is no part of the output.
        const WordOperands operands = word_operands(applied);
        const uint32_t addend = addend_of(command, operands, data.key.word[0]);
        const alu::Instruction instruction =
            choose(command.round, alu::fetch(control.position), alu::load(command.word / 2));
        uint64_t row = 0;
        for (unsigned i = 0; i < state_words; ++i) {
#pragma HLS UNROLL
            row |= instruction.row == i ? data.state.x[i] : 0;
        }
        const uint64_t first =
            alu::first_operand(instruction.first, data.accumulator, round_constant(command.word));
        const uint64_t result =
            alu::operate(instruction, first | in_both_halves(addend),
                         row & in_both_halves(shows ? operands.shown : ~operands.replaced));

        const bool upper = command.word % 2 != 0;
        for (unsigned i = 0; i < state_words; ++i) {
#pragma HLS UNROLL
            const bool chosen = instruction.row == i;
            next.state.x[i] =
                with_halves(data.state.x[i], result, chosen && (instruction.stores || (changes && !upper)),
                            chosen && (instruction.stores || (changes && upper)));
        }
        if (command.round || (shows && has_output(command))) next.accumulator = result;
        next.upper = upper && command.show;
        if (changes && moves_key(command)) next.key = turned(data.key, addend);
        if (changes && command.compare && output(data) != 0) next.mismatch = true;
        if (command.clear) next.mismatch = false;
        return done;
    }
};

}  // namespace ascon
