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

    // A beat on its way from the outbox to the port.
    struct Pending {
        Signals signals;
        ByteEnables bytes;
        bool shows;
        bool fills;
    };

    struct Control {
        uint16_t pointer;  // The oldest word in use.
        bool busy;
        Parcel parcel;
        uint16_t count;  // Reaches `full_words` a beat before the last,
        bool ending;     // so that this can be a register.
        Pending fetching;
        Pending held;
        Signals port;
    };

    struct Data {
        // The held beat's word. A RAM's output is slow, and a register with no mask can lie next to it.
        Block word;
        ByteEnables keep;
        Block bytes;
    };

    static bool moves(const Control& control, bool ready) { return ready || !control.port.valid; }

    static bool takes(const Control& control, bool ready) {
        return moves(control, ready) && is_done(control);
    }

    static void step(const Control& control, const Data& data, const Fetched& fetched, bool offered,
                     const Delivery& job, Verdict verdict, bool ready, Control& next_control, Data& next) {
        if (!moves(control, ready)) return;
        const Pending& held = control.held;
        next_control.port = held.signals;
        next.keep = held.fills ? 0xFFFF : held.bytes;
        next.bytes = keep_bytes(data.word, held.shows ? held.bytes : 0);

        next_control.held = control.fetching;
        next.word = fetched.outbox;

        const Parcel& parcel = control.parcel;
        Pending& fetching = next_control.fetching;
        fetching.signals = {control.busy && parcel.has_beats, control.ending && parcel.has_tlast};
        fetching.bytes = control.ending ? first_bytes(parcel.tail) : 0xFFFF;
        fetching.shows = control.busy && parcel.shown;
        fetching.fills = parcel.sized;
        next_control.count = (control.count + 1) & max_output_bytes / beat_bytes;
        next_control.ending = control.count == parcel.full_words;
        if (control.busy && parcel.shown) next_control.pointer = word_index(control.pointer + 1);
        if (control.busy && control.ending) next_control.pointer = word_index(parcel.end);

        if (is_done(control)) {
            next_control.busy = offered;
            begin(job, verdict == Verdict::Ok, next_control);
        }
    }

    static DataBeat beat(const Control& control, const Data& data) {
        return {control.port.valid, control.port.last, data.keep, data.bytes};
    }

private:
    static bool is_done(const Control& control) { return !control.busy || control.ending; }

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
