// One state register and `Unroll` rounds per clock. A command shares the clock of the last round before it.
//
//     state -> rounds -> inject -> state
#pragma once

#include "../../mode/block/command.hpp"
#include "pacer.hpp"

namespace ascon {

template <unsigned Unroll>
struct Iterative {
    static_assert(Unroll != 0 && divides_all_rounds(Unroll),
                  "unroll must divide the round counts of every selected variant");

    using Control = Pacer;

    struct Data {
        State state;
        Key key;
        Injection injection;
        uint8_t constants[Unroll];
    };

    static void split_into_registers(const Data& data) {
#pragma HLS ARRAY_PARTITION variable = data.state.x complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.injection.addend.x complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.constants complete dim = 0
        static_cast<void>(data);
    }

    static bool takes(const Control& control, const Command& /*command*/) { return !control.busy; }

    static Result step(const Control& control, const Data& data, const Command& command, bool offered,
                       Control& next_control, Data& next) {
        State permuted = data.state;
        for (unsigned i = 0; i < Unroll; ++i) {
#pragma HLS UNROLL factor = Unroll
            permuted = round(permuted, data.constants[i]);
            next.constants[i] = round_constant(full_rounds - (control.clocks_left + 1) * Unroll + i);
        }
        if (control.advance) next.state = inject(permuted, data.injection);

        const bool take = offered && takes(control, command);
        next.injection = Injection{};
        if (take) {
            next.injection = injection(command, operands(command, data.key));
            next.key = next_key(data.key, command);
            if (Unroll == 1) replace_through_reset(command, next);
        }
        next_control = pace<Unroll, 1>(control, take, command);
        return round_based_result(control.done, permuted, data.injection);
    }

    // For a front end that counts the rounds itself, and offers a command only when it is due.
    static Result step_on_time(const Control& control, const Data& data, const Command& command, bool offered,
                               Control& next_control, Data& next) {
        return step(control, data, command, offered, next_control, next);
    }

private:
    // Replaces the whole state without a mask behind the round: the reset pins clear the state a clock early,
    // and the addend cancels what one round makes of zero. After more rounds that constant is too dense to
    // pay.
    static void replace_through_reset(const Command& command, Data& next) {
        Command rate_only = command;
        rate_only.load = rate_only.wipe = false;
        next.injection.replaced = replaced(rate_only);
        const State round_of_zero = round(State{}, round_constant(full_rounds - 1));
        next.injection.addend = next.injection.addend ^ when(command.load, round_of_zero);
        const bool clears = command.load || command.wipe;
        if (clears) next.state = State{};
    }
};

}  // namespace ascon
