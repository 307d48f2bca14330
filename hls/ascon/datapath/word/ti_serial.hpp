// The bit-serial core as a first-order threshold implementation: three lanes, and four fresh bits per clock.
//
// The logic before a register of share s reads shares s and s + 1 of the state, never the third, and at most
// one of the key's two shares. A multiplexer does not hide its other input from glitches, so shares come
// from the bus through `arriving`, and meet only behind `held`.
#pragma once

#include "../../masking/gadgets.hpp"
#include "serial_lane.hpp"

namespace ascon {

struct WordTiSerial {
    static constexpr bool keeps_output = false;
    static constexpr unsigned lanes = 3;
    static constexpr unsigned key_shares = 2;
    static constexpr unsigned output_lane =
        2;  // Whose window collects the output. It has no share of the key.

    // A command's first clock only loads `arriving`. From then on, the position has this bit set.
    static constexpr unsigned primed = 512;

    struct Control {
        uint16_t position;
    };

    struct Data {
        serial::Lane lane[lanes];
        serial::KeyRing key[key_shares];
        bool arriving[key_shares];  // This clock's bit of the addend. The other share's is zero.
        bool held[lanes];           // The output's latest bit. They are zero unless their sum is public.
        bool mismatch[lanes];
    };

    static void split_into_registers(const Data& data) {
#pragma HLS ARRAY_PARTITION variable = data.lane complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.key complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.arriving complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.held complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.mismatch complete dim = 0
        static_cast<void>(data);
    }

    static uint32_t output(const Data& data) {
        return data.lane[output_lane].window >> 1 | uint32_t{revealed(data)} << (serial::word_bits - 1);
    }

    static bool tag_is_right(const Data& data) { return !revealed(data); }

    static bool step(const Control& control, const Data& data, const WordCommand& command, bool offered,
                     uint8_t fresh, Control& next_control, Data& next) {
        using namespace serial;
        const bool is_primed = (control.position & primed) != 0;
        const Tick t = tick_at(control.position % primed, command);
        const bool goes_on = is_primed ? !t.last : offered;
        const unsigned position = is_primed ? position_after(control.position, t) : 0;
        next_control.position = (goes_on ? primed : 0) | position;

        const bool addend = goes_on && operands_at(command, tick_at(position, command)).addend != 0;
        next.arriving[0] = !command.second_share && addend;
        next.arriving[1] = command.second_share && addend;
        if (!is_primed) return false;

        const Substituted substituted = substitute_shares(data, constant_bit(command, t), fresh);
        const WordOperands operands = operands_at(command, t);
        // Refreshing every bit that enters makes three uniform shares of the key's and the nonce's two.
        const uint8_t masks = command.clear ? 0 : fresh;
        for (unsigned s = 0; s < lanes; ++s) {
#pragma HLS UNROLL
            const Lane& lane = data.lane[s];
            const bool keyed = s < key_shares;
            const unsigned k = s % key_shares;
            const Exchanged exchanged =
                exchange(command, {keyed && data.arriving[k] ? 1U : 0, operands.replaced, operands.shown},
                         leaving(lane, t), keyed ? key_bit(data.key[k], t) : 0);
            const bool refresh = (s != 0 && bit_of(masks, 0)) != (s != 1 && bit_of(masks, 1));
            const bool entering = bit_of(exchanged.word, 0) != (diffusion_term(lane, t) != refresh);
            advance(lane, t, substituted.share[s], entering, s == output_lane && revealed(data),
                    next.lane[s]);
            if (moves_window(t)) {
                next.held[s] = (!command.compare && bit_of(exchanged.output, 0)) !=
                               (command.conclude && data.mismatch[s]);
            }
            if (keyed && t.exchanges && moves_key(command)) {
                // The key gets new shares whenever it turns. Its second share is added to the first.
                const bool kept = command.second_share && bit_of(data.key[k].low, 0);
                next.key[k] = shifted_in(data.key[k], bit_of(exchanged.key, 0) != (kept != bit_of(masks, 2)));
            }
            if (t.exchanges && command.compare && operands.shown != 0)
                next.mismatch[s] = mismatch_share(data, t, s, fresh);
            if (command.clear) next.mismatch[s] = false;
        }
        return offered && t.last;
    }

private:
    struct Substituted {
        State share[lanes];
    };

    static bool revealed(const Data& data) { return data.held[0] != (data.held[1] != data.held[2]); }

    // Rows 3 and 4 are not uniform without p and q. Those cannot come from the column before, as they do in
    // ti.hpp: this S-box had that column a clock ago, so a transition would show its third share.
    static Substituted substitute_shares(const Data& data, uint64_t constant, uint64_t fresh) {
        const State u = mix_in(add_constant(data.lane[0].state, constant));
        const State v = mix_in(data.lane[1].state);
        const State w = mix_in(data.lane[2].state);
        const State p{{0, 0, 0, fresh, fresh >> 1}};
        const State q{{0, 0, 0, fresh >> 2, fresh >> 3}};
        return {{invert(mix_out(threshold_term(u, v) ^ q)), mix_out(threshold_term(v, w) ^ p ^ q),
                 mix_out(threshold_term(w, u) ^ p)}};
    }

    static bool difference(const Data& data, const serial::Tick& t, unsigned s) {
        return serial::leaving(data.lane[s], t) != (s == 0 && data.arriving[0]);
    }

    // Share s of `mismatch | difference`. The result returns to this gate in the next clock, so each share
    // needs a fresh bit that the one before it does not see.
    static bool mismatch_share(const Data& data, const serial::Tick& t, unsigned s, uint8_t fresh) {
        const unsigned n = (s + 1) % lanes;
        const bool own = difference(data, t, s);
        const bool crossed = (data.mismatch[s] && difference(data, t, n)) != (data.mismatch[n] && own);
        const bool refresh = serial::bit_of(fresh, s) != serial::bit_of(fresh, n);
        return (data.mismatch[s] || own) != (crossed != refresh);
    }
};

}  // namespace ascon
