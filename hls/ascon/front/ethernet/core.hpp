// One direction of the Ethernet encryptor as a pure next-state function. One call of `step` is one clock.
//
//     frames -> intake -> jobs -> scheduler, admission -> records, marks -> release -> orders -> sender ->
//     frames
//                  `----> inbox ---> feeder <-> loop ---> outbox -----------------------------------^
#pragma once

#include "feeder.hpp"
#include "intake.hpp"
#include "queue.hpp"
#include "registers.hpp"
#include "release.hpp"
#include "sender.hpp"

namespace ascon {
namespace ethernet {

// Reset clears this.
struct Control {
    Registers::Control registers;
    Counters::Control counters;
    Intake::Control intake;
    Queue<queue_jobs> jobs;
    Scheduler::Control scheduler;
    Admission::Control admission;
    Feeder::Control feeder;
    Loop::Control loop;
    Release::Control release;
    Queue<short_queue> orders;
    Sender::Control sender;
    Queue<short_queue> output;
};

// Reset leaves this alone, so that reset pins can mask bytes. The clocks after a reset flush it.
struct Data {
    Registers::Data registers;
    Intake::Data intake;
    Feeder::Data feeder;
    Loop::Data loop;
    Sender::Data sender;
    Fetched fetched;
};

struct Core {
    Control control;
    Data data;
};

inline Outputs outputs(const Core& now) {
    const Control& control = now.control;
    return {control.intake.ready, control.output.has_head, now.data.fetched.output,
            control.registers.clock.after[Registers::Answered], control.registers.answer};
}

// `next` starts as a copy of `now`. The caller then carries out the accesses, into `next.data.fetched`.
inline Accesses step(Direction d, const Core& now, const Inputs& in, Core& next) {
    const Control& control = now.control;
    const Data& data = now.data;
    const Fetched& fetched = data.fetched;
    const Settings& settings = control.registers.settings;
    const KeyChange change = Registers::key_change(control.registers, data.registers);
    const bool clearing = Registers::clears(control.registers);
    Accesses ram{};

    Registers::step(d, control.registers, data.registers, in.request, control.admission, control.counters,
                    next.control.registers, next.data.registers);
    Counters::step(d, control.counters, Intake::dropped(control.intake), Release::settled(control.release),
                   clearing, fetched, next.control.counters, ram);

    Intake::step(d, control.intake, data.intake, in.beat, settings,
                 {control.sender.first_row, control.sender.taken}, fetched, next.control.intake,
                 next.data.intake, ram);
    ram.jobs =
        control.jobs.step(Intake::has_job(control.intake), store(Intake::job(control.intake), Packing<>{}),
                          Scheduler::starts(control.scheduler, control.jobs.has_head), next.control.jobs);

    Scheduler::step(d, control.scheduler, control.jobs.has_head, load(fetched.jobs), clearing,
                    next.control.scheduler);
    const Ticket ticket = Admission::step(d, control.admission, control.scheduler.segments[0].after[Admit],
                                          change, fetched, next.control.admission, ram);
    Loop::step(d, control.loop, data.loop, control.scheduler, ticket, data.feeder.supplies, fetched.tags,
               next.control.loop, next.data.loop);
    Feeder::step(d, control.feeder, control.scheduler, data.loop, fetched, next.control.feeder,
                 next.data.feeder, ram);
    if (clearing) ram.marks.write = {true, control.registers.cleared, Mark{}};

    const bool has_room = !control.output.half_full;
    const bool has_order = queues_orders ? control.orders.has_head : control.release.order_waits;
    const bool takes_order = Sender::takes(control.sender, has_order, has_room);
    const bool may_order = queues_orders ? !control.orders.half_full : Release::is_idle(control.release);
    Release::step(d, control.release, may_order && !clearing, takes_order, settings, change,
                  control.scheduler.started, fetched, next.control.release, ram);
    ram.orders = control.orders.step(control.release.ordering, control.release.order, takes_order,
                                     next.control.orders);

    Sender::step(d, control.sender, data.sender, choose(queues_orders, fetched.orders, control.release.order),
                 takes_order, has_room, fetched, next.control.sender, next.data.sender, ram);
    ram.output =
        control.output.step(control.sender.gives, data.sender.beat, in.output_ready, next.control.output);
    return ram;
}

}  // namespace ethernet
}  // namespace ascon
