// The only way out of the shares: ciphertext, plaintext and an encryption's tag, or one bit for a received
// tag.
#pragma once

#include "comparator.hpp"
#include "permutation.hpp"
#include "tree_comparator.hpp"

namespace ascon {

// The tree is for cores that draw 320 bits a round anyway. Its area grows with the square of the shares.
constexpr bool compares_by_tree = shares == 2 && config::partition == 1 && !config::guards;
using TagComparator = If<compares_by_tree, TreeComparator, Comparator>::Type;

struct Revealer {
    struct Control {
        bool reveal;  // For the command that the permutation has taken.
        bool compare;
        bool holding;  // `held` has a result.
        bool busy;
        TagComparator::Control comparator;
    };

    struct Data {
        ByteEnables enables;  // In the order of the state's words.
        // Zero but for one clock per result. A gate in place of this register would leak through glitches.
        Shared<Block> held;
        TagComparator::Data comparator;
    };

    template <unsigned Size>
    static Result step(const Control& control, const Data& data, const Command& command, bool take,
                       const Outcome& outcome, const Bits<Size>& random, Control& next_control, Data& next) {
        const bool reveal = outcome.done && control.reveal;
        const bool compare = outcome.done && control.compare;
        for (unsigned s = 0; s < shares; ++s) {
#pragma HLS UNROLL
            next.held.share[s] = keep_bytes(outcome.words.share[s], reveal ? data.enables : 0);
            if (compare)
                next.comparator.difference.share[s] = keep_bytes(outcome.words.share[s], data.enables);
        }
        TagComparator::step(control.comparator, data.comparator, compare, take && command.wipe, random,
                            next_control.comparator, next.comparator);

        // A ring cannot wait for `held`. There every result takes that clock, and only a comparison holds it
        // up.
        const bool late_done = control.holding || control.comparator.done;
        next_control.holding = masked_ring ? outcome.done && !compare : reveal;
        if (masked_ring ? control.comparator.done : late_done) next_control.busy = false;
        if (take) {
            next_control.compare = command.compare;
            next_control.reveal = (command.squeeze || command.tag) && !command.compare;
            next_control.busy = masked_ring ? command.compare : command.squeeze || command.tag;
            next.enables = reorder(command.enables, command.big_endian);
        }
        Result result{};
        result.done = late_done || (!masked_ring && outcome.done && !control.busy);
        result.words = unmask(data.held);
        result.mismatch = !TagComparator::matches(data.comparator);
        return result;
    }
};

}  // namespace ascon
