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
        uint16_t left;  // Bytes from here to the end of the tag. It is negative in the padding.
        SecTag sectag;
    };

    // How much of a beat lies before some end.
    struct Extent {
        bool all;
        bool none;
        uint8_t count;
    };

    struct Control {
        Place frame;
        uint16_t first_row;
        uint16_t taken;
        Delay<Place, Stages> places;
        uint16_t body_left;
        uint8_t tag_offset[2];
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

    static bool takes(Direction d, const Control& control, bool has_order, bool has_room) {
        return has_order && has_room && (!control.frame.valid || is_last(d, control.frame));
    }

    static void step(Direction d, const Control& control, const Data& data, bool has_order, bool has_room,
                     const Fetched& fetched, Control& next_control, Data& next, Accesses& ram) {
        const bool taking = takes(d, control, has_order, has_room);
        issue(d, control, taking, has_room, fetched, next_control);
        if (!receives(d)) {
            ram.tags.read = {taking, control.taken};
            ram.channels.read = {taking, fetched.orders.association};
            place_tag(control, data, fetched.tags, next_control, next);
            place_sectag(control.places.after[HoldRow], next_control, next);
        }
        read(d, control, fetched, next_control, next, ram);
        measure(d, control, next_control);
        next_control.gives = control.places.after[Merge].valid;
        next.beat = merge(d, control, data);
    }

private:
    static constexpr unsigned negative = length_mask + 1;

    static uint16_t signed_length(unsigned bytes) { return bytes % (2 * negative); }

    static bool is_last(Direction d, const Place& p) {
        const bool long_enough = receives(d) || !p.in_head || p.position + beat_bytes >= min_line_bytes;
        return long_enough && (p.left >= negative || p.left <= beat_bytes);
    }

    static bool in_first_row(const Place& p) { return p.in_head && p.position < row_bytes; }

    static void issue(Direction d, const Control& control, bool taking, bool has_room, const Fetched& fetched,
                      Control& next) {
        const Place& frame = control.frame;
        Place beat = frame;
        beat.valid = frame.valid && has_room;
        beat.last = is_last(d, frame);
        beat.sectag.channel = fetched.channels;
        control.places.shift(beat, next.places);

        const Record& order = fetched.orders;
        if (taking) {
            next.frame = {order.fate == Fate::Passed || order.fate == Fate::Clear,
                          false,
                          order.fate == Fate::Passed,
                          true,
                          0,
                          order.row,
                          order.length,
                          {order.association, order.short_length, static_cast<uint32_t>(order.number), 0}};
            next.first_row = order.row;
            next.taken = (control.taken + 1) % queue_jobs;
        } else if (has_room) {
            next.frame.valid = frame.valid && !beat.last;
            next.frame.in_head = frame.in_head && frame.position != head_position(~0u);
            next.frame.position = head_position(frame.position + beat_bytes);
            next.frame.row = row_index(frame.row + (frame.position % row_bytes == row_bytes - beat_bytes));
            next.frame.left = signed_length(frame.left - beat_bytes);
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

    static Extent extent(unsigned left) {
        return {left >= beat_bytes, left >= negative, static_cast<uint8_t>(left % beat_bytes)};
    }

    static Lanes lanes_of(const Extent& e) {
        return e.none ? 0 : e.all ? all_lanes : ~(~Lanes{0} << e.count % beat_bytes);
    }

    static void measure(Direction d, const Control& control, Control& next) {
        next.body_left = signed_length(control.frame.left - (control.frame.tagged ? tag_bytes : 0));
        next.body = extent(control.body_left);
        next.filled = extent(control.places.after[ReadOutbox].left);
        next.body_lanes = receives(d) ? all_lanes : lanes_of(control.body);
        next.empty_lanes = all_lanes & ~lanes_of(control.filled);
    }

    // Lane i gets the byte of the tag that belongs there if any does.
    static void place_tag(const Control& control, const Data& data, const Block& tag, Control& next_control,
                          Data& next) {
        next.tag = tag;
        next_control.tag_offset[0] = (0u - control.frame.left) % block_bytes;
        next_control.tag_offset[1] = control.tag_offset[0];
        next.turned_tag = rotate_down<4>(data.tag, control.tag_offset[0] / 4);
        next.rotated_tag = rotate_down<1>(data.turned_tag, control.tag_offset[1]);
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
