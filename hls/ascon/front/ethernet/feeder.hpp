// Joins the loop to the RAMs. Each point reads its blocks from one bank of the inbox and writes them to the
// same place of the outbox. At the end of a frame's last lap, its tag is stored or compared, and its job is
// marked.
//
// A frame lies in the buffers as it arrived. The payload starts 12 bytes into a block, so a turn moves the
// back of one block and the front of the next. These are the turns that move a plain frame's parts:
//
//     | addresses   . type  | payload     .       | ...
//     | turn 2      . turn 3              . turn 4
#pragma once

#include "compare.hpp"
#include "loop.hpp"

namespace ascon {
namespace ethernet {

struct Feeder {
    struct Control {
        Delay<Front, turn_clocks> early;
        bool mismatch;
    };

    struct Data {
        Loop::Supply supplies[banks];
    };

    static void step(Direction d, const Control& control, const Scheduler::Control& schedule,
                     const Loop::Data& loop, const Fetched& fetched, Control& next_control, Data& next,
                     Accesses& ram) {
        for (unsigned s = 0; s < banks; ++s) {
            const Turn* turn = schedule.segments[s].after;
            next.supplies[s] = supply(d, s, turn, fetched, ram);
            store(d, s, turn[WriteOutbox], loop.texts[s], ram);
        }
        if (!receives(d) && banks > 1)
            read_addresses_early(control, schedule, fetched, next_control, next, ram);
        finish(d, control, schedule.segments[banks - 1].after, Loop::tag(loop), next_control, ram);
    }

private:
    static constexpr unsigned front_bank(Direction d, unsigned segment) {
        return (segment + 2 * banks - first_moving_turn(d)) % banks;
    }
    static constexpr unsigned back_bank(Direction d, unsigned segment) {
        return (front_bank(d, segment) + banks - 1) % banks;
    }
    static uint16_t row_of(unsigned block) { return row_index(block / banks); }

    static Loop::Supply supply(Direction d, unsigned segment, const Turn* turn, const Fetched& fetched,
                               Accesses& ram) {
        const unsigned front = front_bank(d, segment);
        const unsigned back = back_bank(d, segment);

        ram.inbox.fronts[front].read = {true, row_of(turn[ReadInbox].front)};
        ram.inbox.backs[back].read = {true, row_of(turn[ReadInbox].back)};

        const Turn& t = turn[HoldText];
        const ByteEnables enables = !t.payload ? 0 : t.closes ? first_bytes(t.tail % block_bytes) : 0xFFFF;
        return {back_first(join(fetched.inbox.fronts[front], fetched.inbox.backs[back])),
                static_cast<ByteEnables>(~enables), fetched.inbox.fronts[front]};
    }

    // The transmitter absorbs the addresses a turn before it moves them.
    // With several banks, they lie in the one that belongs to the next point. So that bank's fronts
    // are always read a turn early, and wait.
    static void read_addresses_early(const Control& control, const Scheduler::Control& schedule,
                                     const Fetched& fetched, Control& next_control, Data& next,
                                     Accesses& ram) {
        constexpr unsigned absorbing = 1 % banks;
        constexpr unsigned moving = 2 % banks;
        const Turn& turn = schedule.segments[absorbing].after[ReadInbox];
        ram.inbox.fronts[0].read.at = row_index(row_of(turn.front) + !turn.addresses);
        control.early.shift(fetched.inbox.fronts[0], next_control.early);
        next.supplies[absorbing].addresses = fetched.inbox.fronts[0];
        next.supplies[moving].text = back_first(join(control.early.out(), fetched.inbox.backs[banks - 1]));
    }

    // A part with none of the frame's bytes is not written, since it may be another frame's.
    static void store(Direction d, unsigned segment, const Turn& t, const Block& text, Accesses& ram) {
        const bool has_back = t.payload || (receives(d) && t.number);
        const bool has_front = t.payload || t.number || (receives(d) && t.addresses);
        const Block parts = back_last(text);
        ram.outbox.backs[back_bank(d, segment)].write = {has_back && !(t.closes && t.tail == 0),
                                                         row_of(t.back), back_of(parts)};
        ram.outbox.fronts[front_bank(d, segment)].write = {
            has_front && !(t.closes && t.tail <= block_bytes - address_bytes), row_of(t.front),
            front_of(parts)};
    }

    // The receiver's `tag` has the received one added to it.
    static void finish(Direction d, const Control& control, const Turn* turn, const Block& tag, Control& next,
                       Accesses& ram) {
        if (receives(d)) {
            ram.tags.read = {true, turn[ReadTag].job};
            next.mismatch = !is_zero<6>(tag.word[0]) || !is_zero<6>(tag.word[1]);
        } else {
            ram.tags.write = {leaves(turn[HoldTag]), turn[HoldTag].job, tag};
        }
        const Turn& t = turn[WriteMark];
        ram.marks.write = {leaves(t), t.job, {t.job < queue_jobs, control.mismatch}};
    }
};

}  // namespace ethernet
}  // namespace ascon
