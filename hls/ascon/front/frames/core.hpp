// The whole core as a pure next-state function. One call of `step` is one clock.
//
//     s_axis -> sequencer -> work register -> datapath -> replier -> m_axis
#pragma once

#include "../../datapath/block/choice.hpp"
#include "reply.hpp"
#include "sequencer.hpp"

namespace ascon {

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
