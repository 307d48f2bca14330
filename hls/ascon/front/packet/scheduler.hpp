// Gives each clock to one context, in a fixed cycle, and walks that context's job through its phases.
// A job's input is stored and the room for its output is reserved, so it never waits once it has begun.
// Nothing here sees a key or a byte of data, so clock counts depend on lengths only.
#pragma once

#include "../../mode/block/held_key.hpp"
#include "../common/delay.hpp"
#include "memories.hpp"

namespace ascon {
namespace packet {

// The bytes of the buffers that a turn works on. They may lie across two words.
struct Span {
    uint8_t offset;
    uint8_t count;
    uint16_t next_word;  // Holds the byte after them.
    bool crosses;        // That is not the word of the first byte.
    bool spills;         // And some of them lie in it.
};

// One clock of one context.
struct Turn {
    Command command;  // Without its block, key and nonce.
    Span span;
    bool reads;  // The span is the command's block.
    bool gives;  // The answer goes to the span.
    bool with_rate;
    bool with_tag;
    bool compares;
    uint16_t customization_bytes;  // Zero unless the block is their count.
    uint16_t job;                  // That the command belongs to.
    bool ends;                     // A job is over. The command may already be the next one's.
    uint16_t ended_job;
};

struct Scheduler {
    // Header is Ascon-CXOF128's customization string too, and Prefix is its length.
    // A ring has no turn to spare for Finalize, and adds the key to the tag beside the state.
    enum class Step : uint8_t { Idle, Prefix, Header, Payload, Finalize, Tag, Digest, Refused };

    // What the widest logic of a turn hangs on.
    struct Plan {
        uint8_t count;  // Of the bytes that it covers.
        bool frees;     // It can load the next job.
    };

    struct Context {
        Step step;
        uint8_t rests;  // Turns until its permutation is done.
        uint16_t job;
        mode::Job cipher;
        uint32_t position;  // In bytes.
        uint16_t left;      // Of the step's bytes.
        bool last;          // They are less than a block.
        uint16_t payload_bytes;
        uint8_t tag_cut;
        uint16_t digest_bytes;
        uint16_t start;  // The word where a digest goes.
        Plan plan;
    };

    struct Control {
        Delay<Context, contexts> cycle;  // The one that comes out has the turn.
        uint16_t unread;                 // The next task in the queue.
        bool has_fetched;                // The one before it is in the RAM's output register.
        bool has_waiting;
        Task waiting;
        uint16_t started;  // The number of the waiting job,
        uint16_t start;    // and its first word.
    };

    static void split_into_registers(const Control& control) {
#pragma HLS ARRAY_PARTITION variable = control.cycle.after complete dim = 0
        static_cast<void>(control);
    }

    static Turn step(const Control& control, const Fetched& fetched, uint16_t queued, Control& next,
                     Read& read) {
        Context context = control.cycle.out();
        const Plan plan = choose(plans_ahead, context.plan, plan_turn(context));
        Turn turn = take_turn(context, plan.count);
        if (plan.frees && control.has_waiting) {
            context = begin(control);
            turn.command = mode::initialize_with_held_key(context.cipher);
            context.rests = rests_after(turn.command);
            next.started = job_pointer(control.started + 1);
            next.start = word_index(control.waiting.end);
        } else if (plan.frees) {
            turn.command = mode::finish(context.cipher);
        }
        turn.job = context.job;
        control.cycle.shift(context, next.cycle);
        look_ahead(control, next);

        // Contexts may fall free in successive clocks, and one that finds no task loses a whole turn.
        read = {plan.frees || !control.has_waiting, job_index(control.unread)};
        if (read.enable) {
            next.waiting = fetched.tasks;
            next.has_waiting = control.has_fetched;
            next.has_fetched = control.unread != queued;
            if (next.has_fetched) next.unread = job_pointer(control.unread + 1);
        }
        return turn;
    }

private:
    static constexpr bool plans_ahead = contexts > 2;
    static constexpr unsigned rounds_per_turn = contexts * config::unroll;
    static constexpr unsigned position_mask = buffer_words * beat_bytes - 1;
    static constexpr unsigned rests_mask = covering(mode::turns_skipped(full_rounds, rounds_per_turn));

    static uint8_t rests_after(const Command& command) {
        return steps_after_first<rounds_per_turn>(command.rounds) & rests_mask;
    }

    // A context that waits for its turn has clocks to spare. A lone one rests before each block.
    static void look_ahead(const Control& control, Control& next) {
        constexpr unsigned last_at = contexts - (plans_ahead ? 2 : 1);
        const Context& early = control.cycle.after[larger(last_at, 1) - 1];
        next.cycle.after[last_at].last =
            (is_hash(early.cipher.variant) ? early.left / 8 : early.left / beat_bytes) == 0;
        if (plans_ahead) next.cycle.after[contexts - 1].plan = plan_turn(control.cycle.after[last_at]);
    }

