// The whole core as a pure next-state function. One call of `step` is one clock.
//
//     s_axis -> sequencer -> work register -> datapath -> replier -> m_axis
#pragma once

#include "datapath/dom.hpp"
#include "datapath/iterative.hpp"
#include "datapath/leveled.hpp"
#include "datapath/masked.hpp"
#include "datapath/ring.hpp"
#include "datapath/sliced.hpp"
#include "datapath/sliced_dom.hpp"
#include "datapath/ti.hpp"
#include "reply.hpp"
#include "sequencer.hpp"

namespace ascon {

template <bool Condition, typename Then, typename Else>
struct If {
    using Type = Then;
};
template <typename Then, typename Else>
struct If<false, Then, Else> {
    using Type = Else;
};

constexpr bool sliced = config::partition != 1;
constexpr bool threshold = config::masking == 2;

using RoundBased = If<config::interleave != 1, Ring<config::interleave>, Iterative<config::unroll>>::Type;
using Unmasked = If<sliced, Sliced<config::partition>, RoundBased>::Type;
using AnyDom = If<sliced, SlicedDom<config::partition>, Dom>::Type;
using FullyMasked = Masked<If<threshold, Threshold, AnyDom>::Type>;
using AnyMasked = If<config::leveled, Leveled<FullyMasked, config::partition>, FullyMasked>::Type;
using Datapath = If<masked, AnyMasked, Unmasked>::Type;

// Reset clears this.
struct Control {
    Sequencer sequencer;
    bool offered;  // The work register is full.
    Datapath::Control datapath;
    Replier::Control replier;
};

// Reset leaves this alone, so that shift registers can be inferred. Commands wipe it.
struct Data {
    Work work;
    Datapath::Data datapath;
    Replier::Data replier;
};

struct Core {
    Control control;
    Data data;
};

inline bool has_room(const Core& now) {
    return !now.control.offered || Datapath::takes(now.control.datapath, now.data.work.command);
}

// Depends on registers only, as TREADY should.
inline bool wants_input(const Core& now) { return has_room(now) && !passes_turn(now.control.sequencer); }

// `next` starts as a copy of `now`.
inline Output step(const Core& now, const Input& in, Core& next) {
    const Control& control = now.control;
    const Work& work = now.data.work;

    const Result result = Datapath::step(control.datapath, now.data.datapath, work.command, control.offered,
                                         next.control.datapath, next.data.datapath);
    if (has_room(now)) {
        if (control.offered) Replier::expect(work.command, work.reply, next.data.replier);
        const bool acts = in.valid || passes_turn(control.sequencer);
        // Work that is never offered is harmless, so the wide register need not wait for TVALID, which is
        // late. A masked core takes nothing from an idle bus, where old shares may linger.
        const bool loads = acts || !masked;
        if (loads) next.data.work = sequence(control.sequencer, in, next.control.sequencer);
        if (!acts) next.control.sequencer = control.sequencer;
        next.control.offered = acts && makes_work(control.sequencer, in);
    }
    return Replier::step(control.replier, now.data.replier, result, next.control.replier, next.data.replier);
}

}  // namespace ascon
