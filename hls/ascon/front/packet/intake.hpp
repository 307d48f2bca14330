// Stores each packet in the inbox as it comes, measures it, and queues its job.
// A packet that is refused is consumed all the same, so that its neighbours keep their descriptors.
#pragma once

#include "admission.hpp"

namespace ascon {
namespace packet {

struct Intake {
    struct Arrival {
        Ticket ticket;
        uint16_t sized_words;  // Where a sized packet ends: the words before its last beat,
        uint8_t sized_tail;    // and the bytes in that beat.
        uint16_t words;        // Before the current beat.
        uint8_t tail;          // Bytes in the latest beat.
        uint16_t taken_words;  // Of the buffer.
        bool overflowed;
        bool gaps;  // In TKEEP.
    };

    // A packet on its way from its last beat to the queue.
    struct Closing {
        Ticket ticket;
        uint32_t bytes;  // All that came in, and once measured those before the tag. They may be negative.
        uint16_t end;
    };

    struct Control {
        bool receiving;
        bool reserving;  // Words for the part of the output that is longer than the input.
        bool has_room;
        uint16_t pointer;
        Arrival arrival;
        Closing counted;
        Closing measured;
        bool queues;
        Job job;
        uint16_t queued;  // The next job to be queued.
    };

    static bool is_ready(const Control& control) { return control.receiving && control.has_room; }

    static bool takes_ticket(const Control& control) { return !control.receiving && !lacks_words(control); }

    // `freed` is the oldest word still in use.
    static void step(const Control& control, const Ticket& ticket, const DataBeat& beat, uint16_t freed,
                     Control& next) {
        const Arrival& arrival = control.arrival;
        const bool receives = is_ready(control) && beat.valid;
        // A tag takes one more word, for which the slack has room. A digest may take many.
        const bool reserves =
            lacks_words(control) ? control.has_room : control.reserving && !arrival.ticket.request.decrypt;
        if ((receives && !arrival.overflowed) || reserves) {
            next.pointer = word_index(control.pointer + 1);
            next.arrival.taken_words = (arrival.taken_words + 1) & covering(max_packet_words);
        }
        next.has_room = word_index(control.pointer - freed) / slack_words != buffer_words / slack_words - 1;
        if (receives) receive(arrival, beat, next);

        next.counted = count(arrival, control.reserving && !lacks_words(control));
        next.measured = measure(control.counted, control.pointer);
        next.queues = control.measured.ticket.valid;
        next.job = judge(control.measured);
        if (control.queues) next.queued = job_pointer(control.queued + 1);

        if (takes_ticket(control)) {
            next.arrival = expect(ticket);
            next.receiving = ticket.valid;
            next.reserving = false;
        }
    }

    static void access(const Control& control, const DataBeat& beat, Accesses& ram) {
        // What is written while TVALID is low lies where the next beat goes.
        ram.inbox.write = {is_ready(control), control.pointer, beat.bytes};
        ram.tasks.write = {control.queues, job_index(control.queued), control.job.task};
        ram.deliveries.write = {control.queues, job_index(control.queued), control.job.delivery};
    }

private:
    static Arrival expect(const Ticket& ticket) {
        const uint16_t length = ticket.request.length;
        const unsigned rest = length % beat_bytes;
        const bool ends_full = rest == 0 && length != 0;
        Arrival arrival{};
        arrival.ticket = ticket;
        arrival.sized_words = (length / beat_bytes - (ends_full ? 1 : 0)) & max_words;
        arrival.sized_tail = rest | (ends_full ? beat_bytes : 0);
        return arrival;
    }

