// The word-at-a-time datapath that the configuration asks for. mode/word/command.hpp says how to drive it.
#pragma once

#include "../../spec/built.hpp"
#include "alu.hpp"
#include "rounds.hpp"
#include "serial.hpp"
#include "ti_serial.hpp"

namespace ascon {

static_assert(config::unroll == 1 && config::partition == 1 && config::interleave == 1,
              "unroll, partition and interleave do not apply to this front end");

constexpr bool is_alu = built_identity.datapath == wire::DatapathKind::Alu;
constexpr bool is_serial = built_identity.datapath == wire::DatapathKind::Serial;

static_assert(!masked || (is_serial && config::masking == 2),
              "the only masked form of this front end is masking=ti with datapath=serial");

using WordDatapath =
    If<is_serial, If<masked, WordTiSerial, WordSerial>::Type, If<is_alu, WordAlu, WordRounds>::Type>::Type;

}  // namespace ascon
