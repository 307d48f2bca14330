// The datapath that the configuration asks for. mode/block/command.hpp says how to drive it.
#pragma once

#include "dom.hpp"
#include "dom_ring.hpp"
#include "iterative.hpp"
#include "leveled.hpp"
#include "masked.hpp"
#include "ring.hpp"
#include "sliced.hpp"
#include "sliced_dom.hpp"
#include "ti.hpp"

namespace ascon {

constexpr bool sliced = config::partition != 1;
constexpr bool threshold = config::masking == 2;

// The choice below would quietly leave out one parameter of each of these pairs.
static_assert(config::unroll == 1 || (!sliced && config::interleave == 1),
              "unroll cannot be combined with partition or interleave");
static_assert(config::interleave == 1 || !sliced, "interleave cannot be combined with partition");
static_assert(!masked_ring || (config::interleave == DomRing::slots && config::masking == 1 &&
                               !config::leveled && !config::guards),
              "interleave cannot be combined with masking, except for interleave=2 with plain dom");
static_assert(!masked_ring || all_selected(is_standard), "interleave takes only the variants of SP 800-232");
static_assert(config::unroll == 1 || !masked,
              "a masked core cannot be unrolled: glitches would join its shares");
static_assert(!threshold || !sliced, "masking=ti cannot be combined with partition");
static_assert(!config::leveled || config::masking == 1, "leveled needs masking=dom");
constexpr bool like_leveled1 =
    config::leveled && config::partition == 2 && config::order == 1 && !config::gadget;
static_assert(
    !config::guards ||
        (config::masking == 1 && config::order <= 2 && ((!sliced && !config::leveled) || like_leveled1)),
    "guards needs masking=dom at order 1 or 2, and neither partition nor leveled except as leveled1");
static_assert(!config::gadget || (config::leveled && sliced && config::partition <= config::shares),
              "gadget needs leveled, and a partition from 2 to the number of shares");

using RoundBased = If<config::interleave != 1, Ring<config::interleave>, Iterative<config::unroll>>::Type;
using Unmasked = If<sliced, Sliced<config::partition>, RoundBased>::Type;
using AnyDom = If<sliced, SlicedDom<config::partition>, If<masked_ring, DomRing, Dom>::Type>::Type;
using FullyMasked = Masked<If<threshold, Threshold, AnyDom>::Type>;
using AnyMasked = If<config::leveled, Leveled<FullyMasked, config::partition>, FullyMasked>::Type;
using Datapath = If<masked, AnyMasked, Unmasked>::Type;

}  // namespace ascon
