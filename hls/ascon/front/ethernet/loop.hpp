// Ascon-AEAD128 as a closed loop of registered rounds. Each stage has another frame's state, and none stalls.
//
//     ,-> entry --4--> point --4--> . --4--> point --4--> ... --4--,      4 = four rounds
//     `------------------------------------------------------------'
//
// Frames enter and end halfway between two points, so twelve rounds are 4 + 8 or 8 + 4, and no round idles.
// All that is added to a state is a register that is zero in every other clock. The round then needs no
// multiplexer: the addends fit in the spare inputs of the diffusion layer's LUTs.
#pragma once

#include "../../cipher/round.hpp"
#include "admission.hpp"

namespace ascon {
namespace ethernet {

struct Loop {
    static constexpr unsigned stages = folded ? 1 : banks * turn_clocks;

    // What a frame brings to a point, at `Prepare`.
    struct Supply {
        Block text;
        ByteEnables beyond;  // The bytes of `text` that are no payload.
        Front addresses;
    };

    // What the entry and a point add to the state that passes them.
    struct Entry {
        bool starts;
        bool continues;  // Otherwise the state is dropped, so that a vacant place holds nothing of a key.
        Block key;
        Block unsalted_nonce;
        Block salt;
    };

    struct Point {
        bool acts;
        Block opening_key;
        Block first_associated;
        Block second_associated;
        bool separates;
        Block payload;
        ByteEnables replaced;
        Block closing_key;
        uint8_t next_round;
        Block text;  // It goes to the outbox, with the rate added if the turn `crypts`.
        bool crypts;
    };

    // The delay lines are reset, so that they stay flip-flops, which are plentiful, and take no LUTs.
    struct Control {
        Block keys[stages];  // Each becomes its frame's tag when that is known.
        uint8_t rounds[stages];
        Delay<SecTag, folded ? 1 : 2 * turn_clocks + Prepare - Admit> sectags;
    };

    struct Data {
        State states[stages];
        Entry entry;
        Point points[banks];
        Block texts[banks];  // At `WriteOutbox`.
        Block received_tag;  // At `Leave`.
        Block tag;
    };

    // At `HoldTag`.
    static Block tag(const Data& data) { return choose(folded, last_words(data.states[0]), data.tag); }

    static void step(Direction d, const Control& control, const Data& data,
                     const Scheduler::Control& schedule, const Ticket& ticket,
                     const Supply (&supplies)[banks], const Block& received_tag, Control& next_control,
                     Data& next) {
        next.entry = prepare_entry(schedule.segments[0].after, ticket);
        if (!folded || ticket.valid) control.sectags.shift(ticket.sectag, next_control.sectags);
        for (unsigned s = 0; s < banks; ++s) {
            const Block& key = control.keys[(turn_clocks * s + point_stage - 1) % stages];
            next.points[s] = prepare_point(d, control, schedule.segments[s].after, key, supplies[s]);
        }
        next.received_tag =
            when(receives(d) && leaves(schedule.segments[banks - 1].after[Expect]), received_tag);
        for (unsigned stage = 0; stage < stages; ++stage)
            advance(stage, control, data, schedule, next_control, next);
    }

private:
    static constexpr unsigned point_stage = turn_clocks / 2 - 1;

    static Block when(bool condition, const Block& b) { return choose(condition, b, Block{}); }
    static Block last_words(const State& s) { return {{s.x[3], s.x[4]}}; }

    static Entry prepare_entry(const Turn* turn, const Ticket& ticket) {
        bool live = turn[Admit].live;
        for (unsigned clock = 1; folded && clock <= turn_clocks; ++clock) live |= turn[Admit + clock].live;
        return {ticket.valid, live && !turn[Admit].nonce, when(ticket.valid, ticket.secrets.key),
                when(ticket.valid, unsalted_nonce(ticket.secrets.channel, ticket.number)),
                when(ticket.valid, ticket.secrets.salt)};
    }

    static const SecTag& sectag_in_turn(const Control& control, unsigned turn) {
        return control.sectags.after[folded ? 0 : turn * turn_clocks + Prepare - Admit - 1];
    }

