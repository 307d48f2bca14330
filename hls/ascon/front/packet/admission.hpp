// Keeps the key table, and admits packets: checks each descriptor, and gives its job a key and a nonce.
// It takes one key write or one descriptor at a time, so the order in which they were taken is what counts.
#pragma once

#include "counter.hpp"
#include "memories.hpp"
#include "ports.hpp"

namespace ascon {
namespace packet {

// A request, once its slot and its fields are checked.
struct Ticket {
    bool valid;
    Verdict verdict;
    Request request;
};

struct Admission {
    // A key write goes from TakeKey to Decide.
    enum class Step : uint8_t { Clear, Choose, TakeKey, TakeDescriptor, Look, Fetch, Decide, Record };

    struct Control {
        Step step;
        bool key_ready;  // Two steps decoded ahead, since each steers hundreds of bits.
        bool descriptor_ready;
        bool for_key;
        uint16_t slot;
        bool slot_exists;
        bool reserved_bits;
        bool encrypts;  // In Decide: only the slot's rights and the counter can still refuse the packet.
        Ticket ticket;
        uint16_t job;  // The next to be admitted.
        // In Record: the label's count goes to the counter.
        bool uses_count;
        bool offers_count;
    };

    // The two keys are zero except in the clock that writes them, so a write at any other time wipes.
    struct Data {
        Slot new_slot;
        Block job_key;
        Rights rights;
        Label label;
        NonceCounter counter;
        bool count_is_higher;
    };

    static bool takes_key(const Control& control) { return control.key_ready; }
    static bool takes_descriptor(const Control& control) { return control.descriptor_ready; }
    static bool clears(const Control& control) { return control.step == Step::Clear; }
    static bool copies_key_next(const Control& control) { return control.step == Step::Fetch; }

    // `retired` is the oldest job in the queue.
    static void step(const Control& control, const Data& data, const Inputs& in, const Fetched& fetched,
                     bool ticket_taken, uint16_t retired, Control& next_control, Data& next) {
        const KeyWrite write = decode_key_write(in.key.record);
        const Descriptor descriptor = decode_descriptor(in.descriptor.record);
        const bool has_room = !control.ticket.valid && control.job != (retired ^ queue_jobs);
        next_control.step = step_after(control, in, has_room);
        next_control.key_ready = next_control.step == Step::TakeKey;
        next_control.descriptor_ready = next_control.step == Step::TakeDescriptor;
        if (ticket_taken) next_control.ticket.valid = false;

        const Slot written{{{write.key[0], write.key[1]}}, {true, write.counts, write.given_nonces}};
        next.new_slot = choose(takes_key(control) && write.store, written, Slot{});
        next.job_key = choose(copies_key_next(control), fetched.keys.key, Block{});
        next.rights = fetched.keys.rights;
        next_control.encrypts = control.step == Step::Fetch && needs_key(control.ticket) &&
                                !control.ticket.request.decrypt && control.slot_exists;
        count(control, data, next_control, next);

        if (takes_key(control)) {
            select_slot(write.slot, next_control);
            next_control.for_key = true;
            next.label.nonce[0] = write.counter;  // So that one multiplexer serves the nonce and the counter.
        }
        // The two never meet. An `else` would only put a LUT before the enables of all these bits.
        if (takes_descriptor(control)) {
            select_slot(descriptor.slot, next_control);
            next_control.for_key = false;
            next_control.reserved_bits = sets_reserved_bits(in.descriptor.record);
            next_control.ticket.request = descriptor.request;
            next.label = descriptor.label;
        }

        if (clears(control)) {
            next_control.slot = (control.slot + 1) % cleared_rows;
        } else if (control.step == Step::Look) {
            next_control.ticket = check(control.ticket.request, control.reserved_bits);
        } else if (control.step == Step::Decide && !control.for_key) {
            next_control.ticket.valid = true;
            next_control.ticket.verdict = decide(control, data);
        } else if (control.step == Step::Record && !control.for_key) {
            next_control.job = job_pointer(control.job + 1);
        }
    }

