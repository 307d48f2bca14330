// Joins the loop to the RAMs. Each point reads its blocks from one bank of the inbox and writes them to the
// same place of the outbox. At the end of a frame's last lap, its tag is stored or compared, and its job is
// marked.
#pragma once

#include "loop.hpp"

namespace ascon {
namespace ethernet {

struct Feeder {
    static constexpr unsigned tag_parts = 8;

    struct Control {
        Delay<Front, turn_clocks> early;
        uint8_t differences;  // A bit for each part of the tag.
    };

    struct Data {
        Loop::Supply supplies[banks];
        Block received_tag;
    };

    static void step(Direction d, const Control& control, const Data& data,
                     const Scheduler::Control& schedule, const Loop::Data& loop, const Fetched& fetched,
                     Control& next_control, Data& next, Accesses& ram) {
        for (unsigned s = 0; s < banks; ++s) {
            const Turn* turn = schedule.segments[s].after;
            next.supplies[s] = supply(d, s, turn, fetched, ram);
            store(d, s, turn[WriteOutbox], loop.texts[s], ram);
        }
        if (!receives(d) && banks > 1)
            read_addresses_early(control, schedule, fetched, next_control, next, ram);
        finish(d, control, data, schedule.segments[banks - 1].after, loop.tag, fetched, next_control, next,
               ram);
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
        // The transmitter absorbs the addresses a turn before it moves them.
        const bool ahead = !receives(d) && banks == 1 && turn[ReadInbox].addresses;
        ram.inbox.fronts[front].read = {true, row_of(turn[ReadInbox].block + (ahead ? 2 : 1))};
        ram.inbox.backs[back].read = {true, row_of(turn[ReadInbox].block)};

        const Turn& t = turn[HoldText];
        const ByteEnables enables = !t.payload ? 0 : t.closes ? first_bytes(t.tail % block_bytes) : 0xFFFF;
        return {back_first(join(fetched.inbox.fronts[front], fetched.inbox.backs[back])),
                static_cast<ByteEnables>(~enables), fetched.inbox.fronts[front]};
    }

    // With several banks, the addresses lie in the one that belongs to the next point. So that bank's fronts
    // are always read a turn early, and wait.
    static void read_addresses_early(const Control& control, const Scheduler::Control& schedule,
                                     const Fetched& fetched, Control& next_control, Data& next,
                                     Accesses& ram) {
        constexpr unsigned absorbing = 1 % banks;
        constexpr unsigned moving = 2 % banks;
        ram.inbox.fronts[0].read.at = row_of(schedule.segments[absorbing].after[ReadInbox].block + 2);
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
                                                         row_of(t.block), back_of(parts)};
        ram.outbox.fronts[front_bank(d, segment)].write = {
            has_front && !(t.closes && t.tail <= block_bytes - address_bytes), row_of(t.block + 1),
            front_of(parts)};
    }

    static void finish(Direction d, const Control& control, const Data& data, const Turn* turn,
                       const Block& tag, const Fetched& fetched, Control& next_control, Data& next,
                       Accesses& ram) {
        if (receives(d)) {
            ram.tags.read = {true, turn[ReadTag].job};
            next.received_tag = fetched.tags;
            const Block difference = tag ^ data.received_tag;
            next_control.differences = 0;
            for (unsigned part = 0; part < tag_parts; ++part)
                if (static_cast<uint16_t>(difference.word[part / 4] >> 16 * (part % 4)) != 0)
                    next_control.differences |= 1u << part;
        } else {
            ram.tags.write = {turn[HoldTag].tag || turn[HoldTag].finished, turn[HoldTag].job, tag};
        }
        const Turn& t = turn[WriteMark];
        ram.marks.write = {
            t.tag || t.finished, t.job, {t.job < queue_jobs, receives(d) && control.differences != 0}};
    }
};

}  // namespace ethernet
}  // namespace ascon
