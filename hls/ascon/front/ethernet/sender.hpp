// Makes beats of each frame that is to be sent, with no gap. The transmitter puts in the SecTAG, the tag and
// the padding here, and the receiver skips the SecTAG. No byte of the outbox outside such a frame goes any
// further.
#pragma once

#include "../common/delay.hpp"
#include "../common/rotate.hpp"
#include "ports.hpp"

namespace ascon {
namespace ethernet {

struct Sender {
    // What a beat does in each clock after it was issued.
    enum Stage : unsigned { ReadOutbox, HoldRow, Merge, Stages };

    struct Place {
        bool valid;
        bool last;
        bool tagged;
        bool in_head;
        uint8_t position;  // Modulo 64.
        uint16_t row;
        uint16_t
            overrun;  // How far the beat starts after the end of the tag. It is negative until the padding.
        SecTag sectag;
    };

    // How much of a beat lies before some end.
    struct Extent {
        bool all;
        bool none;
        uint8_t beyond;  // Otherwise: the lanes after that end.
    };

    struct Control {
        Place frame;
        uint16_t first_row;
        uint16_t taken;
        Delay<Place, Stages> places;
        uint16_t body_overrun;
        Extent body;
        Extent filled;
        Lanes body_lanes;
        Lanes empty_lanes;
        Lanes sectag_lanes;
        bool shifts[banks];
        bool gives;
    };

    struct Data {
        Block tag;
        Block turned_tag;
        Block rotated_tag;
        Beat sectag;
        Block row[banks];
        OutputBeat beat;
    };

    static bool takes(const Control& control, bool has_order, bool has_room) {
        return has_order && has_room && (!control.frame.valid || control.frame.last);
    }

    static void step(Direction d, const Control& control, const Data& data, const Order& order, bool taking,
                     bool has_room, const Fetched& fetched, Control& next_control, Data& next,
                     Accesses& ram) {
        issue(d, control, order, taking, has_room, fetched, next_control);
        if (!receives(d)) {
            ram.tags.read = {taking, control.taken};
            ram.channels.read = {taking, order.association};
            place_tag(control, data, fetched.tags, next);
            place_sectag(control.places.after[HoldRow], next_control, next);
        }
        read(d, control, fetched, next_control, next, ram);
        measure(d, control, next_control);
        next_control.gives = control.places.after[Merge].valid;
        next.beat = merge(d, control, data);
    }

private:
    static bool in_first_row(const Place& p) { return p.in_head && p.position < row_bytes; }

    // Whether the frame ends within so many bytes of the start of this beat.
    static bool ends_within(Direction d, const Place& p, unsigned bytes) {
        const bool long_enough = receives(d) || !p.in_head || p.position + bytes >= min_line_bytes;
        return long_enough && !is_negative(p.overrun + bytes);
    }

    static Place first_beat(Direction d, const Order& order) {
        Place p{};
        p.valid = order.sends;
        p.tagged = order.tagged;
        p.in_head = true;
        p.row = row_index(order.row);
        p.overrun = signed_length(order.overrun);
        p.sectag = {order.association, order.short_length, order.number, 0};
        p.last = beat_bytes >= min_plain_bytes && ends_within(d, p, beat_bytes);
        return p;
    }

    static Place beat_after(Direction d, const Place& beat) {
        Place p = beat;
        p.valid = beat.valid && !beat.last;
        p.last = ends_within(d, beat, 2 * beat_bytes);
        p.in_head = beat.in_head && beat.position != head_position(~0u);
        p.position = head_position(beat.position + beat_bytes);
        p.row = row_index(beat.row + (beat.position % row_bytes == row_bytes - beat_bytes));
        p.overrun = signed_length(beat.overrun + beat_bytes);
        return p;
    }

    static void issue(Direction d, const Control& control, const Order& order, bool taking, bool has_room,
                      const Fetched& fetched, Control& next) {
        Place beat = control.frame;
        beat.valid = beat.valid && has_room;
        beat.sectag.channel = fetched.channels;
        control.places.shift(beat, next.places);

        if (has_room) next.frame = choose(taking, first_beat(d, order), beat_after(d, control.frame));
        if (taking) {
            next.first_row = row_index(order.row);
            next.taken = (control.taken + 1) % queue_jobs;
        }
    }

