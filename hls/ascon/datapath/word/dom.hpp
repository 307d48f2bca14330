// The round-based core in two shares, at two clocks per round, with its own generator.
//
// Whatever the bus brings is added to share 0, and a fresh word to both shares. So no register ever holds a
// share as it was written, and logic that sees the second one on the bus cannot also see the first.
// The shares meet only behind `held`.
#pragma once

#include "../../masking/gadgets.hpp"
#include "../../masking/generator.hpp"
#include "../../masking/word_comparator.hpp"
#include "dom_round.hpp"
#include "parallel.hpp"

namespace ascon {

struct WordDom {
    static constexpr bool keeps_output = true;

    // With guards the rounds draw nothing, and the widest draw is for a word.
    using Source = Generator<config::guards ? 32 : 64 * state_words, 2, 1>;

    // A command's second clock.
    enum class Phase : uint8_t { First, Sum, Reveal };

    struct Control {
        Source::Control generator;
        Phase phase;
        uint8_t step;  // Of the comparator.
        bool holding;  // `held` has the next output.
    };

    struct Data {
        TwoShares<State> state;
        TwoShares<KeyWords> key;
        CrossTerms crossed;
        WordComparator comparator;
        TwoShares<uint32_t>
            held;  // Zero but for one clock per output. A gate in its place would leak by glitches.
        uint32_t output;
        Source::Data generator;
    };

    static void split_into_registers(const Data& data) {
#pragma HLS ARRAY_PARTITION variable = data.state.share complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.key.share complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.crossed.of.share complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.comparator.differs.share complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.comparator.crossed.share complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.held.share complete dim = 0
        static_cast<void>(data);
    }

    static uint32_t output(const Data& data) { return data.output; }
    static bool tag_is_right(const Data& data) { return (data.output & 1) == 0; }

    static bool step(const Control& control, const Data& data, const WordCommand& command, bool offered,
                     uint8_t /*fresh*/, Control& next_control, Data& next) {
        const Work work = plan(control, command, offered);
        permute(data, command, work, next);
        for (unsigned s = 0; s < 2; ++s) {
#pragma HLS UNROLL
            step_share(s, control, data, command, work, next);
        }
        if (control.holding) next.output = data.held.share[0] ^ data.held.share[1];

        Source::step(control.generator, data.generator, work.draws, next_control.generator, next.generator);
        if (work.seeds) Source::seed(command.seed, next_control.generator, next.generator);

        // The bus cannot ask for the output of a write before it is there, so only a read waits for it.
        const bool awaits_output = work.reveals && !command.add_data && !command.clear;
        const bool ends_word = command.compare && control.step == WordComparator::steps_per_word - 1;
        const bool done =
            work.sums ? command.round || ends_word
                      : control.phase == Phase::Reveal || (work.begins && !work.multiplies && !awaits_output);
        next_control.phase = work.multiplies ? Phase::Sum : awaits_output ? Phase::Reveal : Phase::First;
        next_control.step = done || !offered ? 0 : (control.step + (work.sums ? 1 : 0)) & 3;
        next_control.holding = work.reveals;
        return offered && done;
    }

private:
    // A word's masks lie on wires that also serve a round. A bit of the state must not read such a wire
    // beside the cross term that it masks, and the linear layer reaches 0, 19 and 28 columns along row 0.
    static constexpr unsigned word_masks_at = config::guards ? 0 : 11;

    // What happens in this clock.
    struct Work {
        bool begins;      // The command, or a step of it.
        bool multiplies;  // In a round or in the comparator,
        bool sums;        // and the clock after.
        bool exchanges;
        bool refreshes;  // The word that is exchanged.
        bool flushes;    // The cross terms.
        bool reveals;
        bool seeds;
        bool draws;
    };

    static Work plan(const Control& control, const WordCommand& c, bool offered) {
        const bool folds = c.conclude && control.step != WordComparator::folding_steps;
        const bool multiplies = c.round || c.compare || folds;
        const bool exchanges = !c.round && !c.compare && !c.conclude && !c.reseeds;
        // A ciphertext leaves the rate shared badly. Fresh masks in every round make up for that, but guards
        // do not.
        const bool absorbs = c.add_data && c.word < 4;
        // A wipe passes this word when the state is zero, and its cross terms are masks alone.
        const bool flushes = c.clear && c.word == state_halves + 1;
        Work work{};
        work.refreshes = exchanges && !c.clear && (config::guards || !absorbs);
        const bool draws = work.refreshes || c.compare || folds || (!config::guards && (c.round || flushes));
        const bool has_masks = Source::full(control.generator) && !control.generator.warming;
        work.begins = offered && control.phase == Phase::First && (has_masks || !(draws || c.reseeds));
        work.multiplies = work.begins && multiplies;
        work.sums = control.phase == Phase::Sum;
        work.exchanges = work.begins && exchanges;
        work.flushes = work.begins && flushes;
        work.reveals = work.begins && !multiplies && (has_output(c) || c.conclude);
        work.seeds = work.begins && c.reseeds;
        work.draws = work.begins && draws;
        return work;
    }

    static State with_constant(unsigned s, const Data& data, const WordCommand& command) {
        return add_constant(data.state.share[s], s == 0 ? round_constant(command.word) : 0);
    }

    static void permute(const Data& data, const WordCommand& command, const Work& work, Data& next) {
        State masks{};
        for (unsigned row = 0; row < state_words; ++row) {
#pragma HLS UNROLL
            masks.x[row] = config::guards ? rotate_right(data.state.share[0].x[row], guard_offset)
                                          : data.generator.random.word[row % Source::Random::words];
        }
        if ((work.multiplies && command.round) || work.flushes)
            next.crossed = cross_terms(with_constant(0, data, command), data.state.share[1], masks);
    }

    static void step_share(unsigned s, const Control& control, const Data& data, const WordCommand& command,
                           const Work& work, Data& next) {
        const State& state = data.state.share[s];
        const WordOperands operands = word_operands(command);
        const uint32_t random = data.generator.random.get(word_masks_at, 32);
        const uint32_t word = word_of(state, command);
        const uint32_t brought = s == 0 ? operands.addend : 0;
        // The key's second share is added to its first. It gets new shares whenever it turns.
        const bool takes_key = command.add_key || (command.store_key && command.second_share);
        const uint32_t addend =
            brought ^ (takes_key ? data.key.share[s].word[0] : 0) ^ (work.refreshes ? random : 0);
        const uint32_t shown = (word ^ brought) & operands.shown;

        const bool ends_round = work.sums && command.round;
        next.state.share[s] =
            written(state, command, finish_round(s, with_constant(s, data, command), data.crossed),
                    (word & ~operands.replaced) ^ addend, ends_round || work.exchanges);
        if (work.exchanges && moves_key(command)) next.key.share[s] = turned(data.key.share[s], addend);

        const WordComparator& comparator = data.comparator;
        const uint8_t compared = comparator.operand(s, shown, command.conclude, control.step);
        if (work.multiplies && !command.round)
            comparator.multiply(s, compared, static_cast<uint8_t>(random), next.comparator);
        if (work.sums && !command.round) comparator.sum(s, compared, next.comparator);
        if (command.clear) next.comparator.differs.share[s] = next.comparator.crossed.share[s] = 0;

        const uint32_t verdict = command.conclude ? comparator.differs.share[s] & 1 : 0;
        next.held.share[s] = work.reveals ? shown | verdict : 0;
    }
};

}  // namespace ascon
