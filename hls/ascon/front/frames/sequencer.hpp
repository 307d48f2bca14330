// Turns input beats into commands for the datapath and replies for the output, one beat per clock.
// It never looks at a key or at a message, so clock counts depend on lengths only.
#pragma once

#include "../../mode/block/job.hpp"
#include "grammar.hpp"
#include "reply.hpp"
#include "schedule.hpp"
#include "wire.hpp"

namespace ascon {

struct Input {
    bool valid;
    bool abort;
    Beat beat;
    bool gaps = false;  // TKEEP is not full.
};

struct Work {
    Command command;
    Reply reply;
};

struct Frame {
    bool open;  // Payload beats are due.
    wire::Opcode opcode;
    // It starts at `extra_beats` inverted and ends at all ones. Counting down would cost an inverter per bit.
    uint16_t count;
    bool last_beat;  // The count is all ones, as a register.
    uint8_t tail;
    ByteEnables tail_bytes;  // Decoded ahead, as they drive the reset pins of the block's register.
    bool final;
};

struct Job {
    Frame frame;
    Phase phase;
    bool open;
    bool refused;
    wire::Code refusal;
    bool seeding;
    mode::Job cipher;
    Customization customization;
    uint8_t laps;  // Turns left to sit out.
};

struct Sequencer {
    Job slots[config::interleave];  // The first has the turn.
    bool passing;  // It lets the turn go without a beat. Worked out a turn ahead, as TREADY hangs on it.
    bool more;
    bool seeded;
    // The grammar's verdict on the latest beat, if that was a header. It comes too late in the clock to
    // refuse the job at once. No such header ends a turn, so the next step is the same job's.
    bool misfit;
};

namespace sequencing {

using wire::Code;
using wire::Opcode;

// A job's first refusal stands until its final Status.
inline void refuse_if(bool condition, Code code, Job& job) {
    if (job.refused) return;
    job.refused = condition;
    job.refusal = code;
}

inline void start(Job& job, const wire::Header& header, bool seeded) {
    job.seeding = grammar::is_seed(header);
    if (!job.open && !job.seeding) {
        refuse_if(!is_selected(header.variant), Code::Unsupported, job);
        refuse_if(masked && !seeded, Code::Unseeded, job);
    }
    job.cipher = mode::begin(header.variant, header.decrypt);
    job.customization.stated = false;
    job.customization.blocks = 0;
}

inline void close(Job& job) {
    job.phase = Phase::Idle;
    job.open = job.refused = job.frame.open = false;
}

inline void take_status(Job& job, const wire::Header& header, Work& work) {
    const Code code = !header.final                  ? Code::Pending
                      : job.phase == Phase::Complete ? Code::Ok
                                                     : Code::Malformed;
    work.reply.status = true;
    work.reply.code = job.refused ? job.refusal : code;
    work.reply.needs_match = job.cipher.decrypt;
    work.reply.last = header.last;
    if (header.final) {
        work.command = mode::finish(job.cipher);
        close(job);
    }
}

inline void take_header(Job& job, const Input& in, bool seeded, Work& work) {
    const wire::Header header = wire::decode_header(in.beat);
    job.frame.open = wire::has_payload(header.opcode);
    job.frame.opcode = header.opcode;
    job.frame.count = ~header.extra_beats;
    job.frame.last_beat = header.extra_beats == 0;
    job.frame.tail = header.tail;
    job.frame.tail_bytes = first_bytes(header.tail);
    job.frame.final = header.final;

    refuse_if(in.gaps, Code::Malformed, job);
    if (header.opcode == Opcode::Status) {
        take_status(job, header, work);
        return;
    }
    if (header.opcode == Opcode::Start) start(job, header, seeded);
    job.phase = grammar::phase_after(header);
    job.open = true;
}

inline mode::Piece piece_of(const Job& job, const Beat& beat) {
    const Frame& frame = job.frame;
    mode::Piece piece{};
    piece.phase = schedule::phase_of(frame.opcode, frame.last_beat);
    if (masked && job.seeding && piece.phase == mode::Phase::Initialize) piece.phase = mode::Phase::Seed;
    piece.last = frame.last_beat && frame.final;
    piece.bytes = {{beat.low, beat.high}};
    piece.enables = frame.last_beat ? frame.tail_bytes : 0xFFFF;
    piece.count = frame.tail;
    return piece;
}

// A malformed or unseeded job keeps its turns in a ring, or the beats after it would reach the wrong jobs.
inline bool skips_rounds(const Job& job) {
    const bool unseeded = masked && job.refusal == Code::Unseeded;
    const bool keeps_turns = config::interleave > 1 && (job.refusal == Code::Malformed || unseeded);
    return job.refused && !keeps_turns;
}

inline bool permutes_next(const Job& job) {
    const mode::Piece piece = piece_of(job, Beat{});
    return mode::permute(job.cipher, piece.phase, piece.last).advance && !skips_rounds(job);
}

inline void take_payload(Job& job, const Input& in, Work& work) {
    const Frame frame = job.frame;
    const mode::Piece piece = piece_of(job, in.beat);
    Command& c = work.command;
    c = mode::command(job.cipher, piece);
    for (unsigned share = 0; masked && share < config::shares; ++share) {
#pragma HLS UNROLL
        c.lanes[share] = c.store_key ? wire::lane(in.beat, share) : 0;
    }

    if (skips_rounds(job)) {
        c.rounds = c.laps = 0;
        c.advance = false;
    }
    // Its rounds may have no masks, so they get no secret.
    if (masked_ring && job.refused) c.load = c.load_key = c.add_key_at_end = c.add_key_at_rate = false;
    refuse_if(in.gaps, Code::Malformed, job);
    if (job.refused) {
        c.enables = 0;
        c.seed = false;
    }
    const bool customizes = selected_variant(job.cipher.variant).mode == Mode::CustomXof;
    if (customizes && frame.opcode == Opcode::Associate)
        refuse_if(!grammar::fits(job.customization, piece), Code::Malformed, job);
    work.reply.data = wire::is_answered(frame.opcode);

    job.laps = c.laps;
    job.frame.open = !frame.last_beat;
    job.frame.last_beat = frame.count == wire::max_frame_beats - 2;
    ++job.frame.count;
}

// Clears the bits that no value of a field uses. Synthesis cannot tell that of a value that only circulates.
inline void narrow(Job& job) {
    job.frame.opcode =
        static_cast<Opcode>(static_cast<unsigned>(job.frame.opcode) & 7);  // One with a payload.
    job.frame.count &= wire::max_frame_beats - 1;
    job.frame.tail &= covering(wire::beat_bytes);
    job.phase = static_cast<Phase>(static_cast<unsigned>(job.phase) & 7);
    job.refusal = static_cast<Code>(static_cast<unsigned>(job.refusal) & 7);
    job.cipher.variant &= covering(variant_count);
    job.customization.blocks &= covering(wire::max_customization_bytes / 8);
    job.customization.bytes &= covering(wire::max_customization_bytes);
    job.laps &= covering(schedule::turns_skipped(full_rounds, config::interleave));
}

inline void end_turn(const Sequencer& now, const Job& job, Sequencer& next) {
    for (unsigned i = 0; i + 1 < config::interleave; ++i) {
#pragma HLS UNROLL
        next.slots[i] = now.slots[i + 1];
    }
    next.slots[config::interleave - 1] = job;

    bool any_open = false;
    for (unsigned i = 0; i < config::interleave; ++i) {
#pragma HLS UNROLL
        any_open = any_open || next.slots[i].open;
    }
    next.passing = next.slots[0].laps != 0 || (!next.slots[0].open && !schedule::admits(now.more, any_open));
}

inline void abort(Sequencer& next, Work& work) {
    for (unsigned i = 0; i < config::interleave; ++i) {
#pragma HLS UNROLL
        close(next.slots[i]);
        next.slots[i].laps = 0;
    }
    next.passing = next.more = next.seeded = false;
    work.command.wipe = work.command.wipe_all = work.command.advance = true;
    work.reply.status = work.reply.last = true;
    work.reply.code = Code::Aborted;
}

}  // namespace sequencing

// A seed ends no turn, so its job is still in the first slot.
inline void accept_seed(bool usable, Sequencer& next) {
    next.seeded = usable;
    sequencing::refuse_if(!usable, wire::Code::Unseeded, next.slots[0]);
}

inline bool passes_turn(const Sequencer& s) { return config::interleave > 1 && s.passing; }

// Other headers never wait for the datapath, so they are taken while it permutes and cost no clock.
inline bool makes_work(const Sequencer& s, const Input& in) {
    return passes_turn(s) || in.abort || s.slots[0].frame.open ||
           wire::decode_header(in.beat).opcode == wire::Opcode::Status;
}

// The `advance` of the step's command. Every slot's enable hangs on it, so a ring takes this short cut.
inline bool ends_turn(const Sequencer& s, const Input& in) {
    const wire::Header header = wire::decode_header(in.beat);
    const bool by_payload = sequencing::permutes_next(s.slots[0]);
    const bool by_header = header.opcode == wire::Opcode::Status && header.final;
    return passes_turn(s) || in.abort || (s.slots[0].frame.open ? by_payload : by_header);
}

// One step: `in` is valid unless the slot passes its turn.
inline Work sequence(const Sequencer& now, const Input& in, Sequencer& next) {
    Job job = now.slots[0];
    const wire::Header header = wire::decode_header(in.beat);
    Work work{};
    work.command = mode::idle(job.cipher);

    const bool passes = passes_turn(now);
    const bool aborts = !passes && in.abort;
    const bool takes_payload = job.frame.open && !in.abort;
    next.misfit = !grammar::allows(job.phase, job.cipher, header) && !makes_work(now, in);
    sequencing::refuse_if(now.misfit, wire::Code::Malformed, job);
    if (passes) {
        work.command.advance = true;
        if (job.laps != 0) --job.laps;
    } else if (takes_payload) {
        sequencing::take_payload(job, in, work);
    } else if (!in.abort) {
        sequencing::take_header(job, in, now.seeded, work);
        if (header.opcode == wire::Opcode::Start) next.more = header.more;
    }
    sequencing::narrow(job);
    work.command.laps = job.laps;
    if (config::interleave > 1) work.command.advance = ends_turn(now, in);

    next.slots[0] = job;
    if (work.command.advance) sequencing::end_turn(now, job, next);
    if (aborts) sequencing::abort(next, work);
    work.reply.sequence = work.reply.status ? header.sequence : 0;
    return work;
}

}  // namespace ascon
