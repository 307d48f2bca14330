// Domain-oriented masking with 64 S-boxes and two clocks per round.
//
//     operands -> multiply -> products -> integrate, diffuse, inject, constant -> operands
//
// `products` stops glitches before terms are summed, and `operands` makes the factors independent again.
#pragma once

#include "../../masking/gadgets.hpp"
#include "../../masking/permutation.hpp"
#include "pacer.hpp"

namespace ascon {

struct Dom {
    static constexpr unsigned random_bits = config::guards ? 0 : 64 * state_words * share_pairs;
    static constexpr unsigned clocks_per_draw = 2;
    static constexpr unsigned clocks_per_round = config::guards ? 2 : 0;

    struct Control {
        Pacer pacer;
        bool integrating;
        bool multiplying;
        bool clearing;
        bool leaving;
        bool entering;
    };

    struct Data {
        Shared<State> operands;
        Products products;
        Shared<Injection> injection;
    };

    static void split_into_registers(const Data& data) {
#pragma HLS ARRAY_PARTITION variable = data.operands.share complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.products.term complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.injection.share complete dim = 0
        static_cast<void>(data);
    }

    static bool takes(const Control& control, const Command& /*command*/) { return !control.pacer.busy; }
    static bool idle(const Control& control) { return !control.pacer.advance && !control.entering; }

    template <unsigned Size>
    static Outcome step(const Control& control, const Data& data, const Order& order,
                        const Bits<Size>& random, Control& next_control, Data& next) {
        const bool take = order.offered && takes(control, order.command);
        const uint8_t constant = round_constant(full_rounds - 1 - control.pacer.clocks_left / 2);
        Outcome out{};
        out.done = control.pacer.done;
        out.draws = control.multiplying && !config::guards;
        out.bulk.leaving = control.leaving;

        for (unsigned s = 0; s < shares; ++s) {
#pragma HLS UNROLL
            const State permuted = diffuse(integrate(data.products, s));
            const State injected = inject(permuted, data.injection.share[s]);
            out.words.share[s] = result_words(permuted, data.injection.share[s]);
            out.bulk.state.share[s] = injected;
            if (control.integrating)
                next.operands.share[s] = separate_factors(add_constant(injected, s == 0 ? constant : 0));
            next.injection.share[s] = Injection{};
            if (take) next.injection.share[s] = injection(order.command, order.operands.share[s]);
        }
        if (control.multiplying) {
            next.products =
                multiply(data.operands,
                         config::guards ? guards(data.operands) : fresh_masks<64, clocks_per_draw>(random));
            next.products.term[0][0] =
                next.products.term[0][0] ^ when(control.entering, remasking_term(order.bulk.entering));
        }
        if (control.clearing) {
            clear(next.operands);
            clear(next.products);
        }

        const bool busy = control.pacer.busy;
        next_control.pacer = pace<1, 2>(control.pacer, take, order.command);
        next_control.integrating = (take && order.command.advance) || (control.multiplying && busy);
        next_control.multiplying = (control.integrating && busy) || order.bulk.enter;
        next_control.clearing = take && (order.command.wipe || order.bulk.leave);
        next_control.leaving = take && order.bulk.leave;
        next_control.entering = order.bulk.enter;
        return out;
    }
};

}  // namespace ascon
