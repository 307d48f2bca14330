#include "protocol/frames/batch.hpp"

#include <utility>

#include "protocol/frames/interleave.hpp"
#include "protocol/frames/limits.hpp"
#include "protocol/frames/reply.hpp"
#include "protocol/frames/whole_job.hpp"

namespace ascon::host::frames {
namespace {

bool has_stream(const JobView& job) {
    return job.associated.source != nullptr || job.message.source != nullptr || job.sink != nullptr;
}

void copy_answer(uint8_t* into, const uint8_t* reply, const DataEntry& entry) {
    const uint8_t* first = reply + size_t{entry.at} * beat_bytes;
    if (const uint32_t* positions = entry.positions) {
        gather(into, [=](size_t i) { return reply + size_t{positions[i]} * beat_bytes; }, entry.run);
    } else if (entry.run.width != beat_bytes) {
        gather(into, [=](size_t i) { return first + i * beat_bytes; }, entry.run);
    } else {
        copy_bytes(into, first, entry.run.bytes());
    }
}

}  // namespace

Transfer JobBatch::pack(const Room& room) {
    if (next_ == count_) move_window();
    const uint32_t beats = beats_in(room.input.size);
    constexpr size_t least_job_beats = 7;
    const size_t most_jobs = std::min(count_ - next_, beats / least_job_beats) + 1;
    Ledger& ledger = in_flight_.emplace_back();
    ledger.first_job = first_;
    ledger.statuses.reserve(most_jobs);
    ledger.data.reserve(2 * most_jobs);

    Writer writer(room.input.data(), beats, session_.next_sequence(), ledger);
    fill(writer);
    session_.count_beats(writer.sent());
    return part_of(room, writer.sent(), writer.answered());
}

// Only the ledger says where to read and write, so no content of the reply can lead astray.
[[gnu::flatten]] void JobBatch::parse(const Transfer& transfer) {
    const Ledger ledger = std::move(in_flight_.front());
    in_flight_.pop_front();
    const uint8_t* const reply = transfer.output.data();
    for (StatusEntry entry : ledger.statuses) {
        if (entry.job != seed_job) entry.job += ledger.first_job;
        if (passes(entry, reply, core_)) continue;
        table_.ok[entry.job] = 0;
        wipe(table_[entry.job].output);
    }
    for (const DataEntry& entry : ledger.data) {
        const size_t job = ledger.first_job + entry.job;
        if (table_.ok[job] == 0) continue;
        deliver(table_[job], entry.offset, entry.run.bytes(), staging_,
                [&](uint8_t* into) { copy_answer(into, reply, entry); });
    }
}

// Rows become jobs a few thousand at a time, so memory does not grow with the table.
void JobBatch::move_window() {
    constexpr size_t window_rows = 4096;
    first_ += std::exchange(next_, 0);
    count_ = table_.count - first_;
    jobs_ = table_.list;
    if (jobs_ != nullptr) return;
    count_ = std::min(count_, window_rows);
    rows_.resize(count_);
    for (size_t i = 0; i < count_; ++i) rows_[i] = table_.row(first_ + i);
    jobs_ = rows_.data();
}

void JobBatch::fill(Writer& writer) {
    if (!open_ && session_.seed_is_due()) {
        session_.count_seed();
        writer.frame(seed_job, frames_.begin_seed());
        writer.status(seed_job, Expect::Ok);
    }
    while (next_ < count_) {
        if (!open_ && session_.seed_is_due()) break;  // It starts the next transfer.
        if (!open_ && core_.interleave > 1 && !has_stream(jobs_[next_])) {
            if (write_group(writer)) continue;
            // In a transfer of its own the job may fit, and have company.
            if (writer.sent() != 0) break;
        }
        if (!open_ && core_.interleave == 1 && core_.masking == 0 && write_whole_jobs(writer)) continue;
        if (!write_alone(writer)) break;
    }
    writer.finish();
}

// Interleaves as many whole jobs as fit, and returns whether there were any.
bool JobBatch::write_group(Writer& writer) {
    size_t end = next_;
    for (uint64_t room = writer.room(); end < count_ && !has_stream(jobs_[end]); ++end) {
        const uint64_t beats = most_beats(jobs_[end], core_.masking != 0);
        if (beats > room) break;
        room -= beats;
    }
    if (end == next_) return false;
    interleave(jobs_, next_, end, core_, writer);
    next_ = end;
    return true;
}

// Returns whether there were any.
[[gnu::flatten]] bool JobBatch::write_whole_jobs(Writer& shared_writer) {
    // Local copies stay in registers: a store through a byte pointer could change anything else.
    Writer writer = shared_writer;
    size_t index = next_;
    for (; index < count_ && is_whole_job(jobs_[index], writer.room()); ++index)
        write_whole_job(writer, index, jobs_[index]);
    shared_writer = writer;
    return std::exchange(next_, index) != index;
}

// Writes what fits of one job, and returns whether the job has ended.
[[gnu::flatten]] bool JobBatch::write_alone(Writer& writer) {
    constexpr uint32_t header_and_status = 2;
    if (!open_) {
        if (writer.room() < Frames::max_start_beats + header_and_status) return false;
        writer.frame(next_, frames_.begin(jobs_[next_], wire::shares(core_), false));
        open_ = true;
    }
    while (!frames_.ended()) {
        if (writer.room() <= header_and_status) {
            writer.status(next_, Expect::Pending);
            return false;
        }
        frames_.next(writer.room() - header_and_status,
                     [&](const Frame& frame) { writer.frame(next_, frame); });
    }
    writer.status(next_, outcome(jobs_[next_], frames_));
    open_ = false;
    ++next_;
    return true;
}

}  // namespace ascon::host::frames
