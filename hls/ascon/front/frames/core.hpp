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
    bool awake;    // A masked core has ordered the wipe that follows a reset.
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

inline bool is_waking(const Core& now) { return masked && !now.control.awake; }
inline bool offers_seed(const Core& now) {
    return masked && now.control.offered && now.data.work.command.seed;
}

// The beat after a seed waits for the verdict on it. That costs nothing, as its work waits for the warm-up.
inline bool has_room(const Core& now) {
    if (offers_seed(now)) return false;
    return !now.control.offered || Datapath::takes(now.control.datapath, now.data.work.command);
}

// Depends on registers only, as TREADY should.
inline bool wants_input(const Core& now) {
    return !is_waking(now) && has_room(now) && !passes_turn(now.control.sequencer);
}

// A seed is judged in the work register. At the port, its wires also carry all shares of a key.
inline void take_seed(const Work& work, Core& next) {
    Replier::expect(work.command, work.reply, next.data.replier);
    accept_seed(!Trivium::is_zero_seed(work.command.block), next.control.sequencer);
    next.control.offered = false;
}

// `next` starts as a copy of `now`.
inline Output step(const Core& now, Input in, Core& next) {
    const Control& control = now.control;
    const Work& work = now.data.work;

    const Result result = Datapath::step(control.datapath, now.data.datapath, work.command, control.offered,
                                         next.control.datapath, next.data.datapath);
    // After a reset, a masked core wipes itself as for an abort, but answers nothing.
    if (is_waking(now)) in.valid = in.abort = next.control.awake = true;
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
    if (is_waking(now)) next.data.work.reply = Reply{};
    if (offers_seed(now) && Datapath::takes(control.datapath, work.command)) take_seed(work, next);
    return Replier::step(control.replier, now.data.replier, result, next.control.replier, next.data.replier);
}

}  // namespace ascon
