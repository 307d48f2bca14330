// Generated from python/ascon_hls/spec/parameters.py. Change that, and run `make spec`.
// clang-format off
#pragma once

#include "ascon_config.hpp"
#include "identity.hpp"

namespace ascon {

constexpr wire::Identity built_identity{
    config::algorithms,
    config::unroll,
    config::partition,
    config::interleave,
    config::masking,
    config::order,
    config::leveled,
    config::guards,
    config::gadget,
    static_cast<wire::FrontEnd>(config::front),
    static_cast<wire::DatapathKind>(config::datapath),
};

}  // namespace ascon
