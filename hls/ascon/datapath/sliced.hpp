// 64 / `Slices` S-boxes, and as many columns of the diffusion layer and of the key and data paths.
// The state moves between two shift registers, so no bit of it needs a multiplexer of its own.
//
//     substituted (rotating) -> diffuse -> inject -> diffused -> S-boxes -> substituted
#pragma once

#include "../command.hpp"
#include "../passes.hpp"
#include "../slice.hpp"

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
        Key key;
        Block result;
    };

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
            slice = Columns::injection_of(command, operands(command, data.key), passes.slice);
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
        if (take) next.key = next_key(data.key, command);
        next_control = {passes.after_clock(command, offered), take};
        return {control.done, data.result, false};
    }
};

}  // namespace ascon
