// Turns input beats into commands for the datapath and replies for the output, one beat per clock.
// It never looks at a key or at data, so clock counts depend on lengths only.
#pragma once

#include "command.hpp"
#include "reply.hpp"
#include "schedule.hpp"
#include "wire.hpp"

namespace ascon {

struct Input {
    bool valid;
    bool abort;
    Beat beat;
};

struct Work {
    Command command;
    Reply reply;
};

// The latest phase that may still get a frame.
enum class Phase : uint8_t { Idle, Associate, Message, Output, Complete };

struct Frame {
    bool open;  // Payload beats are due.
    wire::Opcode opcode;
    uint16_t extra_beats;
    bool last_beat;  // extra_beats == 0, as a register.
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
    uint8_t variant;
    bool decrypt;
    bool seeding;
    bool key_due;         // The key addition that ends initialization waits for the next command.
    bool separation_due;  // Domain separation waits for the first block of the message.
    bool second_half;     // The first half of a 32-byte block is stored.
    uint8_t laps;         // Turns left to sit out.
};

struct Sequencer {
    Job slots[config::interleave];  // The first has the turn.
    bool passing;  // It lets the turn go without a beat. Worked out a turn ahead, as TREADY hangs on it.
    bool more;
    bool seeded;
};

namespace sequencing {

using wire::Code;
using wire::Opcode;

inline bool in_order(const Job& job, const wire::Header& header) {
    const Mode mode = selected_variant(job.variant).mode;
    const bool aead = mode == Mode::Aead;
    const bool takes_message = job.phase == Phase::Associate || job.phase == Phase::Message;
    const bool gives_output = job.phase == Phase::Output;
    switch (header.opcode) {
        case Opcode::Associate:
            return job.phase == Phase::Associate && (aead || mode == Mode::CustomXof);
        case Opcode::Absorb:
            return takes_message && !aead;
        case Opcode::Crypt:
            return takes_message && aead;
        case Opcode::Squeeze:
            return gives_output && !aead && mode != Mode::ShortPrf;
        case Opcode::Tag:
            return gives_output && (aead || mode == Mode::ShortPrf) && !job.decrypt;
        case Opcode::Verify:
            return gives_output && aead && job.decrypt && header.tail >= wire::min_tag_bytes;
        default:
            return false;
    }
}

inline Phase phase_after(const wire::Header& header) {
    switch (header.opcode) {
        case Opcode::Associate:
            return header.final ? Phase::Message : Phase::Associate;
        case Opcode::Absorb:
        case Opcode::Crypt:
            return header.final ? Phase::Output : Phase::Message;
        case Opcode::Squeeze:
            return header.final ? Phase::Complete : Phase::Output;
        default:
            return Phase::Complete;
    }
}

inline void start(Job& job, const wire::Header& header, bool seeded) {
    const Mode mode = selected_variant(header.variant).mode;
    const bool supported = is_selected(header.variant);
    job.seeding = masked && header.variant == wire::seed_variant;
    job.refused = !job.seeding && (!supported || (masked && !seeded));
    job.refusal = masked && supported ? Code::Unseeded : Code::Unsupported;
    job.phase = job.seeding ? Phase::Complete : mode == Mode::ShortPrf ? Phase::Output : Phase::Associate;
    job.variant = header.variant;
    job.decrypt = header.decrypt && !job.seeding;
    job.key_due = job.separation_due = mode == Mode::Aead;
    job.second_half = false;
}

inline void close(Job& job, Command& command) {
    command.wipe = command.advance = true;
    job.phase = Phase::Idle;
    job.open = job.refused = job.frame.open = false;
}

inline void take_header(Job& job, const wire::Header& header, bool seeded, Work& work) {
    job.frame = {wire::has_payload(header.opcode),
                 header.opcode,
                 header.extra_beats,
                 header.extra_beats == 0,
                 header.tail,
                 first_bytes(header.tail),
                 header.final};
    if (header.opcode == Opcode::Status) {
        const Code code = !header.final                  ? Code::Pending
                          : job.phase == Phase::Complete ? Code::Ok
                                                         : Code::Malformed;
        work.reply.status = true;
        work.reply.code = job.refused ? job.refusal : code;
        work.reply.needs_match = job.decrypt;
        work.reply.last = header.last;
        if (header.final) close(job, work.command);
        return;
    }
    job.open = true;
    if (header.opcode == Opcode::Start) {
        start(job, header, seeded);
        return;
    }
    if (!job.refused) {
        job.refused = !in_order(job, header);
        job.refusal = Code::Malformed;
    }
    job.phase = phase_after(header);
}

// The steps of the standard that a payload beat stands for.
inline void add_steps(const Job& job, const Variant& v, const schedule::Position& at, Command& c) {
    const Opcode op = job.frame.opcode;
    const bool aead = v.mode == Mode::Aead;
    const bool starts = op == Opcode::Start;
    const bool crypts = op == Opcode::Crypt && aead;
    const bool absorbs = op == Opcode::Associate || crypts || (op == Opcode::Absorb && !aead);
    const bool pair = v.rate == 32 && absorbs && job.second_half;

    c.store_key = (starts && !at.last_beat) || (absorbs && at.first_half && !at.closing);
    c.seed = starts && at.last_beat && job.seeding;
    c.load = starts && at.last_beat;
    c.load_key = c.load && v.key_bytes != 0;
    c.compare = op == Opcode::Verify;
    c.tag = op == Opcode::Tag || c.compare;
    c.squeeze = crypts || (op == Opcode::Squeeze && !aead);
    c.add_block_at_end = c.load || c.compare;
    c.add_key_at_end = c.tag || (absorbs && job.key_due);
    c.add_key_at_rate = crypts && at.closing;
    c.separate = (crypts && job.separation_due) || (absorbs && v.rate == 32 && at.closing);
    c.absorb = absorbs && !pair;
    c.absorb_pair = pair;
    c.overwrite = crypts && job.decrypt;
}

inline ByteEnables payload_bytes(const Job& job, const Variant& v) {
    const Frame& frame = job.frame;
    const bool is_block = frame.opcode >= Opcode::Associate && frame.opcode <= Opcode::Squeeze;
    const bool holds_shares = masked && frame.opcode == Opcode::Start && !frame.last_beat;
    const ByteEnables room = holds_shares ? 0 : is_block && bytes_per_beat(v) == 8 ? 0xFF : 0xFFFF;
    return frame.last_beat ? room & frame.tail_bytes : room;
}

inline void take_payload(Job& job, const Beat& beat, Work& work) {
    const Variant v = selected_variant(job.variant);
    const Frame frame = job.frame;
    const schedule::Position at{frame.last_beat, frame.last_beat && frame.final,
                                v.rate == 32 && !job.second_half};

    Command& c = work.command;
    add_steps(job, v, at, c);
    c.enables = payload_bytes(job, v);
    c.block = keep_bytes({{beat.low, beat.high}}, c.enables);
    const bool pads = at.closing && (c.absorb || c.absorb_pair);
    if (pads) c.block = c.block ^ padding(c.enables, v.big_endian);
    if (job.refused) c.enables = 0;
    for (unsigned share = 0; masked && share < config::shares; ++share) {
#pragma HLS UNROLL
        c.lanes[share] = c.store_key ? wire::lane(beat, share) : 0;
    }
    c.rounds = job.refused || job.seeding ? 0 : schedule::rounds_after(v, frame.opcode, at);
    c.advance = c.rounds != 0;
    work.reply.data = wire::is_answered(frame.opcode);

    if (frame.opcode != Opcode::Start) job.key_due = false;
    if (frame.opcode == Opcode::Crypt) job.separation_due = false;
    if (frame.opcode == Opcode::Absorb) job.second_half = at.first_half;
    if (config::interleave > 1)
        job.laps = c.advance ? schedule::turns_skipped(c.rounds, config::interleave) : 0;
    job.frame.open = !frame.last_beat;
    job.frame.last_beat = frame.extra_beats == 1;
    --job.frame.extra_beats;
}

// Clears the bits that no value of a field uses. Synthesis cannot tell that of a value that only circulates.
inline void narrow(Job& job) {
    job.frame.opcode =
        static_cast<Opcode>(static_cast<unsigned>(job.frame.opcode) & 7);  // One with a payload.
    job.frame.extra_beats &= wire::max_frame_beats - 1;
    job.frame.tail &= covering(wire::beat_bytes);
    job.phase = static_cast<Phase>(static_cast<unsigned>(job.phase) & 7);
    job.refusal = static_cast<Code>(static_cast<unsigned>(job.refusal) & 7);
    job.variant &= covering(variant_count);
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
        close(next.slots[i], work.command);
        next.slots[i].laps = 0;
    }
    next.passing = next.more = next.seeded = false;
    work.command.wipe_all = true;
    work.reply.status = work.reply.last = true;
    work.reply.code = Code::Aborted;
}

}  // namespace sequencing

