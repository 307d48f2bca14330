// A live sender ends once its replies are taken. A live receiver ends at a TLAST, which each abort supplies,
// so it may take several.
#include "protocol/frames/session.hpp"
#include "transport/xrt/movers.hpp"

namespace ascon::host {

void drain_frames_core(Movers& movers, std::chrono::milliseconds timeout) {
    // The most that a working core returns: a reply, what is left of a cut one, and answers to aborts.
    constexpr unsigned usual_packets = 16;
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    const auto keep_waiting = [&] {
        if (std::chrono::steady_clock::now() < deadline) return;
        throw DeviceTimeout("TIMEOUT: the core did not answer an abort within " +
                            std::to_string(timeout.count()) + " ms; if this lasts, load the firmware again");
    };
    frames::Session session;
    Sender& aborter = movers.aborter;
    Receiver& receiver = movers.output;
    bool abort_due = true;
    for (unsigned packets = 0;;) {
        if (aborter.run.wait({}) && (abort_due || aborter.run.failed())) {
            aborter.start(movers.spare_input.part(0, session.pack_abort(movers.spare_input.memory())));
            abort_due = false;
        }
        if (!receiver.run.live()) receiver.start(movers.spare_output, timeout / 4);
        if (!receiver.run.wait(glance)) {
            keep_waiting();
            continue;
        }
        const mover::Report report = receiver.run.failed() ? mover::Report{} : receiver.fetch();
        if (report.end == mover::End::Last &&
            session.accept_abort({receiver.target.memory().data, report.bytes})) {
            break;
        }
        abort_due |= receiver.run.failed() || report.end == mover::End::Idle;
        // A core that keeps answering is not late just because this thread was kept off the CPU.
        if (++packets > usual_packets) keep_waiting();
    }
    for (MoverRun* run : movers.runs()) {
        while (!run->wait(glance)) keep_waiting();
    }
}

}  // namespace ascon::host
