// One state register and `Unroll` rounds per clock. A command shares the clock of the last round before it.
//
//     state -> rounds -> inject -> state
#pragma once

#include "../../mode/block/command.hpp"
#include "../../spec/built.hpp"
#include "pacer.hpp"

namespace ascon {

template <unsigned Unroll>
struct Iterative {
    static_assert(Unroll != 0 && divides_all_rounds(Unroll),
                  "unroll must divide the round counts of every selected variant");

    // Other front ends bring the key with each command.
    static constexpr bool stores_key = built_identity.front_end == wire::FrontEnd::Frames;

    using Control = Pacer;

    // Terms that skip the addend's register, and join in the spare inputs of the diffusion layer's LUTs:
    // constants, and a word of the key register. Rows 0, 2 and 4 of the addend then have one source each,
    // which their reset pins select without a LUT.
    struct Late {
        bool load;
        bool add_key_at_end;
    };

    struct Data {
        State state;
        Key key;
        Injection injection;
        Late late;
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
            if (i != 0) permuted = behind_boundary(permuted);
            permuted = round_of(permuted, data.constants[i]);
            next.constants[i] = round_constant(full_rounds - (control.clocks_left + 1) * Unroll + i);
        }
        Injection due = data.injection;
        if (stores_key) due.addend = due.addend ^ late_addend(data);
        if (control.advance) next.state = inject(permuted, due);

        const bool take = offered && takes(control, command);
        next.injection = Injection{};
        next.late = Late{};
        if (take) {
            Operands early = operands(command, data.key);
            early.late_key = stores_key;
            next.injection = injection(command, early);
            next.key = next_key(data.key, command);
            if (stores_key) prepare_late_terms(command, next);
            if (!stores_key && Unroll == 1) replace_through_reset(command, next);
        }
        next_control = pace<Unroll, 1>(control, take, command);
        return round_based_result(control.done, permuted, due);
    }

    // For a front end that counts the rounds itself, and offers a command only when it is due.
    static Result step_on_time(const Control& control, const Data& data, const Command& command, bool offered,
                               Control& next_control, Data& next) {
        return step(control, data, command, offered, next_control, next);
    }

private:
    // A single round maps well enough by itself, and a boundary would hide its depth and so cost clock.
    static State round_of(const State& s, uint8_t constant) {
        if (Unroll == 1) return round(s, constant);
        return layered_round(s, constant);
    }

    // What the last clock of a permutation makes of a state of zeros.
    static State rounds_of_zero() {
        State s{};
        for (unsigned i = 0; i < Unroll; ++i) {
#pragma HLS UNROLL
            s = round(s, round_constant(full_rounds - Unroll + i));
        }
        return s;
    }

    // Replaces the whole state without a mask behind the round: the reset pins clear the state a clock early,
    // and the addend cancels what the round makes of zero.
    static void replace_through_reset(const Command& command, Data& next) {
        Command rate_only = command;
        rate_only.load = rate_only.wipe = false;
        next.injection.replaced = replaced(rate_only);
        next.injection.addend = next.injection.addend ^ when(command.load, rounds_of_zero());
        const bool clears = command.load || command.wipe;
        if (clears) next.state = State{};
    }

    // The same for the three rows that have no mask anyway. Their constant is a late term too, except in
    // row 4, whose LUTs are full.
    static void prepare_late_terms(const Command& command, Data& next) {
        next.late = {command.load, command.add_key_at_end};
        next.injection.replaced.all = false;
        next.injection.addend.x[4] ^= command.load ? rounds_of_zero().x[4] : 0;
        const bool clears = command.load || command.wipe;
        if (clears) next.state = State{};
        // Every load adds the key register, and a reset may have left a key in it.
        if (command.load && !command.load_key) next.key = Key{};
    }

    static State late_addend(const Data& data) {
        const State zeros = rounds_of_zero();
        const uint64_t k1 = data.key.tail.word[1];
        return when(data.late.load, {{0, 0, zeros.x[2] ^ k1, zeros.x[3], 0}}) ^
               when(data.late.add_key_at_end, {{0, 0, 0, 0, k1}});
    }
};

}  // namespace ascon
