// `Slots` registered rounds in a ring, each holding another message. All move on when a turn ends,
// so the input and key logic is paid for once and every round is busy.
//
//     inject -> stage 0 -> round -> stage 1 -> ... -> round -> inject
#pragma once

#include "../../mode/block/command.hpp"

namespace ascon {

template <unsigned Slots>
struct Ring {
    static_assert(Slots == 2 || Slots == 4 || Slots == 8, "interleave must be 1, 2, 4 or 8");
    static_assert(Slots != 0 && all_selected(is_standard),
                  "interleave takes only the variants of SP 800-232");

    struct Control {
        bool advance;
        bool done;
        bool wipe_all;
    };

    // Twelve rounds are one and a half laps of a ring of eight. The first lap then goes round the first four.
    static constexpr unsigned bypassed = (Slots - full_rounds % Slots) % Slots;

    struct Stage {
        State state;
        uint8_t laps;  // That the permutation has left after this one.
    };

    struct Data {
        Stage stages[Slots];
        State bypass[bypassed > 1 ? bypassed - 1 : 1];
        Key keys[Slots];  // The first belongs to the slot whose turn it is.
        Injection injection;
        uint8_t laps;
    };

    static void split_into_registers(const Data& data) {
#pragma HLS ARRAY_PARTITION variable = data.stages complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.bypass complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.keys complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.injection.addend.x complete dim = 0
        static_cast<void>(data);
    }

    static bool takes(const Control& /*control*/, const Command& /*command*/) { return true; }

    static Result step(const Control& control, const Data& data, const Command& command, bool offered,
                       Control& next_control, Data& next) {
        const State permuted = round_of(data, Slots - 1);
        if (control.advance) turn_stages(data, permuted, next);
        if (control.wipe_all) wipe_stages(next);

        next.injection = Injection{};
        next.laps = command.laps;
        if (offered) {
            next.injection = injection(command, operands(command, data.keys[0]));
            turn_keys(data, command, next);
        }
        next_control.advance = offered && command.advance;
        next_control.done = offered;
        next_control.wipe_all = offered && command.wipe_all;
        return round_based_result(control.done, permuted, data.injection);
    }

    // For a front end that has a command in every clock. The stages then need no enable, and wiping each slot
    // in its turn takes the place of `wipe_all`. That only clears the middle of the bypass, which keeps it in
    // flip-flops: a plain shift register would take LUTs.
    static Result step_on_time(const Control& /*control*/, const Data& data, const Command& command,
                               bool /*offered*/, Control& /*next_control*/, Data& next) {
        Control always{};
        always.advance = always.done = true;
        Control unused{};
        const Result result = step(always, data, command, true, unused, next);
        if (bypassed > 1 && command.wipe_all) next.bypass[bypassed > 1 ? (bypassed - 1) / 2 : 0] = State{};
        return result;
    }

private:
    static State round_of(const Data& data, unsigned stage) {
        const Stage& s = data.stages[stage];
        // A stage before the bypass's end only ever works in a last lap.
        const unsigned laps = stage < bypassed ? 0 : s.laps;
        return round(s.state, round_constant(full_rounds - (laps + 1) * Slots + stage));
    }

    static void turn_stages(const Data& data, const State& permuted, Data& next) {
        next.stages[0] = {inject(permuted, data.injection), data.laps};
        for (unsigned i = 1; i < Slots; ++i) {
#pragma HLS UNROLL
            const State waited =
                choose(i == 1, data.stages[0].state, data.bypass[i > 1 && i <= bypassed ? i - 2 : 0]);
            const uint8_t laps = data.stages[i - 1].laps;
            next.stages[i] = {choose(i == bypassed && laps != 0, waited, round_of(data, i - 1)), laps};
            if (i < bypassed) next.bypass[i - 1] = waited;
        }
    }

    static void wipe_stages(Data& next) {
        for (unsigned i = 0; i < Slots; ++i) {
#pragma HLS UNROLL
            next.stages[i] = Stage{};
            if (i + 1 < bypassed) next.bypass[i] = State{};
        }
    }

    static void turn_keys(const Data& data, const Command& command, Data& next) {
        if (command.store_key) next.keys[0] = shift_in(data.keys[0], words_of(command));
        for (unsigned i = 0; i < Slots; ++i) {
#pragma HLS UNROLL
            if (command.advance)
                next.keys[i] = choose(i + 1 == Slots && command.wipe, Key{}, data.keys[(i + 1) % Slots]);
            if (command.wipe_all) next.keys[i] = Key{};
        }
    }
};

}  // namespace ascon
