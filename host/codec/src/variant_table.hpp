// ascon::variant() as an array, for looking up at run time.
#pragma once

#include <array>

#include "ascon/cipher/variants.hpp"

namespace ascon::codec {

inline constexpr std::array<Variant, variant_count> variant_table = [] {
    std::array<Variant, variant_count> table{};
    for (unsigned code = 0; code < variant_count; ++code) table[code] = variant(code);
    return table;
}();

}  // namespace ascon::codec
