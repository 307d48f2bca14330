// Makes a datapath of a masked permutation: adds the key in shares, the generator and the way out.
#pragma once

#include "../../masking/generator.hpp"
#include "../../masking/permutation.hpp"
#include "../../masking/revealer.hpp"

namespace ascon {

template <typename Permutation>
struct Masked {
    // Without fresh masks in every round, the shares have to start uniform and stay so. The IV and a
    // decryption's ciphertext are public, so each command then adds a fresh sharing of zero to the rate.
    static constexpr bool reshares = Permutation::clocks_per_round != 0;

    using GateGenerator = Generator<larger(Permutation::random_bits, TagComparator::random_bits),
                                    Permutation::clocks_per_draw, 1>;
    using RateGenerator = Generator<reshares ? 128 * (shares - 1) : 1,
                                    larger(fewest_rounds() * Permutation::clocks_per_round, 1), 0>;

    struct Control {
        typename Permutation::Control permutation;
        Revealer::Control revealer;
        typename GateGenerator::Control gates;
        typename RateGenerator::Control rate;
    };

    struct Generators {
        typename GateGenerator::Data gates;
        typename RateGenerator::Data rate;
    };

    struct Data {
        Shared<Secrets> secrets;
        Shared<Block> waiting_key;  // In a ring: of the slot whose turn it is not.
        typename Permutation::Data permutation;
        Revealer::Data revealer;
        Generators generator;
    };

    static void split_into_registers(const Data& data) {
#pragma HLS ARRAY_PARTITION variable = data.secrets.share complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.waiting_key.share complete dim = 0
        Permutation::split_into_registers(data.permutation);
    }

    static bool takes(const Control& control, const Command& command) {
        return ready(control) && Permutation::takes(control.permutation, command);
    }

    static bool idle(const Control& control) {
        return !control.revealer.busy && !control.gates.warming && Permutation::idle(control.permutation);
    }

    static Result step(const Control& control, const Data& data, const Command& command, bool offered,
                       Control& next_control, Data& next) {
        ToBulk unused{};
        return step(control, data, command, offered, FromBulk{}, unused, next_control, next);
    }

    static Result step(const Control& control, const Data& data, const Command& command, bool offered,
                       const FromBulk& from_bulk, ToBulk& to_bulk, Control& next_control, Data& next) {
        const bool take = offered && takes(control, command);
        const auto& random = data.generator.gates.random;
        const Order order{offered && ready(control), command, shared_operands(data, command), from_bulk};
        const Outcome outcome = Permutation::step(control.permutation, data.permutation, order, random,
                                                  next_control.permutation, next.permutation);
        to_bulk = outcome.bulk;

        if (take) store_secrets(data.secrets, command, next.secrets);
        if (masked_ring && take) turn_keys(data, command, next);

        const bool seeds = take && command.seed;
        const bool draws = outcome.draws || control.revealer.comparator.multiplying;
        GateGenerator::step(control.gates, data.generator.gates, draws, next_control.gates,
                            next.generator.gates);
        if (seeds) GateGenerator::seed(command.block, next_control.gates, next.generator.gates);
        if (reshares) {
            RateGenerator::step(control.rate, data.generator.rate, take && command.advance, next_control.rate,
                                next.generator.rate);
            if (seeds) RateGenerator::seed(command.block, next_control.rate, next.generator.rate);
        }
        return Revealer::step(control.revealer, data.revealer, command, take, outcome, random,
                              next_control.revealer, next.revealer);
    }

private:
    static bool ready(const Control& control) {
        const bool rate_ready = !reshares || (!control.rate.warming && RateGenerator::full(control.rate));
        return !control.revealer.busy && !control.gates.warming && rate_ready;
    }

    static void store_secrets(const Shared<Secrets>& secrets, const Command& command, Shared<Secrets>& next) {
        for (unsigned s = 0; s < shares; ++s) {
#pragma HLS UNROLL
            if (command.store_key) next.share[s] = shift_in(secrets.share[s], command.lanes[s]);
            if (command.wipe) next.share[s] = Secrets{};
        }
    }

    // The nonce stays behind: it is used up in the turn that brings it.
    static void turn_keys(const Data& data, const Command& command, Data& next) {
        for (unsigned s = 0; s < shares; ++s) {
#pragma HLS UNROLL
            if (command.advance) {
                next.secrets.share[s].key = choose(command.wipe_all, Block{}, data.waiting_key.share[s]);
                next.waiting_key.share[s] = choose(command.wipe, Block{}, data.secrets.share[s].key);
            }
        }
    }

    static Shared<Operands> shared_operands(const Data& data, const Command& command) {
        Shared<Operands> o{};
        o.share[0] = with_public_operands(secret_operands(command, data.secrets.share[0]), command);
        for (unsigned s = 1; s < shares; ++s) {
#pragma HLS UNROLL
            o.share[s] = secret_operands(command, data.secrets.share[s]);
            if (!reshares) continue;
            const auto& random = data.generator.rate.random;
            o.share[s].refresh = {{random.get(128 * (s - 1), 64), random.get(128 * (s - 1) + 64, 64)}};
            o.share[0].refresh = o.share[0].refresh ^ o.share[s].refresh;
        }
        return o;
    }
};

}  // namespace ascon
