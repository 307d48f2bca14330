// Leveled mode: `Protected` runs everything that touches the key, and a plain round runs the blocks between.
//
// The command after initialization adds the key in shares, and only then is the state unmasked. Before the
// last block the state goes back under fresh masks, so the second key addition happens in shares too.
#pragma once

#include "../../masking/permutation.hpp"
#include "pacer.hpp"
#include "slice.hpp"

namespace ascon {

// `Protected` hands its state over in `Slices` parts.
template <typename Protected, unsigned Slices>
struct Leveled {
    using Columns = Slice<64 / Slices>;

    enum class Level : uint8_t { Masked, Leaving, Plain, Entering };

    struct Control {
        typename Protected::Control masked;
        Level level;
        bool crossing;  // `crossing` holds a slice.
        bool done;      // The plain round has a result.
        Pacer pacer;
    };

    struct Bulk {
        Shared<State> crossing;  // Held at zero but for the slices that are handed over.
        State unmasked;
        uint8_t first_rounds;
        State substituted;  // The plain state, after the S-boxes. Held at zero while the state is masked.
        Injection injection;
    };

    struct Data {
        typename Protected::Data masked;
        Bulk bulk;
    };

    static void split_into_registers(const Data& data) {
#pragma HLS ARRAY_PARTITION variable = data.bulk.crossing.share complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.bulk.unmasked.x complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.bulk.substituted.x complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.bulk.injection.addend.x complete dim = 0
        Protected::split_into_registers(data.masked);
    }

    static bool takes(const Control& control, const Command& command) {
        if (control.level == Level::Masked) return Protected::takes(control.masked, command);
        return control.level == Level::Plain && !control.pacer.busy && stays_plain(command);
    }

    static Result step(const Control& control, const Data& data, const Command& command, bool offered,
                       Control& next_control, Data& next) {
        const Bulk& bulk = data.bulk;
        const bool is_masked = control.level == Level::Masked;
        const bool is_plain = control.level == Level::Plain;
        const bool take = offered && takes(control, command);
        const bool protected_idle = Protected::idle(control.masked);

        const State permuted = diffuse(bulk.substituted);
        const uint8_t constant = round_constant(full_rounds - 1 - control.pacer.clocks_left);
        const State operands = add_constant(inject(permuted, bulk.injection), constant);

        FromBulk request{};
        request.leave = is_bulk(command);
        request.enter = is_plain && offered && !stays_plain(command) && !control.pacer.advance;
        request.entering = bulk.substituted;
        request.borrow = is_plain;
        request.lanes = operands;
        Command masked_command = command;
        if (request.leave) masked_command.rounds = 0;
        ToBulk handed{};
        Result result = Protected::step(control.masked, data.masked, masked_command, offered && is_masked,
                                        request, handed, next_control.masked, next.masked);

        const bool arrived = control.level == Level::Leaving && protected_idle && !control.crossing;
        if (arrived || is_masked) next.bulk.unmasked = State{};
        cross(control, bulk, handed, next.bulk);
        if (is_masked) next.bulk.first_rounds = command.rounds;
        next_control.crossing = handed.leaving;

        if (control.pacer.advance)
            next.bulk.substituted = choose(config::gadget, handed.lanes, substitute(operands));
        if (is_masked) next.bulk.substituted = State{};
        const bool plain_take = take && is_plain;
        Command plain{};
        if (plain_take) plain = keyless(command);
        if (arrived) plain = resume(bulk.first_rounds);
        next.bulk.injection = injection(plain, with_public_operands(Operands{}, command));
        next.bulk.injection.addend = next.bulk.injection.addend ^ when(arrived, bulk.unmasked);
        next_control.pacer = pace<1, 1>(control.pacer, plain_take || arrived, plain);
        next_control.done = plain_take;

        if (take && is_masked && request.leave) next_control.level = Level::Leaving;
        if (arrived) next_control.level = Level::Plain;
        if (request.enter) next_control.level = Level::Entering;
        if (control.level == Level::Entering && protected_idle) next_control.level = Level::Masked;

        if (control.done) result = unmasked_result(true, result_words(permuted, bulk.injection));
        return result;
    }

private:
    // A block that no key addition follows.
    static bool is_bulk(const Command& c) { return c.absorb && c.advance && !c.add_key_at_rate; }

    static bool stays_plain(const Command& c) {
        return is_bulk(c) || (!uses_state(c) && !c.store_key && !c.seed);
    }

    static Command keyless(const Command& c) {
        Command plain{};
        plain.enables = c.enables;
        plain.big_endian = c.big_endian;
        plain.separate = c.separate;
        plain.absorb = c.absorb;
        plain.overwrite = c.overwrite;
        plain.advance = c.advance;
        plain.rounds = c.rounds;
        return plain;
    }

    // Replaces the whole plain state, and runs the permutation that the masked side left out.
    static Command resume(uint8_t rounds) {
        Command plain{};
        plain.wipe = plain.advance = true;
        plain.rounds = rounds;
        return plain;
    }

    static void cross(const Control& control, const Bulk& bulk, const ToBulk& handed, Bulk& next) {
        for (unsigned s = 0; s < shares; ++s) {
#pragma HLS UNROLL
            next.crossing.share[s] = when(handed.leaving, handed.state.share[s]);
        }
        if (control.crossing) next.unmasked = Columns::push(bulk.unmasked, unmask(bulk.crossing));
    }
};

}  // namespace ascon
