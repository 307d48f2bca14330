#include "driver/submission.hpp"

#include <algorithm>

#include "driver/aliasing.hpp"

namespace ascon::host {

Submission::Submission(Driver& driver, const std::vector<Job>& jobs, Repeats repeats)
    : held_(jobs), views_(jobs.size()), results_(jobs.size()), ok_(jobs.size()) {
    JobTable table;
    table.count = held_.size();
    table.list = views_.data();
    table.ok = ok_.data();
    table.repeats = repeats;
    std::vector<std::atomic<bool>*> streams;
    for (size_t i = 0; i < held_.size(); ++i) {
        JobView& job = views_[i] = held_[i].view();
        for (const Input* input : {&held_[i].associated_, &held_[i].message_}) {
            if (input->spent_ && *streams.emplace_back(input->spent_.get()))
                throw JobError(table.locate(i) + "the stream is spent: this job has run before");
        }
        // Spare room behind an output is left alone, since it may belong to another job.
        job.output.size = std::min<uint64_t>(job.output.size, output_size(job));
        if (job.sink != nullptr || held_[i].has_memory_) continue;
        // A length has to be legal before memory is set aside for it.
        try {
            validate(job, driver.core(), Overlong::FailsAlone);
        } catch (const JobError& error) {
            throw JobError(table.locate(i) + error.what());
        }
        std::vector<uint8_t>& output = results_[i].bytes_;
        output.resize(output_size(job));
        job.output = {output.data(), output.size()};
    }
    refuse_shared_sources(views_);
    copies_ = protect_inputs(views_);
    driver.start(task_, table);
    for (std::atomic<bool>* spent : streams) *spent = true;
}

std::vector<Result> Submission::finish(Driver& driver) {
    driver.finish(task_);
    for (size_t i = 0; i < results_.size(); ++i) results_[i].authentic_ = ok_[i] != 0;
    return std::move(results_);
}

}  // namespace ascon::host
