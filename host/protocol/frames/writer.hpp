// Appends beats to a request, and notes in a ledger what will answer them.
#pragma once

#include "protocol/frames/frames.hpp"
#include "protocol/frames/ledger.hpp"

namespace ascon::host::frames {

// Ledger entries are assigned in place: push_back would copy one just written, which stalls the CPU.
class Writer {
public:
    // Every reply beat answers a request beat, so one limit bounds both directions.
    Writer(uint8_t* request, uint32_t capacity, uint16_t sequence, Ledger& ledger)
        : request_(request), capacity_(capacity), sequence_(sequence), ledger_(&ledger) {}

    uint32_t room() const { return capacity_ - sent_; }
    uint32_t sent() const { return sent_; }
    uint32_t answered() const { return answered_; }

    void payload(const Beat& payload) { store_beat(beat(sent_++), payload); }
    void header(const wire::Header& header) { payload(wire::encode(header)); }

    // Writes payload beats without moving on. They start `ahead` beats past the end of the request.
    void place(uint32_t ahead, size_t stride, const uint8_t* data, Run run) {
        scatter(beat(sent_ + ahead), stride, data, run);
    }

    // Notes the answer to an interleaved frame. The caller lists the position of each beat in the result.
    uint32_t* expect_interleaved(size_t job, const Frame& frame) {
        if (!ledger_->positions) ledger_->positions.reset(new uint32_t[capacity_]);
        uint32_t* positions = &ledger_->positions[listed_];
        listed_ += frame.run.beats;
        ledger_->data.emplace_back() = {job, frame.offset, frame.run, 0, positions};
        return positions;
    }

    void advance(uint32_t sent, uint32_t answered) {
        sent_ += sent;
        answered_ += answered;
    }

    void frame(size_t job, const Frame& frame) {
        const bool answered = wire::is_answered(frame.header.opcode);
        header(frame.header);
        place(0, 1, frame.data, frame.run);
        if (answered) ledger_->data.emplace_back() = {job, frame.offset, frame.run, answered_, nullptr};
        advance(frame.run.beats, answered ? frame.run.beats : 0);
    }

    void status(size_t job, Expect expect) {
        header(status_header(expect, sequence_, false));
        ledger_->statuses.emplace_back() = {job, answered_++, sequence_, expect};
        sequence_ += sequence_step;
    }

    // Asks for TLAST on the answer to the Status that was written last.
    void finish() {
        const StatusEntry& entry = ledger_->statuses.back();
        store_beat(beat(sent_ - 1), wire::encode(status_header(entry.expect, entry.sequence, true)));
    }

    // Transfers count up by one, so what an older one left in the buffer has other numbers in the same
    // places.
    static constexpr uint16_t sequence_step = 0x9e37;

    static wire::Header status_header(Expect expect, uint16_t sequence, bool last) {
        wire::Header header = blank_header(wire::Opcode::Status);
        header.final = expect != Expect::Pending;
        header.last = last;
        header.sequence = sequence;
        return header;
    }

private:
    uint8_t* beat(uint32_t index) const { return request_ + size_t{index} * beat_bytes; }

    uint8_t* request_;
    uint32_t capacity_;
    uint16_t sequence_;
    Ledger* ledger_;
    uint32_t sent_ = 0;
    uint32_t answered_ = 0;
    uint32_t listed_ = 0;
};

// What the final Status of a job may say.
inline Expect outcome(const JobView& job, const Frames& frames) {
    if (job.kind != Kind::Decrypt) return Expect::Ok;
    return frames.truncated() ? Expect::Failure : Expect::Verdict;
}

}  // namespace ascon::host::frames