    static unsigned rate_of(const Context& context) {
        return is_hash(context.cipher.variant) ? 8 : beat_bytes;
    }

    static bool ends_digest(const Context& context) {
        return context.last || context.left == rate_of(context);
    }

    // The next job is loaded in the very turn that ends this one. But a single state register is cleared a
    // clock ahead of a load, which would be too early for the end of a digest.
    static Plan plan_turn(const Context& context) {
        const uint8_t block = context.last ? context.left % beat_bytes : rate_of(context);
        const uint8_t tag = (tag_bytes - context.tag_cut) & 31;
        if (context.rests != 0) return {0, false};
        if (context.step == Step::Header || context.step == Step::Payload) return {block, false};
        if (context.step == Step::Tag) return {tag, true};
        if (hashes_too && context.step == Step::Digest) return {block, contexts > 1 && ends_digest(context)};
        return {0, context.step == Step::Idle || context.step == Step::Refused};
    }

    static Context begin(const Control& control) {
        const Task& job = control.waiting;
        const uint8_t variant = hashes_too ? job.variant & 3 : 0;
        const bool customizes = selected_variant(variant).mode == Mode::CustomXof;
        const bool has_header = customizes || job.has_header;
        Context context{};
        context.step = job.refused  ? Step::Refused
                       : customizes ? Step::Prefix
                       : has_header ? Step::Header
                                    : Step::Payload;
        context.job = control.started;
        context.cipher = mode::begin(variant, job.decrypt);
        context.position = control.start * beat_bytes;
        context.left = within_packet(has_header ? job.header_bytes : job.payload_bytes);
        context.payload_bytes = within_packet(job.payload_bytes);
        context.tag_cut = job.tag_cut & 15;
        context.digest_bytes = within_packet(job.digest_bytes);
        context.start = control.start;
        return context;
    }

    static Turn take_turn(Context& context, unsigned count) {
        Turn turn{};
        turn.ended_job = context.job;
        turn.command = mode::rest(context.cipher);
        if (context.rests != 0) {
            context.rests = (context.rests - 1) & rests_mask;
            turn.command.laps = context.rests;
        } else {
            take_step(context, turn);
            context.rests = rests_after(turn.command);
        }
        turn.span = move_on(context, count);
        if (is_hash(context.cipher.variant) && turn.reads && context.step == Step::Digest)
            context.position = context.start * beat_bytes;
        if (turn.ends) context.step = Step::Idle;
        return turn;
    }

    static void take_step(Context& context, Turn& turn) {
        const bool hashes = is_hash(context.cipher.variant);
        const bool last = context.last;
        const uint16_t left = within_packet(context.left - rate_of(context));

        if (hashes_too && context.step == Step::Prefix) {
            turn.command = mode::associate(context.cipher, false);
            turn.customization_bytes = context.left & covering(max_customization_bytes);
            context.step = Step::Header;
        } else if (context.step == Step::Header) {
            turn.command = mode::associate(context.cipher, last);
            turn.reads = true;
            turn.gives = !hashes;
            context.left = last ? context.payload_bytes : left;
            if (last) context.step = Step::Payload;
        } else if (context.step == Step::Payload) {
            turn.command =
                choose(hashes, mode::absorb(context.cipher, last), mode::crypt(context.cipher, last));
            turn.reads = true;
            turn.gives = turn.with_rate = !hashes;
            context.left = hashes && last ? context.digest_bytes : left;
            if (last) context.step = hashes ? Step::Digest : contexts == 1 ? Step::Finalize : Step::Tag;
        } else if (contexts == 1 && context.step == Step::Finalize) {
            turn.command = mode::tag(context.cipher);
            context.step = Step::Tag;
        } else if (context.step == Step::Tag) {
            turn.with_tag = turn.ends = true;
            turn.reads = turn.compares = context.cipher.decrypt;
            turn.gives = !context.cipher.decrypt;
        } else if (hashes_too && context.step == Step::Digest) {
            turn.ends = ends_digest(context);
            turn.command = mode::squeeze(context.cipher, turn.ends);
            turn.gives = turn.with_rate = true;
            context.left = left;
        } else {
            turn.ends = context.step == Step::Refused;
        }
    }

    static Span move_on(Context& context, unsigned count) {
        const unsigned offset = context.position % beat_bytes;
        const unsigned after = (offset + count) & 31;
        context.position = (context.position + count) & position_mask;
        Span span{};
        span.offset = offset;
        span.count = count;
        span.next_word = context.position / beat_bytes;
        span.crosses = after >= beat_bytes;
        span.spills = after > beat_bytes;
        return span;
    }
};

}  // namespace packet
}  // namespace ascon