    static Point prepare_point(Direction d, const Control& control, const Turn* turns, const Block& key,
                               const Supply& supply) {
        const Turn& turn = turns[Prepare];
        const auto enables = static_cast<ByteEnables>(~supply.beyond);
        Point p{};
        p.acts = turn.live;
        p.opening_key = when(turn.addresses || (folded && turns[Expect].tag), key);
        p.first_associated =
            when(turn.addresses, first_associated(supply.addresses, sectag_in_turn(control, 1)));
        p.second_associated = when(turn.number, second_associated(sectag_in_turn(control, 2)));
        p.separates = turn.separates;
        p.payload = keep_bytes(supply.text, enables) ^ when(turn.payload, padding(enables, false));
        p.replaced = receives(d) ? enables : 0;
        p.closing_key = when(turn.closes, key);
        // Twelve rounds start at 0 and eight at 4. The tag's point comes after eight of its twelve.
        p.next_round = turn.closes ? 0 : turn.tag ? 8 : 4;
        p.text = supply.text;
        p.crypts = turn.payload && !turn.clear;
        return p;
    }

    static State absorb(State s, const Point& p) {
        const Block kept = keep_bytes({{s.x[0], s.x[1]}}, static_cast<ByteEnables>(~p.replaced));
        const Block rate = kept ^ p.payload ^ (p.first_associated ^ p.second_associated);
        s.x[0] = rate.word[0];
        s.x[1] = rate.word[1];
        return s ^ State{{0, 0, p.closing_key.word[0], p.closing_key.word[1] ^ p.opening_key.word[0],
                          p.opening_key.word[1] ^ uint64_t{p.separates} << 63}};
    }

    static State initial_state(const Entry& e) {
        const Block nonce = e.unsalted_nonce ^ e.salt;
        return {{e.starts ? variant(0).iv : 0, e.key.word[0], e.key.word[1], nonce.word[0], nonce.word[1]}};
    }

    static void advance(unsigned stage, const Control& control, const Data& data,
                        const Scheduler::Control& schedule, Control& next_control, Data& next) {
        const unsigned segment = stage / turn_clocks;
        // A stage of a long loop only ever runs every fourth round, so half of its constant is fixed.
        const unsigned index = folded ? control.rounds[stage] % 16 : (control.rounds[stage] & 12) | stage % 4;
        const State permuted = round(data.states[stage], round_constant(index));
        State state = permuted;
        Block key = control.keys[stage];
        unsigned following = (index + 1) % 16;

        // A frame that has ended in mid-lap turns its key into its tag, which then rides on to the exit.
        if (stage % turn_clocks == 0 && segment > 0)
            key =
                key ^ when(schedule.segments[segment - 1].after[HoldTag].tag, last_words(data.states[stage]));

        // The last stage is both the exit and the entry. In a folded loop, it has the point as well.
        const bool is_last = stage == stages - 1;
        if (is_last) {
            const bool ends = banks == 1 || schedule.segments[segment].after[Leave].tag;
            next.tag = key ^ data.received_tag ^ when(ends, last_words(permuted));
            state = choose(data.entry.continues, state, State{});
        }
        if (folded || stage % turn_clocks == point_stage) {
            const Point& point = data.points[segment];
            next.texts[segment] = point.text ^ when(point.crypts, {{permuted.x[0], permuted.x[1]}});
            state = absorb(state, point);
            if (!folded || point.acts) following = point.next_round;
        }
        if (is_last) {
            const Block received = when(folded, data.received_tag);
            state =
                state ^ (initial_state(data.entry) ^ State{{0, 0, 0, received.word[0], received.word[1]}});
            key = choose(data.entry.continues, key, data.entry.key);
            if (!data.entry.continues) following = 0;
        }

        const unsigned to = (stage + 1) % stages;
        next.states[to] = state;
        next_control.keys[to] = key;
        next_control.rounds[to] = static_cast<uint8_t>(following);
    }
};

}  // namespace ethernet
}  // namespace ascon
