// Settles the fate of each job, in the order of arrival, once the loop has marked it. It takes a job every
// second clock. This is the gate that plaintext waits behind: nothing is sent without an order from here.
#pragma once

#include "ports.hpp"

namespace ascon {
namespace ethernet {

struct Release {
    struct Control {
        uint16_t retired;  // The oldest job without a fate.
        bool judging;
        bool deciding;
        bool ordering;
        bool stale;
        bool mismatch;
        Record judged;
        Record decided;
        Record order;
        bool is_new;
        bool within_half;  // `behind` is all of the distance to the highest number so far.
        uint32_t behind;
        // Jobs before the barrier may have met an earlier key of these associations, whose window is gone.
        uint8_t changed;
        uint16_t barrier;
    };

    static Event settled(const Control& control) { return {control.ordering, control.order.fate}; }

    static void step(Direction d, const Control& control, bool has_room, const Settings& settings,
                     const KeyChange& change, uint16_t started, const Fetched& fetched, Control& next,
                     Accesses& ram) {
        ram.marks.read = ram.records.read = {true, control.retired};
        // For one clock after a job is taken, the RAMs still show that job.
        const bool takes = !control.judging && fetched.marks.lap == (control.retired < queue_jobs) &&
                           has_room && !change.soon;
        if (takes) next.retired = job_pointer(control.retired + 1);
        next.judging = takes;
        next.judged = fetched.records;
        next.mismatch = fetched.marks.mismatch;

        next.deciding = control.judging;
        next.decided = control.judged;
        if (receives(d)) {
            follow_keys(control, change, started, fetched.records.association, next);
            judge(control, change, fetched, next, ram);
        }

        next.ordering = control.deciding;
        next.order = order_for(d, control, settings);
    }

private:
    static void follow_keys(const Control& control, const KeyChange& change, uint16_t started,
                            unsigned association, Control& next) {
        next.stale = has_lane(control.changed, association % associations);
        if (control.retired == control.barrier) next.changed = 0;
        if (change.now) {
            next.changed |= 1u << change.association % associations;
            next.barrier = started;
        }
    }

    // Only a good tag moves the window.
    static void judge(const Control& control, const KeyChange& change, const Fetched& fetched, Control& next,
                      Accesses& ram) {
        const Record& frame = control.judged;
        const bool deciphered = frame.fate == Fate::Passed;
        if (deciphered && control.mismatch) next.decided.fate = Fate::BadTag;
        if (deciphered && control.stale) next.decided.fate = Fate::NoKey;

        const uint64_t highest = fetched.highest;
        const uint64_t behind = highest - frame.number;
        const bool is_new = ((~highest & frame.number) | (~(highest ^ frame.number) & behind)) >> 63 != 0;
        next.is_new = is_new;
        next.within_half = behind >> 32 == 0;
        next.behind = static_cast<uint32_t>(behind);

        const bool moves = control.judging && next.decided.fate == Fate::Passed && is_new;
        const Write<uint64_t> write{moves || change.now, change.now ? change.association : frame.association,
                                    change.now ? change.used : frame.number};
        ram.highest = {{true, fetched.records.association}, write};
        ram.epochs.write = {write.enable, write.at, write.value >> epoch_shift};
    }

    static Record order_for(Direction d, const Control& control, const Settings& settings) {
        Record order = control.decided;
        const bool fresh = control.is_new || (control.within_half && control.behind < settings.window);
        const bool tagged = order.fate == Fate::Passed;
        if (receives(d) && tagged && !fresh) order.fate = Fate::Replayed;
        order.length = within_frame(order.length + (!tagged ? 0 : receives(d) ? -sectag_bytes : added_bytes));
        if (receives(d)) order.number = order.association = 0;
        return order;
    }
};

}  // namespace ethernet
}  // namespace ascon
