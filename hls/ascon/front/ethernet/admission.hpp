// Gives each frame its key and its packet number as it enters the loop, or finds that it can have none.
// The key then travels with the frame, so a change of key harms no frame that is under way.
#pragma once

#include "compare.hpp"
#include "ports.hpp"
#include "scheduler.hpp"

namespace ascon {
namespace ethernet {

// All that the cipher needs to start on a frame.
struct Ticket {
    bool valid;
    Association secrets;
    uint64_t number;
    SecTag sectag;
};

// The transmitter's one key.
struct Sending {
    bool keyed;
    bool spent;
    uint8_t association;
    Association secrets;
    uint64_t number;  // Of the next frame.

    void step(bool uses_number, const KeyChange& change, Sending& next) const {
        if (uses_number) next.follow(number);
        if (!change.now) return;
        next.keyed = change.present;
        next.association = change.association;
        next.secrets = change.secrets;
        next.follow(change.used);
    }

private:
    void follow(uint64_t used) {
        number = used + 1;
        spent = carries(used, 1, number);
    }
};

// The high half of a received packet number: the one that puts it from a quarter of the low half's range
// behind the highest number so far to three quarters ahead of it, counted in whole quarters.
inline uint32_t recover_high_half(uint64_t epoch, uint32_t low_half) {
    const auto high = static_cast<uint32_t>(epoch >> 2);
    const unsigned had = epoch % 4;
    const unsigned has = low_half >> epoch_shift;
    const bool behind = had == 0 && has == 3 && !is_zero<6, 32>(high);
    const bool ahead = has + 1 < had;
    return high + (behind ? ~uint32_t{0} : ahead);
}

struct Admission {
    struct Control {
        Delay<Job, Admit + 1> jobs;
        Sending sending;
        uint8_t held;  // The receiver's keys, a bit for each association.
        bool keyed;
        uint32_t high_half;
        uint8_t short_length;
    };

    static uint8_t associations_held(Direction d, const Control& control) {
        return receives(d) ? control.held
                           : control.sending.keyed << control.sending.association % associations;
    }

    // `turn` is the first segment's at `Admit`.
    static Ticket step(Direction d, const Control& control, const Turn& turn, const KeyChange& change,
                       const Fetched& fetched, Control& next, Accesses& ram) {
        control.jobs.shift(load(fetched.jobs), next.jobs);
        next.short_length = short_length(d, control.jobs.after[Admit - 1].length);

        const Job& job = control.jobs.out();
        const Fate fate = fate_of(d, control, job);
        Ticket ticket{};
        ticket.valid = turn.nonce && fate == Fate::Passed;
        if (receives(d)) {
            look_up(control, change, fetched, next, ram);
            ticket.secrets = fetched.keys;
            ticket.number = uint64_t{control.high_half} << 32 | job.number;
        } else {
            control.sending.step(ticket.valid, change, next.sending);
            ticket.secrets = control.sending.secrets;
            ticket.number = control.sending.number;
        }
        const uint8_t association =
            (receives(d) ? job.association : control.sending.association) % associations;
        ticket.sectag = {association, control.short_length, static_cast<uint32_t>(ticket.number),
                         ticket.secrets.channel};

        ram.channels.write = {change.now && change.present, change.association, change.secrets.channel};
        const Record record{row_index(job.row),
                            within_frame(job.length),
                            fate,
                            association,
                            receives(d) ? uint8_t{0} : control.short_length,
                            receives(d) ? ticket.number : ticket.sectag.number};
        ram.records.write = {turn.nonce, turn.job, store(record, Packing<>{})};
        return ticket;
    }

private:
    static uint8_t short_length(Direction d, unsigned length) {
        const unsigned header = receives(d) ? header_bytes : address_bytes;
        return length < header + long_payload_bytes ? (length - header) % 64 : 0;
    }

    static Fate fate_of(Direction d, const Control& control, const Job& job) {
        if (job.clear) return Fate::Clear;
        if (!(receives(d) ? control.keyed : control.sending.keyed)) return Fate::NoKey;
        if (receives(d)) return job.known_channel ? Fate::Passed : Fate::UnknownChannel;
        return control.sending.spent ? Fate::Spent : Fate::Passed;
    }

    static void look_up(const Control& control, const KeyChange& change, const Fetched& fetched,
                        Control& next, Accesses& ram) {
        ram.epochs.read = {true, control.jobs.after[0].association};
        const Job& job = control.jobs.after[1];
        next.high_half = recover_high_half(fetched.epochs, job.number);
        next.keyed = has_lane(control.held, job.association % associations);
        ram.keys = {{true, job.association}, {change.now, change.association, change.secrets}};
        const unsigned changed = change.now << change.association % associations;
        next.held = (control.held & ~changed) | (change.present ? changed : 0);
    }
};

}  // namespace ethernet
}  // namespace ascon
