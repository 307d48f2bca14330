#include "interleave.hpp"

#include "ascon/schedule.hpp"
#include "limits.hpp"

namespace ascon::codec {
namespace {

struct Slot {
    Frames frames;
    Frame frame{};  // What is left of the current frame.
    size_t job = 0;
    unsigned resting = 0;  // Turns to sit out.
    unsigned period = 0;   // Turns from one beat to the next in the middle of this frame.
    bool answered = false;
    bool busy = false;
};

class Ring {
public:
    Ring(const Job* jobs, size_t first, size_t end, unsigned slot_count, Writer& writer)
        : jobs_(jobs), next_job_(first), end_(end), slot_count_(slot_count), writer_(writer) {
        for (unsigned rounds = 1; rounds <= full_rounds; ++rounds) {
            skipped_[rounds] = schedule::turns_skipped(rounds, slot_count);
        }
    }

    void run() {
        while (next_job_ < end_ || open_jobs_ != 0) {
            write_steady_cycles();
            for (unsigned i = 0; i < slot_count_; ++i) take_turn(slots_[i]);
        }
    }

private:
    // Keeps the stretch that is written with a stride inside the first-level cache.
    static constexpr uint32_t max_steady_beats = 128;

    void take_turn(Slot& slot) {
        if (slot.resting != 0) {
            --slot.resting;
            return;
        }
        if (!slot.busy) {
            if (next_job_ == end_) return;
            slot.job = next_job_++;
            slot.busy = true;
            ++open_jobs_;
            load(slot, slot.frames.begin(jobs_[slot.job], 1, next_job_ < end_));
        }
        for (;;) {
            if (slot.frame.run.beats == 0) {
                if (slot.frames.ended()) return close(slot);
                load(slot, slot.frames.next(wire::max_frame_beats));
            }
            const unsigned rounds = write_beat(slot);
            if (rounds != 0) {
                slot.resting = skipped_[rounds];
                return;
            }
        }
    }

    void load(Slot& slot, const Frame& frame) {
        const wire::Opcode opcode = frame.header.opcode;
        slot.frame = frame;
        slot.answered = wire::is_answered(opcode);
        slot.period = skipped_[schedule::rounds_after(slot.frames.variant(), opcode, {})] + 1;
        writer_.header(frame.header);
    }

    void close(Slot& slot) {
        writer_.status(slot.job, outcome(jobs_[slot.job], slot.frames));
        slot.busy = false;
        --open_jobs_;
    }

    // Returns the rounds that follow the beat.
    unsigned write_beat(Slot& slot) {
        const Frame& frame = slot.frame;
        const bool last = frame.run.beats == 1;
        write_beats(slot, 0, 0, {1, 1, frame.run.width, last ? frame.run.last_bytes : frame.run.width}, 1);
        writer_.advance(1, slot.answered ? 1 : 0);
        return schedule::rounds_after(slot.frames.variant(), frame.header.opcode,
                                      {last, last && frame.header.final, false});
    }

    void write_beats(Slot& slot, uint32_t ahead, uint32_t answer_ahead, Run run, uint8_t answer_stride) {
        Frame& frame = slot.frame;
        writer_.place(ahead, frame.data, run);
        run.stride = answer_stride;
        if (slot.answered) writer_.expect(answer_ahead, slot.job, frame.offset, run);
        if (frame.data != nullptr) frame.data += run.bytes();
        frame.offset += run.bytes();
        frame.run.beats -= run.beats;
    }

    // While every open job is in the middle of a frame, with the same period, and no job can start, the
    // order of the slots repeats. Each job's beats are then one strided copy.
    void write_steady_cycles() {
        if (open_jobs_ == 0 || (open_jobs_ < slot_count_ && next_job_ < end_)) return;
        uint32_t beats = max_steady_beats;
        unsigned period = 0;
        uint8_t answering = 0;
        for (unsigned i = 0; i < slot_count_; ++i) {
            const Slot& slot = slots_[i];
            if (!slot.busy) continue;
            if (period == 0) period = slot.period;
            if (slot.frame.run.beats < 3 || slot.period != period || slot.resting >= period) return;
            beats = std::min(beats, slot.frame.run.beats - 1);
            answering += slot.answered ? 1 : 0;
        }
        uint32_t ahead = 0;
        uint32_t answer_ahead = 0;
        for (unsigned turn = 0; turn < period; ++turn) {
            for (unsigned i = 0; i < slot_count_; ++i) {
                Slot& slot = slots_[i];
                if (!slot.busy || slot.resting != turn) continue;
                const uint8_t width = slot.frame.run.width;
                write_beats(slot, ahead++, answer_ahead, {beats, open_jobs_, width, width}, answering);
                answer_ahead += slot.answered ? 1 : 0;
            }
        }
        writer_.advance(beats * open_jobs_, beats * answering);
    }

    const Job* jobs_;
    size_t next_job_;
    size_t end_;
    unsigned slot_count_;
    Writer& writer_;
    uint8_t open_jobs_ = 0;
    std::array<unsigned, full_rounds + 1> skipped_{};  // By rounds.
    std::array<Slot, max_slots> slots_;
};

}  // namespace

void interleave(const Job* jobs, size_t first, size_t end, unsigned slots, Writer& writer) {
    Ring(jobs, first, end, slots, writer).run();
}

}  // namespace ascon::codec
