// 64 / `Slices` S-boxes, and as many columns of the diffusion layer and of the key and data paths.
// The state moves between two shift registers, so no bit of it needs a multiplexer of its own.
//
//     substituted (rotating) -> diffuse -> inject -> diffused -> S-boxes -> substituted
#pragma once

#include "../../mode/block/command.hpp"
#include "passes.hpp"
#include "slice.hpp"

namespace ascon {

template <unsigned Slices>
struct Sliced {
    using Columns = Slice<64 / Slices>;

    struct Control {
        Passes<Slices, 0> passes;
        bool done;
    };

    struct Data {
        State substituted;
        State diffused;
        Key key;  // Its tail rotates once during each command.
        Block result;
    };

    static void split_into_registers(const Data& data) {
#pragma HLS ARRAY_PARTITION variable = data.substituted.x complete dim = 0
#pragma HLS ARRAY_PARTITION variable = data.diffused.x complete dim = 0
        static_cast<void>(data);
    }

    static bool takes(const Control& control, const Command& command) {
        return control.passes.takes(command);
    }

    static Result step(const Control& control, const Data& data, const Command& command, bool offered,
                       Control& next_control, Data& next) {
        const auto& passes = control.passes;
        // The diffusion layer commutes with rotation, so its lowest columns are always the ones that are due.
        const State permuted = diffuse(data.substituted);
        Injection slice{};
        if (passes.injecting) {
            const Operands due = operand_slices(command, data.key, passes.slice);
            const Block key_slice = choose(command.store_key, due.block, due.key);
            next.key.tail = Columns::push(data.key.tail, choose(command.wipe, Block{}, key_slice));
            const Replaced whole = replaced(command);
            slice = {addend(command, due), {Columns::of(whole.rate, passes.slice), whole.all}, command.tag};
            next.result =
                Columns::push(data.result, choose(command.wipe, Block{}, result_words(permuted, slice)));
        }
        if (!passes.idle()) {
            const State boxes =
                substitute(add_constant(data.diffused, Columns::of(passes.constant(), passes.slice)));
            next.substituted =
                Columns::push(data.substituted, choose(passes.substituting, boxes, data.substituted));
            next.diffused = Columns::push(data.diffused, when(passes.diffusing, inject(permuted, slice)));
        }

        const bool take = offered && takes(control, command);
        const bool begins = offered && passes.idle();
        if (begins) next.key.head = next_key(data.key, command).head;
        next_control.passes = passes.after_clock(command, offered);
        next_control.done = take;
        return unmasked_result(control.done, data.result);
    }

private:
    static Operands operand_slices(const Command& command, const Key& rotated, unsigned index) {
        Operands o = Columns::of(operands(command, Key{{}, rotated.head}), index);
        const uint64_t k0 = rotated.tail.word[0];
        const uint64_t k1 = rotated.tail.word[1];
        o.key = rotated.tail;
        if (selected_variant(command.variant).key_bytes == 20) {
            // Its head moves a 160-bit key on by half a word, and the other half of a word is 32 columns
            // away.
            const bool upper = index >= Slices / 2;
            o.aligned_key[0] |= upper ? 0 : k0 >> 32;
            o.aligned_key[1] = upper ? k0 >> 32 : k1 >> 32;
            o.aligned_key[2] = upper ? k1 >> 32 : 0;
        } else {
            o.aligned_key[0] = k0;
            o.aligned_key[1] = k1;
        }
        return o;
    }
};

}  // namespace ascon
