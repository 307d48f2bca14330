// Sends released packets from the outbox, and frees their words.
// TDATA is zero in every byte and every clock that does not carry a released packet.
#pragma once

#include "memories.hpp"
#include "ports.hpp"

namespace ascon {
namespace packet {

struct Sender {
    struct Parcel {
        bool shown;  // It passed. Otherwise it leaves nothing, or zeros if it is sized.
        bool sized;
        bool has_beats;
        bool has_tlast;
        uint16_t full_words;
        uint8_t tail;  // Bytes in the last beat.
        uint16_t end;
    };

    struct Signals {
        bool valid;
        bool last;
    };

    struct Control {
        uint16_t pointer;  // The oldest word in use.
        bool busy;
        Parcel parcel;
        uint16_t count;  // Reaches `full_words` a beat before the last,
        bool ending;     // so that this can be a register.
        // The beat whose word the outbox is giving.
        Signals fetching;
        ByteEnables fetched_bytes;
        bool shows;
        bool fills;
        Signals port;
    };

    struct Data {
        ByteEnables keep;
        Block bytes;
    };

    static bool moves(const Control& control, bool ready) { return ready || !control.port.valid; }

    static bool takes(const Control& control, bool ready) {
        return moves(control, ready) && (!control.busy || control.ending);
    }

    static void step(const Control& control, const Fetched& fetched, bool offered, const Delivery& job,
                     Verdict verdict, bool ready, Control& next_control, Data& next) {
        if (!moves(control, ready)) return;
        next_control.port = control.fetching;
        next.keep = control.fills ? 0xFFFF : control.fetched_bytes;
        next.bytes = keep_bytes(fetched.outbox, control.shows ? control.fetched_bytes : 0);

        const Parcel& parcel = control.parcel;
        next_control.fetching = {control.busy && parcel.has_beats, control.ending && parcel.has_tlast};
        next_control.fetched_bytes = control.ending ? first_bytes(parcel.tail) : 0xFFFF;
        next_control.shows = control.busy && parcel.shown;
        next_control.fills = parcel.sized;
        next_control.count = (control.count + 1) & max_output_bytes / beat_bytes;
        next_control.ending = control.count == parcel.full_words;
        if (control.busy && parcel.shown) next_control.pointer = word_index(control.pointer + 1);
        if (control.busy && control.ending) next_control.pointer = word_index(parcel.end);

        if (takes(control, ready)) {
            next_control.busy = offered;
            begin(job, verdict == Verdict::Ok, next_control);
        }
    }

    static DataBeat beat(const Control& control, const Data& data) {
        return {control.port.valid, control.port.last, data.keep, data.bytes};
    }

private:
    static void begin(const Delivery& job, bool passed, Control& next) {
        const unsigned full_words = (job.output_bytes & max_output_bytes) / beat_bytes;
        const unsigned rest = job.output_bytes % beat_bytes;
        Parcel& parcel = next.parcel;
        parcel.shown = passed;
        parcel.sized = job.sized;
        parcel.has_beats = passed || job.sized;
        parcel.has_tlast = job.last || !job.sized;
        parcel.full_words = full_words;
        parcel.tail = rest | (rest == 0 && full_words != 0 ? beat_bytes : 0);
        parcel.end = job.end;
        next.count = rest == 0 ? 2 : 1;
        next.ending = !parcel.has_beats || full_words == 0 || job.output_bytes == beat_bytes;
    }
};

}  // namespace packet
}  // namespace ascon