    // A tagged frame leaves one block later or earlier than it lies in the outbox, all but the transmitter's
    // first block. The bank at the row's edge then has to give the block of the neighbouring row.
    static void read(Direction d, const Control& control, const Fetched& fetched, Control& next_control,
                     Data& next, Accesses& ram) {
        const Place& reading = control.places.after[ReadOutbox];
        const Place& holding = control.places.after[HoldRow];
        for (unsigned bank = 0; bank < banks; ++bank) {
            const bool later = receives(d) && bank == 0 && reading.tagged;
            const bool earlier =
                !receives(d) && bank == banks - 1 && reading.tagged && !in_first_row(reading);
            ram.outbox.fronts[bank].read = {true, row_index(reading.row + (earlier ? ~0u : later))};
            ram.outbox.backs[bank].read = ram.outbox.fronts[bank].read;
            next.row[bank] = join(fetched.outbox.fronts[bank], fetched.outbox.backs[bank]);
            next_control.shifts[bank] = holding.tagged && (receives(d) || bank > 0 || !in_first_row(holding));
        }
    }

    static Extent extent(unsigned overrun) {
        return {is_negative(overrun + beat_bytes), !is_negative(overrun),
                static_cast<uint8_t>(overrun % beat_bytes)};
    }

    static Lanes lanes_of(const Extent& e) {
        if (beat_bytes <= 8) return e.none ? 0 : e.all ? all_lanes : all_lanes >> e.beyond % beat_bytes;
        return e.none ? 0 : e.all ? all_lanes : without_last(e.beyond % beat_bytes);
    }

    // Eight lanes at a time, which takes fewer levels than one long shift.
    static Lanes without_last(unsigned count) {
        Lanes lanes = 0;
        for (unsigned group = 0; group < beat_bytes / 8; ++group) {
            const unsigned later = beat_bytes / 8 - 1 - group;
            const bool whole = has_lane((Lanes{1} << later) - 1, count / 8);
            lanes |= Lanes{whole ? 0xFFu : count / 8 == later ? 0xFFu >> count % 8 : 0} << 8 * group;
        }
        return lanes;
    }

    static void measure(Direction d, const Control& control, Control& next) {
        next.body_overrun = signed_length(control.frame.overrun + (control.frame.tagged ? tag_bytes : 0));
        next.body = extent(control.body_overrun);
        next.filled = extent(control.places.after[ReadOutbox].overrun);
        next.body_lanes = receives(d) ? all_lanes : lanes_of(control.body);
        next.empty_lanes = all_lanes & ~lanes_of(control.filled);
    }

    // Lane i gets the byte of the tag that belongs there if any does.
    static void place_tag(const Control& control, const Data& data, const Block& tag, Data& next) {
        next.tag = tag;
        next.turned_tag = rotate_down<4>(data.tag, control.places.after[ReadOutbox].overrun / 4);
        next.rotated_tag = rotate_down<1>(data.turned_tag, control.places.after[HoldRow].overrun);
    }

    static void place_sectag(const Place& p, Control& next_control, Data& next) {
        const Block sectag = back_last(encode(p.sectag));
        next_control.sectag_lanes = 0;
        for (unsigned lane = 0; lane < beat_bytes; ++lane) {
            const unsigned at = head_position(p.position) | lane;
            next.sectag.at[lane] = byte_of(sectag, at % block_bytes);
            if (p.tagged && p.in_head && at >= address_bytes && at < header_bytes)
                next_control.sectag_lanes |= Lanes{1} << lane;
        }
    }

    static OutputBeat merge(Direction d, const Control& control, const Data& data) {
        const Place& p = control.places.after[Merge];
        OutputBeat beat{};
        beat.last = p.last;
        for (unsigned lane = 0; lane < beat_bytes; ++lane) {
            const unsigned at = head_position(p.position) | lane;
            const unsigned bank = lane / block_bytes;
            const unsigned neighbour = (bank + (receives(d) ? 1 : banks - 1)) % banks;
            const Block block = choose(control.shifts[bank], data.row[neighbour], data.row[bank]);
            uint8_t byte = byte_of(block, at % block_bytes);
            if (!receives(d)) {
                if (!has_lane(control.body_lanes, lane)) byte = byte_of(data.rotated_tag, lane % block_bytes);
                if (has_lane(control.sectag_lanes, lane)) byte = data.sectag.at[lane];
            }
            const bool empty = has_lane(control.empty_lanes, lane);
            beat.bytes.at[lane] = empty ? 0 : byte;
            if (!empty || (!receives(d) && p.in_head && at < min_line_bytes)) beat.keep |= Lanes{1} << lane;
        }
        return beat;
    }
};

}  // namespace ethernet
}  // namespace ascon