inline bool passes_turn(const Sequencer& s) { return config::interleave > 1 && s.passing; }

// Other headers never wait for the datapath, so they are taken while it permutes and cost no clock.
inline bool makes_work(const Sequencer& s, const Input& in) {
    return passes_turn(s) || in.abort || s.slots[0].frame.open ||
           wire::decode_header(in.beat).opcode == wire::Opcode::Status;
}

// One step: `in` is valid unless the slot passes its turn.
inline Work sequence(const Sequencer& now, const Input& in, Sequencer& next) {
    Job job = now.slots[0];
    const wire::Header header = wire::decode_header(in.beat);
    Work work{};
    work.command.variant = job.variant;
    work.command.big_endian = selected_variant(job.variant).big_endian;
    work.command.length = job.frame.tail;

    const bool passes = passes_turn(now);
    const bool aborts = !passes && in.abort;
    const bool takes_payload = job.frame.open && !in.abort;
    if (passes) {
        work.command.advance = true;
        if (job.laps != 0) --job.laps;
    } else if (takes_payload) {
        sequencing::take_payload(job, in.beat, work);
        if (work.command.seed) next.seeded = true;
    } else if (!in.abort) {
        sequencing::take_header(job, header, now.seeded, work);
        if (header.opcode == wire::Opcode::Start) next.more = header.more;
    }
    sequencing::narrow(job);
    work.command.laps = job.laps;

    next.slots[0] = job;
    if (work.command.advance) sequencing::end_turn(now, job, next);
    if (aborts) sequencing::abort(next, work);
    work.reply.sequence = work.reply.status ? header.sequence : 0;
    return work;
}

}  // namespace ascon
