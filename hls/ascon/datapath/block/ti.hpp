// A first-order threshold implementation: three shares, one round per clock, four fresh bits per round.
#pragma once

#include "../../masking/gadgets.hpp"
#include "../../masking/permutation.hpp"
#include "pacer.hpp"

namespace ascon {

struct Threshold {
    static constexpr unsigned random_bits = 4;
    static constexpr unsigned clocks_per_draw = 1;
    static constexpr unsigned clocks_per_round = 1;

    using Control = Pacer;

    struct Data {
        Shared<State> state;
        Shared<Injection> injection;
        uint8_t constant;
    };

    static void split_into_registers(const Data& data) {
#pragma HLS ARRAY_PARTITION variable = data.state.share complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.injection.share complete dim = 0
        static_cast<void>(data);
    }

    static bool takes(const Control& control, const Command& /*command*/) { return !control.busy; }

    template <unsigned Size>
    static Outcome step(const Control& control, const Data& data, const Order& order,
                        const Bits<Size>& random, Control& next_control, Data& next) {
        const Shared<State> substituted = substitute_shares(data, random.get(0, random_bits));
        const bool take = order.offered && takes(control, order.command);
        Outcome out{};
        out.done = control.done;
        out.draws = control.advance || control.done;

        for (unsigned s = 0; s < shares; ++s) {
#pragma HLS UNROLL
            const State permuted = diffuse(substituted.share[s]);
            out.words.share[s] = result_words(permuted, data.injection.share[s]);
            if (control.advance) next.state.share[s] = inject(permuted, data.injection.share[s]);
            next.injection.share[s] = Injection{};
            if (take) next.injection.share[s] = injection(order.command, order.operands.share[s]);
        }
        next.constant = round_constant(full_rounds - 1 - control.clocks_left);
        next_control = pace<1, 1>(control, take, order.command);
        return out;
    }

    // Each result goes back to the register of its first argument. A register's own value, which any hold
    // or load path adds to its cone, is then one of the two shares that the cone sees anyway.
    static Shared<State> substitute_shares(const Data& data, uint64_t fresh) {
        const State u = mix_in(add_constant(data.state.share[0], data.constant));
        const State v = mix_in(data.state.share[1 % shares]);
        const State w = mix_in(data.state.share[2 % shares]);
        const State p = previous_column(u, fresh);
        const State q = previous_column(v, fresh >> 2);
        Shared<State> out{};
        out.share[0] = invert(mix_out(threshold_term(u, v) ^ q));
        out.share[1 % shares] = mix_out(threshold_term(v, w) ^ p ^ q);
        out.share[2 % shares] = mix_out(threshold_term(w, u) ^ p);
        return out;
    }
};

}  // namespace ascon
