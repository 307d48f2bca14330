// The whole packet engine as a pure next-state function. One call of `step` is one clock.
//
//     keys, descriptors -> admission -> intake -> scheduler -> pipeline -> release -> results
//                               packets --^ inbox ------------^       outbox -> sender -> packets
#pragma once

#include "intake.hpp"
#include "pipeline.hpp"
#include "release.hpp"
#include "sender.hpp"

namespace ascon {
namespace packet {

// Reset clears this.
struct Control {
    Admission::Control admission;
    Intake::Control intake;
    Scheduler::Control scheduler;
    Pipeline::Control pipeline;
    Release::Control release;
    Sender::Control sender;
};

// Reset leaves this alone, so that reset pins can mask bytes. The clocks after a reset flush it,
// all but the nonce counter.
struct Data {
    Admission::Data admission;
    Pipeline::Data pipeline;
    Release::Data release;
    Sender::Data sender;
    Fetched fetched;
};

struct Engine {
    Control control;
    Data data;
};

inline Outputs outputs(const Engine& now) {
    const Control& control = now.control;
    return {Admission::takes_key(control.admission), Admission::takes_descriptor(control.admission),
            Intake::is_ready(control.intake), Sender::beat(control.sender, now.data.sender),
            Release::result(control.release, now.data.release)};
}

// `next` starts as a copy of `now`. The caller then carries out the accesses, reads first, into
// `next.data.fetched`.
inline Accesses step(const Engine& now, const Inputs& in, Engine& next) {
    const Control& control = now.control;
    const Data& data = now.data;
    const Fetched& fetched = data.fetched;

    // The release shares its RAM ports, and takes the clocks that the others leave.
    const bool clearing = Admission::clears(control.admission);
    const bool ports_free = !clearing && !Pipeline::reads_label_next(control.pipeline) &&
                            !Admission::copies_key_next(control.admission);
    const bool releases = control.release.reading;
    const uint16_t oldest = job_index(control.release.retired);

    Accesses ram{};
    Admission::step(control.admission, data.admission, in, fetched, Intake::takes_ticket(control.intake),
                    control.release.retired, next.control.admission, next.data.admission);
    Intake::step(control.intake, control.admission.ticket, in.data, control.sender.pointer,
                 next.control.intake);
    const Turn turn = Scheduler::step(control.scheduler, fetched, control.intake.queued,
                                      next.control.scheduler, ram.tasks.read);
    Pipeline::step(control.pipeline, data.pipeline, turn, fetched, clearing, next.control.pipeline,
                   next.data.pipeline);
    Release::step(control.release, data.release, fetched, ports_free,
                  Sender::takes(control.sender, in.data_ready), in.result_ready, next.control.release,
                  next.data.release);
    Sender::step(control.sender, data.sender, fetched, control.release.sends, control.release.job,
                 control.release.verdict, in.data_ready, next.control.sender, next.data.sender);

    Admission::access(control.admission, data.admission, {releases, oldest}, ram);
    Intake::access(control.intake, in.data, ram);
    Pipeline::access(control.pipeline, data.pipeline, ram);
    ram.deliveries.read = {true, oldest};
    ram.labels.read = {true, releases ? oldest : ram.job_keys.read.at};
    ram.marks.read = {true, oldest};
    if (clearing) ram.marks.write = {true, job_index(control.admission.slot), Mark{}};
    ram.outbox.read = {Sender::moves(control.sender, in.data_ready), control.sender.pointer};
    return ram;
}

}  // namespace packet
}  // namespace ascon
