// Settles the fate of each job, in the order of arrival, once the loop has marked it. It takes a job every
// second clock. This is the gate that plaintext waits behind: nothing is sent without an order from here.
#pragma once

#include "compare.hpp"
#include "ports.hpp"

namespace ascon {
namespace ethernet {

struct Release {
    struct Control {
        uint16_t retired;  // The oldest job without a fate.
        bool judging;
        bool deciding;
        bool ordering;
        bool order_waits;
        bool authentic;
        Record judged;
        Record decided;
        Fate fate;
        Order order;
        bool is_new;
        uint64_t
            skipped;  // Numbers between the highest so far and this one. It wraps if this one is not new.
        // Jobs before the barrier may have met an earlier key of these associations, whose window is gone.
        uint8_t changed;
        uint16_t barrier;
    };

    static Event settled(const Control& control) { return {control.ordering, control.fate}; }
    static bool is_idle(const Control& control) { return !control.deciding && !control.order_waits; }

    static void step(Direction d, const Control& control, bool may_order, bool order_taken,
                     const Settings& settings, const KeyChange& change, uint16_t started,
                     const Fetched& fetched, Control& next, Accesses& ram) {
        ram.marks.read = ram.records.read = {true, control.retired};
        // For one clock after a job is taken, the RAMs still show that job.
        const bool takes = !control.judging && fetched.marks.lap == (control.retired < queue_jobs) &&
                           may_order && !(receives(d) && change.soon);
        if (takes) next.retired = job_pointer(control.retired + 1);
        next.judging = takes;
        next.judged = load(fetched.records);
        if (receives(d)) {
            next.judged.fate = after_cipher(control, fetched);
            next.authentic = next.judged.fate == Fate::Passed;
            follow_keys(control, change, started, next);
            move_window(control, change, fetched, next, ram);
        }

        next.deciding = control.judging;
        next.decided = control.judged;

        next.ordering = control.deciding;
        next.order_waits = control.deciding || (control.order_waits && !order_taken);
        next.fate = receives(d) ? after_window(control, settings.window) : control.decided.fate;
        if (control.deciding) next.order = order_for(d, control.decided, next.fate);
    }

private:
    static Fate after_cipher(const Control& control, const Fetched& fetched) {
        const Record frame = load(fetched.records);
        if (frame.fate != Fate::Passed) return frame.fate;
        if (has_lane(control.changed, frame.association % associations)) return Fate::NoKey;
        return fetched.marks.mismatch ? Fate::BadTag : Fate::Passed;
    }

    static void follow_keys(const Control& control, const KeyChange& change, uint16_t started,
                            Control& next) {
        if (control.retired == control.barrier) next.changed = 0;
        if (change.now) {
            next.changed |= 1u << change.association % associations;
            next.barrier = started;
        }
    }

    // Only a good tag moves it.
    static void move_window(const Control& control, const KeyChange& change, const Fetched& fetched,
                            Control& next, Accesses& ram) {
        const Record& frame = control.judged;
        next.skipped = frame.number + ~fetched.highest;
        next.is_new = carries(frame.number, ~fetched.highest, next.skipped);

        const Write<uint64_t> write{(control.judging && control.authentic && next.is_new) || change.now,
                                    change.now ? change.association : frame.association,
                                    change.now ? change.used : frame.number};
        ram.highest = {{true, load(fetched.records).association}, write};
        ram.epochs.write = {write.enable, write.at, write.value >> epoch_shift};
    }

    static Fate after_window(const Control& control, uint32_t window) {
        const bool in_window = control.is_new || carries(control.skipped, window, control.skipped + window);
        return control.decided.fate == Fate::Passed && !in_window ? Fate::Replayed : control.decided.fate;
    }

    static Order order_for(Direction d, const Record& frame, Fate fate) {
        Order order{};
        order.row = row_index(frame.row);
        order.sends = fate == Fate::Passed || fate == Fate::Clear;
        order.tagged = frame.fate == Fate::Passed;
        const unsigned growth = !order.tagged ? 0 : receives(d) ? -sectag_bytes : added_bytes;
        order.overrun = signed_length(~within_frame(frame.length) + (1 - growth));
        if (receives(d)) return order;
        order.association = frame.association % associations;
        order.short_length = frame.short_length % 64;
        order.number = static_cast<uint32_t>(frame.number);
        return order;
    }
};

}  // namespace ethernet
}  // namespace ascon
