// Domain-oriented masking with a message in each of its two registers, so that a round ends in every clock.
//
//     operands -> multiply -> products -> integrate, diffuse, inject, constant -> operands
//
// A step swaps the two messages. The wire format counts two rounds from one turn of a slot to its next, which
// is four steps. Only an odd number of steps brings up the other slot, so turns take one and three by turns.
#pragma once

#include "../../masking/gadgets.hpp"
#include "../../masking/permutation.hpp"

namespace ascon {

struct DomRing {
    static constexpr unsigned slots = 2;
    static constexpr unsigned random_bits = 64 * state_words * share_pairs;
    static constexpr unsigned clocks_per_draw = 1;
    static constexpr unsigned clocks_per_round = 0;

    struct Control {
        bool stepping;
        bool busy;       // Another step follows this one,
        bool two_more;   // and another after that.
        bool long_turn;  // The next turn takes three steps.
        bool done;
        bool clearing;
    };

    struct Data {
        Shared<State> operands;
        Products products;
        Shared<Injection> injection;
        uint8_t
            rounds[slots];  // The number of the next round of the message in `products`, then the other's.
    };

    static void split_into_registers(const Data& data) {
#pragma HLS ARRAY_PARTITION variable = data.operands.share complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.products.term complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.injection.share complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.rounds complete dim = 0
        static_cast<void>(data);
    }

    static bool takes(const Control& control, const Command& /*command*/) { return !control.busy; }

    template <unsigned Size>
    static Outcome step(const Control& control, const Data& data, const Order& order,
                        const Bits<Size>& random, Control& next_control, Data& next) {
        const Command& command = order.command;
        const bool take = order.offered && takes(control, command);
        const uint8_t constant = round_constant(data.rounds[0]);
        Outcome out{};
        out.done = control.done;
        out.draws = control.stepping;

        for (unsigned s = 0; s < shares; ++s) {
#pragma HLS UNROLL
            const State permuted = diffuse(integrate(data.products, s));
            const State injected = inject(permuted, data.injection.share[s]);
            out.words.share[s] = result_words(permuted, data.injection.share[s]);
            if (control.stepping)
                next.operands.share[s] = separate_factors(add_constant(injected, s == 0 ? constant : 0));
            next.injection.share[s] = Injection{};
            if (take) next.injection.share[s] = injection(command, order.operands.share[s]);
        }
        if (control.stepping) {
            next.products = multiply(data.operands, fresh_masks<64, clocks_per_draw>(random));
            next.rounds[0] = data.rounds[1];
            next.rounds[1] = data.rounds[0] | 1;
        }
        if (take) next.rounds[0] = (full_rounds - slots * (command.laps + 1)) & 15;
        if (control.clearing) {
            clear(next.operands);
            clear(next.products);
        }

        const bool ends_turn = take && command.advance;
        next_control.stepping = ends_turn || control.busy;
        next_control.two_more = ends_turn && control.long_turn;
        next_control.busy = next_control.two_more || control.two_more;
        next_control.long_turn = control.long_turn != ends_turn;
        next_control.done = take;
        next_control.clearing = take && command.wipe_all;
        return out;
    }
};

}  // namespace ascon
