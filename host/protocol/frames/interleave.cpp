#include "protocol/frames/interleave.hpp"

#include "ascon/front/frames/schedule.hpp"
#include "protocol/frames/limits.hpp"

namespace ascon::host::frames {
namespace {

struct Slot {
    // What is left of the current frame.
    const uint8_t* data = nullptr;
    uint32_t* positions = nullptr;  // Of the answers, or null if the frame has none.
    Run run{};
    unsigned middle_turns = 0;  // Turns from a beat to the next.
    unsigned last_turns = 0;    // The same after the last beat, or 0 if the turn goes on.

    unsigned resting = 0;  // Turns to sit out.
    bool busy = false;
    size_t job = 0;
    Frames frames;
};

class Ring {
public:
    Ring(const JobView* jobs, size_t first, size_t end, const wire::Identity& core, Writer& writer)
        : jobs_(jobs),
          next_job_(first),
          end_(end),
          slot_count_(core.interleave),
          shares_(wire::shares(core)),
          writer_(writer) {
        for (unsigned rounds = 1; rounds <= full_rounds; ++rounds) {
            turns_[rounds] = schedule::turns_skipped(rounds, slot_count_) + 1;
        }
    }

    [[gnu::flatten]] void run() {
        while (next_job_ < end_ || open_jobs_ != 0) {
            write_steady_cycles();
            for (unsigned i = 0; i < slot_count_; ++i) take_turn(slots_[i]);
        }
    }

private:
    // Keeps the stretch that is written with a stride inside the first-level cache.
    static constexpr uint32_t max_steady_beats = 128;
    static constexpr uint32_t min_steady_beats = 4;

    void take_turn(Slot& slot) {
        if (slot.resting != 0) {
            --slot.resting;
        } else if (slot.run.beats > 1) {
            write_middle_beat(slot);
            slot.resting = slot.middle_turns - 1;
        } else if (slot.busy || next_job_ < end_) {
            take_turn_between_frames(slot);
        }
    }

    [[gnu::noinline, gnu::flatten]] void take_turn_between_frames(Slot& slot) {
        if (!slot.busy) return start_job(slot);
        unsigned turns = 0;
        while (turns == 0) {
            if (slot.run.beats == 0) {
                if (slot.frames.ended()) return end_job(slot);
                slot.frames.next(wire::max_frame_beats,
                                 [&](const Frame& frame) { start_frame(slot, frame); });
            }
            if (slot.run.beats > 1) {
                write_middle_beat(slot);
                turns = slot.middle_turns;
            } else {
                write_beat(slot, slot.run.last_bytes);
                turns = slot.last_turns;
            }
        }
        slot.resting = turns - 1;
    }

    // All of a Start frame goes in one turn.
    void start_job(Slot& slot) {
        slot.job = next_job_++;
        slot.busy = true;
        ++open_jobs_;
        writer_.frame(slot.job, slot.frames.begin(jobs_[slot.job], shares_, next_job_ < end_));
        slot.resting = turns_after(slot, Opcode::Start, {true, true, false}) - 1;
    }

    void start_frame(Slot& slot, const Frame& frame) {
        const Opcode opcode = frame.header.opcode;
        writer_.header(frame.header);
        slot.data = frame.data;
        slot.positions = wire::is_answered(opcode) ? writer_.expect_interleaved(slot.job, frame) : nullptr;
        slot.run = frame.run;
        slot.middle_turns = turns_after(slot, opcode, {});
        slot.last_turns = turns_after(slot, opcode, {true, frame.header.final, false});
    }

    void end_job(Slot& slot) {
        writer_.status(slot.job, outcome(jobs_[slot.job], slot.frames));
        slot.busy = false;
        --open_jobs_;
    }

    unsigned turns_after(const Slot& slot, Opcode opcode, const schedule::Position& at) const {
        return turns_[schedule::rounds_after(slot.frames.variant(), opcode, at)];
    }

    void write_middle_beat(Slot& slot) { write_beat(slot, slot.run.width); }

    void write_beat(Slot& slot, uint32_t bytes) {
        const bool answered = slot.positions != nullptr;
        if (answered) *slot.positions++ = writer_.answered();
        writer_.place(0, 1, slot.data, {1, slot.run.width, bytes});
        writer_.advance(1, answered ? 1 : 0);
        if (slot.data != nullptr) slot.data += bytes;
        --slot.run.beats;
    }

    // While every open job is well inside a frame, at the same pace, and no job can start, the order of the
    // slots repeats. Each job's beats are then one strided copy.
    void write_steady_cycles() {
        if (open_jobs_ == 0 || (open_jobs_ < slot_count_ && next_job_ < end_)) return;
        uint32_t beats = max_steady_beats;
        unsigned period = 0;
        uint32_t answering = 0;
        for (unsigned i = 0; i < slot_count_; ++i) {
            const Slot& slot = slots_[i];
            if (!slot.busy) continue;
            if (period == 0) period = slot.middle_turns;
            if (slot.run.beats <= min_steady_beats || slot.middle_turns != period || slot.resting >= period)
                return;
            beats = std::min(beats, slot.run.beats - 1);
            answering += slot.positions != nullptr ? 1 : 0;
        }
        uint32_t ahead = 0;
        uint32_t answer = writer_.answered();
        for (unsigned turn = 0; turn < period; ++turn) {
            for (unsigned i = 0; i < slot_count_; ++i) {
                Slot& slot = slots_[i];
                if (!slot.busy || slot.resting != turn) continue;
                writer_.place(ahead++, open_jobs_, slot.data, {beats, slot.run.width, slot.run.width});
                if (slot.data != nullptr) slot.data += size_t{beats} * slot.run.width;
                slot.run.beats -= beats;
                if (slot.positions == nullptr) continue;
                for (uint32_t beat = 0; beat < beats; ++beat)
                    slot.positions[beat] = answer + beat * answering;
                slot.positions += beats;
                ++answer;
            }
        }
        writer_.advance(beats * open_jobs_, beats * answering);
    }

    const JobView* jobs_;
    size_t next_job_;
    size_t end_;
    unsigned slot_count_;
    unsigned shares_;
    Writer& writer_;
    uint32_t open_jobs_ = 0;
    std::array<unsigned, full_rounds + 1> turns_{};  // That a permutation takes, by its rounds.
    std::array<Slot, max_slots> slots_;
};

}  // namespace

void interleave(const JobView* jobs, size_t first, size_t end, const wire::Identity& core, Writer& writer) {
    Ring(jobs, first, end, core, writer).run();
}

}  // namespace ascon::host::frames
