// Domain-oriented masking with 64 / `Slices` S-boxes. Each share moves between two shift registers:
//
//     substituted (rotating) -> diffuse, inject, constant -> operands
//     operands -> multiply -> products -> integrate -> substituted
//
// With guards, leveled mode has no fresh masks to take its state back under. So share 1 of `substituted`
// stays as it is while the state is away, and masks it again on its return.
#pragma once

#include "../../masking/gadgets.hpp"
#include "../../masking/permutation.hpp"
#include "passes.hpp"
#include "slice.hpp"

namespace ascon {

template <unsigned Slices>
struct SlicedDom {
    static constexpr unsigned width = 64 / Slices;
    static constexpr unsigned random_bits = config::guards ? 0 : width * state_words * share_pairs;
    static constexpr unsigned clocks_per_draw = config::guards ? 2 : 1;
    // Fewer than a round takes, so that the rate's next masks are ready after a single plain block.
    static constexpr unsigned clocks_per_round = config::guards ? 2 : 0;
    using Columns = Slice<width>;

    struct Control {
        Passes<Slices, 1> passes;
        bool integrating;
        bool entering;
        bool keeping_mask;
        bool done;
    };

    struct Data {
        Shared<State> substituted;
        Shared<State> operands;
        Products products;
        Shared<Block> result;
    };

    static void split_into_registers(const Data& data) {
#pragma HLS ARRAY_PARTITION variable = data.substituted.share complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.operands.share complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.products.term complete dim = 0
        static_cast<void>(data);
    }

    static bool takes(const Control& control, const Command& command) {
        return control.passes.takes(command);
    }
    static bool idle(const Control& control) { return control.passes.idle(); }

    template <unsigned Size>
    static Outcome step(const Control& control, const Data& data, const Order& order,
                        const Bits<Size>& random, Control& next_control, Data& next) {
        const auto& passes = control.passes;
        Outcome out{};
        out.done = control.done;
        out.words = data.result;
        out.draws = passes.substituting && !config::guards;
        out.bulk.leaving = passes.injecting && order.bulk.leave;
        const bool moves_operands = passes.diffusing || passes.substituting;
        const bool moves_substituted = passes.diffusing || control.integrating;

        for (unsigned s = 0; s < shares; ++s) {
#pragma HLS UNROLL
            const State permuted = diffuse(data.substituted.share[s]);
            Injection slice{};
            if (passes.injecting) {
                // A command that only reads the state draws no masks for the rate, so it may use none.
                Operands added = order.operands.share[s];
                if (!order.command.advance) added.refresh = Block{};
                slice = Columns::injection_of(order.command, added, passes.slice);
                const Block words = choose(order.command.wipe, Block{}, result_words(permuted, slice));
                next.result.share[s] = Columns::push(data.result.share[s], words);
            }
            const State injected = inject(permuted, slice);
            out.bulk.state.share[s] = injected;

            const uint64_t constant = s == 0 ? Columns::of(passes.constant(), passes.slice) : 0;
            const State operands = when(passes.diffusing && !out.bulk.leaving,
                                        separate_factors(add_constant(injected, constant)));
            if (moves_operands) next.operands.share[s] = Columns::push(data.operands.share[s], operands);
            if (moves_substituted) {
                const bool keeps = config::guards && s == 1 && control.keeping_mask;
                const State top = choose(control.integrating && !keeps, integrate(data.products, s),
                                         data.substituted.share[s]);
                next.substituted.share[s] = Columns::push(data.substituted.share[s], top);
            }
        }

        Products products =
            multiply(data.operands, config::guards ? guards_of_lower_half(data.operands)
                                                   : fresh_masks<width, clocks_per_draw>(random));
        if (config::gadget) out.bulk.lanes = lend_lanes(data.operands, order.bulk, products);
        const State entering = remasking_term(Columns::of(order.bulk.entering, passes.slice));
        products.term[0][0] = products.term[0][0] ^ when(control.entering, entering);
        if (config::guards && control.entering) {
            State& term = products.term[0][1 % shares];
            term = term ^ Columns::of(data.substituted.share[1 % shares], passes.slice);
        }
        if (passes.substituting) next.products = products;

        next_control.passes = passes.after_clock(order.command, order.offered);
        if (order.bulk.enter) next_control.passes.substituting = true;
        next_control.integrating = passes.substituting;
        next_control.entering = order.bulk.enter || (control.entering && !passes.idle() && !passes.settling);
        const bool has_entered = control.entering && passes.settling;
        next_control.keeping_mask =
            config::guards && (out.bulk.leaving || (control.keeping_mask && !has_entered));
        next_control.done = order.offered && takes(control, order.command);
        return out;
    }

private:
    // The reconfigurable gadget: in the bulk, domain s runs the plain S-boxes of slice s. Whichever side is
    // not in use is zero, and the lanes end in a register that stays zero while the domains hold shares.
    static State lend_lanes(const Shared<State>& operands, const FromBulk& bulk, Products& products) {
        State lanes{};
        for (unsigned s = 0; s < smaller(Slices, shares); ++s) {
#pragma HLS UNROLL
            const State input =
                choose(bulk.borrow, separate_factors(Columns::of(bulk.lanes, s)), operands.share[s]);
            products.term[s][s] = inner_term(input);
            lanes = Columns::push(lanes, products.term[s][s]);
        }
        return lanes;
    }
};

}  // namespace ascon