    // `wipe` erases the key of a job that leaves. It never comes in the clock that copies one.
    static void access(const Control& control, const Data& data, const Read& wipe, Accesses& ram) {
        const bool clearing = clears(control);
        const bool copies = control.step == Step::Decide && !control.for_key;
        const uint16_t slot = control.slot % table_slots;
        const uint16_t job = job_index(clearing ? control.slot : control.job);

        // Always reading lets an erased key leave the RAM's output register too.
        ram.keys = {{true, slot}, {clearing || writes_slot(control), slot, data.new_slot}};
        ram.job_keys.write = {clearing || copies || wipe.enable, wipe.enable ? wipe.at : job, data.job_key};
        ram.labels.write = {control.step == Step::Record && !control.for_key, job_index(control.job),
                            data.label};
    }

private:
    // After a reset, every key and mark is overwritten. That takes two passes if the rows are few, since the
    // first clock still writes what the registers held before.
    static constexpr unsigned cleared_rows = 2 * larger(table_slots, queue_jobs);

    // TREADY follows TVALID by a clock. So a key that is offered no later than a descriptor goes first.
    static Step step_after(const Control& control, const Inputs& in, bool has_room) {
        switch (control.step) {
            case Step::Clear:
                return control.slot == cleared_rows - 1 ? Step::Choose : Step::Clear;
            case Step::Choose:
                if (in.key.valid) return Step::TakeKey;
                return in.descriptor.valid && has_room ? Step::TakeDescriptor : Step::Choose;
            case Step::TakeKey:
                return in.key.valid ? Step::Decide : Step::Choose;
            case Step::TakeDescriptor:
                return in.descriptor.valid ? Step::Look : Step::Choose;
            case Step::Look:
                return Step::Fetch;
            case Step::Fetch:
                return Step::Decide;
            case Step::Decide:
                return Step::Record;
            default:
                return Step::Choose;
        }
    }

    static void select_slot(uint8_t slot, Control& next) {
        next.slot = slot % table_slots;
        next.slot_exists = slot < config::key_slots;
    }

    static bool writes_slot(const Control& control) {
        return control.step == Step::Decide && control.for_key && control.slot_exists;
    }

    // A count is taken in Decide, and the counter passes it in Record, the clock that queues the label. So a
    // reset either comes too late to stop the counter, or drops the packet.
    static void count(const Control& control, const Data& data, Control& next_control, Data& next) {
        next_control.uses_count = control.encrypts && data.rights.counts && !data.counter.spent;
        if (next_control.uses_count) next.label.nonce[0] = data.counter.unused;

        next_control.offers_count = writes_slot(control) && data.new_slot.rights.counts;
        next.count_is_higher = data.label.nonce[0] > data.counter.unused;
        if (control.uses_count || (control.offers_count && data.count_is_higher))
            next.counter = data.counter.move_to(data.label.nonce[0], control.uses_count);
    }

    static Ticket check(Request request, bool reserved_bits) {
        const bool supported = is_selected(request.variant);
        request.variant = supported && hashes_too ? request.variant & 3 : 0;
        const Mode mode = selected_variant(request.variant).mode;
        if (mode == Mode::Hash) request.digest_bytes = hash256_bytes;

        const unsigned most_header = mode == Mode::CustomXof ? max_customization_bytes : 0;
        const bool well_formed = !is_hash(request.variant)
                                     ? request.tag_cut <= max_tag_cut
                                     : !request.decrypt && request.tag_cut == 0 &&
                                           request.digest_bytes != 0 && request.header_bytes <= most_header;
        const bool too_long = is_hash(request.variant) && request.digest_bytes > config::max_packet;
        const Verdict verdict = !supported                      ? Verdict::Unsupported
                                : !well_formed || reserved_bits ? Verdict::Malformed
                                : too_long                      ? Verdict::TooLong
                                                                : Verdict::Ok;
        return {false, verdict, request};
    }

    static bool needs_key(const Ticket& ticket) {
        return ticket.verdict == Verdict::Ok && !is_hash(ticket.request.variant);
    }

    static Verdict decide(const Control& control, const Data& data) {
        if (!needs_key(control.ticket)) return control.ticket.verdict;
        if (!control.slot_exists || !data.rights.decrypts) return Verdict::NoKey;
        if (!control.encrypts) return Verdict::Ok;
        if (data.rights.counts) return data.counter.spent ? Verdict::NonceSpent : Verdict::Ok;
        return data.rights.given_nonces ? Verdict::Ok : Verdict::NotAllowed;
    }
};

}  // namespace packet
}  // namespace ascon
