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
        if (take && stores_key) prepare_with_late_terms(data, command, next);
        if (take && !stores_key) prepare(command, next);
        if (stores_key) replace_state_and_key(data, command, take, next);
        next_control = pace<Unroll, 1>(control, take, command);
        return round_based_result(control.done, permuted, due);
    }

    // For a front end that counts the rounds itself, and offers a command only when it is due.
    static Result step_on_time(const Control& control, const Data& data, const Command& command, bool offered,
                               Control& next_control, Data& next) {
        return step(control, data, command, offered, next_control, next);
    }

private:
    static State round_of(const State& s, uint8_t constant) {
        if (Unroll == 1 && !stores_key) return round(s, constant);
        return layered_round(s, constant);
    }

    // A load needs no mask behind the round: the reset pins clear the state a clock early, and the addend
    // cancels this, which is what the rounds then make of it.
    static State rounds_of_zero() {
        State s{};
        for (unsigned i = 0; i < Unroll; ++i) {
#pragma HLS UNROLL
            s = round(s, round_constant(full_rounds - Unroll + i));
        }
        return s;
    }

    static void prepare(const Command& command, Data& next) {
        next.injection = injection(command, operands(command, Key{}));
        if (Unroll != 1) return;  // The constant is too dense to pay.
        Command rate_only = command;
        rate_only.load = rate_only.wipe = false;
        next.injection.replaced = replaced(rate_only);
        next.injection.addend = next.injection.addend ^ when(command.load, rounds_of_zero());
        const bool clears = command.load || command.wipe;
        if (clears) next.state = State{};
    }

    // The rate has a mask anyway, so only rows 2 to 4 need the constant. It is a late term where it is dense
    // and the row's LUTs have an input to spare.
    static State late_constant() {
        const State zeros = rounds_of_zero();
        return {{0, 0, zeros.x[2], Unroll == 1 ? 0 : zeros.x[3], 0}};
    }

    static void prepare_with_late_terms(const Data& data, const Command& command, Data& next) {
        Operands early = operands(command, data.key);
        early.late_key = true;
        State early_constant = rounds_of_zero() ^ late_constant();
        early_constant.x[0] = early_constant.x[1] = 0;
        next.injection = injection(command, early);
        next.injection.replaced.all = false;
        next.injection.addend = next.injection.addend ^ when(command.load, early_constant);
        next.late = {command.load, command.add_key_at_end};
    }

    static State late_addend(const Data& data) {
        const uint64_t k1 = data.key.tail.word[1];
        return when(data.late.load, late_constant() ^ State{{0, 0, k1, 0, 0}}) ^
               when(data.late.add_key_at_end, {{0, 0, 0, 0, k1}});
    }

    // The enable of the whole state hangs on `clears_state`. The boundary keeps the path to it short.
    static void replace_state_and_key(const Data& data, const Command& command, bool take, Data& next) {
        bool clears_state = take && (command.load || command.wipe);
        // Every load adds the key register, and a reset may have left a key in it.
        const bool clears_key = take && (command.wipe || (command.load && !command.load_key));
        const bool loads_key = take && command.store_key;
#pragma ascon_hls boundary variable = clears_state
        if (clears_state) next.state = State{};
        if (loads_key) next.key = shift_in(data.key, words_of(command));
        if (clears_key) next.key = Key{};
    }
};

}  // namespace ascon