    static void receive(const Arrival& arrival, const DataBeat& beat, Control& next) {
        const bool last = arrival.ticket.request.sized ? arrival.words == arrival.sized_words : beat.last;
        const bool ragged = (beat.keep >> 1 & ~beat.keep) != 0;
        next.arrival.gaps = arrival.gaps || ragged || (!last && !is_enabled(beat.keep, beat_bytes - 1));
        next.arrival.tail = bytes_of(beat.keep);
        next.receiving = !last;
        next.reserving = last;
        if (last) return;
        next.arrival.words = (arrival.words + 1) & max_words;
        next.arrival.overflowed = arrival.overflowed || arrival.words == max_packet_words - 1;
    }

    // Of a TKEEP that has no gaps.
    static uint8_t bytes_of(ByteEnables keep) {
        unsigned count = 0;
        for (unsigned byte = 0; byte < beat_bytes; ++byte) {
#pragma HLS UNROLL
            count |= is_enabled(keep, byte) && !is_enabled(keep, byte + 1) ? byte + 1 : 0;
        }
        return count;
    }

    static bool lacks_words(const Control& control) {
        const Ticket& ticket = control.arrival.ticket;
        return control.reserving && is_hash(ticket.request.variant) && ticket.verdict == Verdict::Ok &&
               control.arrival.taken_words < within_packet(ticket.request.digest_bytes) / beat_bytes;
    }

    // The first cause stands.
    static void refuse(Ticket& ticket, bool refused, Verdict cause) {
        if (refused && ticket.verdict == Verdict::Ok) ticket.verdict = cause;
    }

    static Closing count(const Arrival& arrival, bool closes) {
        const bool sized = arrival.ticket.request.sized;
        Closing closing{};
        closing.ticket = arrival.ticket;
        closing.ticket.valid = closes;
        refuse(closing.ticket, arrival.gaps || (sized && arrival.tail < arrival.sized_tail),
               Verdict::Malformed);
        refuse(closing.ticket, arrival.overflowed, Verdict::TooLong);
        closing.bytes =
            (arrival.words * beat_bytes + (sized ? arrival.sized_tail : arrival.tail)) & max_bytes;
        return closing;
    }

    static unsigned tag_of(const Request& request) { return (tag_bytes - request.tag_cut) & 31; }

    static Closing measure(Closing closing, uint16_t end) {
        const Request& request = closing.ticket.request;
        closing.bytes = (closing.bytes - (request.decrypt ? tag_of(request) : 0)) & signed_bytes;
        closing.end = end;
        return closing;
    }

    static Job judge(Closing closing) {
        const Request& request = closing.ticket.request;
        const bool lacks_tag = (closing.bytes & sign) != 0;
        const uint32_t body = closing.bytes & max_bytes;
        const uint32_t payload = body - request.header_bytes;
        const uint32_t output = lacks_tag ? 0 : (body + (request.decrypt ? 0 : tag_of(request))) & max_bytes;
        refuse(closing.ticket, lacks_tag || (payload & sign) != 0, Verdict::TooShort);
        refuse(closing.ticket, body > config::max_packet, Verdict::TooLong);

        Task task{};
        task.refused = closing.ticket.verdict != Verdict::Ok;
        task.decrypt = request.decrypt;
        task.variant = request.variant;
        task.tag_cut = request.tag_cut;
        task.header_bytes = within_packet(request.header_bytes);
        task.has_header = task.header_bytes != 0;
        task.payload_bytes = within_packet(payload);
        task.digest_bytes = hashes_too ? within_packet(request.digest_bytes) : 0;
        task.end = closing.end;
        const uint32_t output_bytes = is_hash(request.variant) ? request.digest_bytes : output;
        return {task, {closing.ticket.verdict, request.sized, request.last, output_bytes, closing.end}};
    }

    // A sized packet has up to 65,535 bytes, even if it is refused, and its tag comes on top.
    static constexpr unsigned max_words = 0xFFFF / beat_bytes;
    static constexpr unsigned max_bytes = max_output_bytes;
    static constexpr unsigned sign = max_bytes + 1;
    static constexpr unsigned signed_bytes = sign | max_bytes;
};

}  // namespace packet
}  // namespace ascon
