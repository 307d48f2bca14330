// The variants that this build selects. Everything about the others folds away.
#pragma once

#include "ascon_config.hpp"
#include "variants.hpp"

namespace ascon {

constexpr bool masked = config::shares > 1;

constexpr bool is_selected(unsigned code) { return ((config::algorithms >> code) & 1) != 0; }

// The smallest all-ones mask that holds `most`. A counter masked with it has no spare bits.
constexpr unsigned covering(unsigned most) {
    most |= most >> 1;
    most |= most >> 2;
    most |= most >> 4;
    return most | most >> 8;
}

// A multiplexer between values. `?:` between two objects would choose a pointer, which HLS refuses.
template <typename T>
T choose(bool condition, T then, T otherwise) {
    if (condition) return then;
    return otherwise;
}

constexpr unsigned first_selected() {
    unsigned code = 0;
    while (!is_selected(code)) ++code;
    return code;
}

constexpr unsigned last_selected() {
    unsigned code = variant_count - 1;
    while (!is_selected(code)) --code;
    return code;
}

constexpr unsigned fewest_rounds() {
    unsigned fewest = full_rounds;
    for (unsigned code = 0; code < variant_count; ++code) {
        if (is_selected(code) && variant(code).rounds < fewest) fewest = variant(code).rounds;
    }
    return fewest;
}

// A multiplexer over the selected rows of the table, and a constant if there is only one.
inline Variant selected_variant(unsigned code) {
    constexpr unsigned first = first_selected();
    constexpr unsigned mask = covering(last_selected());
    Variant found = variant(first);
#ifndef __SYNTHESIS__
    if (code == first) return found;  // For the speed of native code.
#endif
    for (unsigned row = first + 1; row < variant_count; ++row) {
#pragma HLS UNROLL
        if (is_selected(row) && (code & mask) == row) found = variant(row);
    }
    return found;
}

// The steps of a permutation less one, when `Rounds` rounds take `Steps` steps, and 0 for no permutation.
// A choice between constants, so that no divider is built.
template <unsigned Rounds, unsigned Steps = 1>
uint8_t steps_after_first(unsigned rounds) {
    return rounds == 12  ? (12 * Steps - 1) / Rounds
           : rounds == 8 ? (8 * Steps - 1) / Rounds
           : rounds == 6 ? (6 * Steps - 1) / Rounds
                         : 0;
}

}  // namespace ascon
