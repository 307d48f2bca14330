// The word-at-a-time datapath that the configuration asks for. mode/word/command.hpp says how to drive it.
#pragma once

#include "../../spec/built.hpp"
#include "alu.hpp"
#include "dom.hpp"
#include "rounds.hpp"
#include "serial.hpp"
#include "ti_serial.hpp"

namespace ascon {

static_assert(config::unroll == 1 && config::partition == 1 && config::interleave == 1,
              "unroll, partition and interleave do not apply to this front end");

constexpr bool is_alu = built_identity.datapath == wire::DatapathKind::Alu;
constexpr bool is_serial = built_identity.datapath == wire::DatapathKind::Serial;

constexpr bool is_dom = config::masking == 1;

static_assert(
    !masked || (is_dom ? config::order == 1 && !config::leveled && !is_serial && !is_alu : is_serial),
    "the masked forms of this front end are masking=dom at order 1, and masking=ti with datapath=serial");

using WordDatapath = If<is_serial, If<masked, WordTiSerial, WordSerial>::Type,
                        If<is_alu, WordAlu, If<masked, WordDom, WordRounds>::Type>::Type>::Type;

}  // namespace ascon
