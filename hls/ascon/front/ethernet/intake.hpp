// Writes frames to the inbox as they come, and makes a job of each one that is whole and well formed.
// Any other frame gives its rows back.
#pragma once

#include "inspection.hpp"
#include "tag_catcher.hpp"

namespace ascon {
namespace ethernet {

struct Intake {
    // What has gone wrong with a frame so far. Nothing more of such a frame is written.
    struct Damage {
        bool lost;
        bool too_long;
        bool ragged;
    };

    struct Step {
        bool writes;
        bool arrives;
        Event dropped;
        Job job;
    };

    struct Control {
        bool has_room;
        bool ready;
        Delay<InputBeat, Inspection::stages + 1> beats;
        Delay<bool, Inspection::stages> lost;
        Inspection::Control inspection;
        Damage damage;
        uint16_t next_beat;  // Bit n: beat n of a row comes next, for n from 1.
        bool within_row;
        uint16_t gathers;  // A bit for each beat of a row.
        uint16_t gathers_front;
        bool repeats_addresses;
        Delay<Step, 2> steps;
        uint16_t first_row;
        uint16_t row;
        uint16_t queued;
        TagCatcher::Control catcher;
    };

    struct Data {
        Bytes<row_bytes> row;
        TagCatcher::Data catcher;
    };

    // How far the sender has come.
    struct Freed {
        uint16_t row;
        uint16_t job;
    };

    static Event dropped(const Control& control) { return control.steps.out().dropped; }
    static bool has_job(const Control& control) { return control.steps.out().arrives; }

    static Job job(const Control& control) {
        Job job = control.steps.out().job;
        job.row = control.first_row;
        return job;
    }

    static void step(Direction d, const Control& control, const Data& data, InputBeat in,
                     const Settings& settings, const Freed& freed, const Fetched& fetched,
                     Control& next_control, Data& next, Accesses& ram) {
        const bool has_room = has_free<buffer_rows>(slack_rows, control.row - freed.row) &&
                              has_free<queue_jobs>(slack_jobs, control.queued - freed.job);
        next_control.has_room = has_room;
        next_control.ready = has_room || settings.drops_when_full;
        in.valid = in.valid && (receives(d) || control.ready);
        control.beats.shift(in, next_control.beats);
        control.lost.shift(!control.has_room, next_control.lost);

        Inspection::step(d, control.inspection, control.beats.after[0], settings, fetched,
                         next_control.inspection, ram);
        control.steps.shift(decide(d, control, next_control), next_control.steps);
        gather(control, next_control, next);
        store(control, data, next_control, ram);
        if (receives(d)) catch_tag(control, data, next_control, next, ram);
    }

private:
    static constexpr unsigned row_beats = row_bytes / beat_bytes;

    template <unsigned Size>
    static bool has_free(unsigned slack, unsigned used) {
        return ((used % Size + slack) & Size) == 0;
    }

    static const InputBeat& checked_beat(const Control& control) {
        return control.beats.after[Inspection::stages - 1];
    }

    static Step decide(Direction d, const Control& control, Control& next) {
        const InputBeat& beat = checked_beat(control);
        const Inspection::Checked& frame = control.inspection.checked;
        const Damage damage{control.damage.lost || control.lost.out(),
                            control.damage.too_long || frame.too_long, control.damage.ragged || frame.ragged};
        if (beat.valid) next.damage = choose(beat.last, Damage{}, damage);

        const bool malformed = damage.ragged || frame.too_short || frame.bad_sectag || frame.wrong_length;
        const bool untagged = receives(d) && !frame.tagged && !frame.clear;
        const bool drops = beat.bad || damage.lost || damage.too_long || malformed || untagged;
        const bool fills_row = frame.position % row_bytes == row_bytes - beat_bytes;
        Step s{};
        s.writes = beat.valid && (beat.last || fills_row) && !damage.lost && !damage.too_long;
        s.arrives = beat.valid && beat.last && !drops;
        s.dropped.happens = beat.valid && beat.last && drops;
        s.dropped.fate = beat.bad                    ? Fate::BadFrame
                         : damage.lost               ? Fate::Overflow
                         : damage.too_long           ? Fate::TooLong
                         : malformed || !receives(d) ? Fate::Malformed
                                                     : Fate::Untagged;
        s.job.length = within_frame(frame.length - (frame.tagged ? tag_bytes : 0));
        s.job.clear = frame.clear;
        s.job.known_channel = receives(d) && frame.known_channel;
        s.job.association = frame.sectag.association;
        s.job.number = frame.sectag.number;
        return s;
    }

    // The addresses of a tagged frame are stored a second time, over the end of its SecTAG. The plain frame
    // is then all in one piece, from the second block on. A narrow port has them in the row already.
    static void gather(const Control& control, Control& next_control, Data& next) {
        const InputBeat& coming = checked_beat(control);
        const Inspection::Checked& frame = control.inspection.checked;
        const auto place = static_cast<uint16_t>(control.next_beat | !control.within_row);
        if (coming.valid) {
            next_control.next_beat = (place << 1) % (1u << row_beats);
            next_control.within_row = !has_lane(place, row_beats - 1);
        }
        if (coming.valid && coming.last) {
            next_control.within_row = false;
            next_control.next_beat = 0;
        }
        const bool repeats = frame.tagged && frame.position / row_bytes == block_bytes / row_bytes;
        next_control.repeats_addresses = repeats;
        next_control.gathers = place;
        next_control.gathers_front = repeats && banks == 1 ? 0 : place;

        // Between beats, a place takes whatever is on the wires, until its own beat comes.
        const Beat& beat = control.beats.out().bytes;
        for (unsigned i = 0; i < row_bytes; ++i) {
            const bool in_front = i % block_bytes < address_bytes;
            const bool copies = control.repeats_addresses && i / block_bytes == 1 && in_front;
            if (row_beats == 1 ||
                has_lane(in_front ? control.gathers_front : control.gathers, i / beat_bytes))
                next.row.at[i] = beat.at[(copies ? i % block_bytes : i) % beat_bytes];
        }
    }

    static void store(const Control& control, const Data& data, Control& next, Accesses& ram) {
        const Step& s = control.steps.out();
        for (unsigned bank = 0; bank < banks; ++bank) {
            const Block block = block_of(data.row.at + block_bytes * bank);
            ram.inbox.fronts[bank].write = {s.writes, control.row, front_of(block)};
            ram.inbox.backs[bank].write = {s.writes, control.row, back_of(block)};
        }
        const uint16_t following = row_index(control.row + 1);
        if (s.writes || s.dropped.happens) next.row = s.dropped.happens ? control.first_row : following;
        if (s.arrives) {
            next.first_row = following;
            next.queued = (control.queued + 1) % queue_jobs;
        }
    }

    static void catch_tag(const Control& control, const Data& data, Control& next_control, Data& next,
                          Accesses& ram) {
        const InputBeat& beat = checked_beat(control);
        const Inspection::Checked& frame = control.inspection.checked;
        const Step& s = control.steps.out();
        TagCatcher::step(control.catcher, data.catcher, beat.valid ? beat.keep & ~frame.padding : 0,
                         frame.position, control.beats.out().bytes,
                         {s.arrives, control.queued, static_cast<uint8_t>(s.job.length % block_bytes)},
                         next_control.catcher, next.catcher, ram);
    }
};

}  // namespace ethernet
}  // namespace ascon
