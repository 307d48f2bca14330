// The jobs of one call to submit, from their check to their results.
#pragma once

#include <vector>

#include "ascon/host/job.hpp"
#include "driver/driver.hpp"

namespace ascon::host {

class Submission {
public:
    // Starts the jobs. Throws JobError.
    Submission(Driver& driver, const std::vector<Job>& jobs, Repeats repeats);

    std::vector<Result> finish(Driver& driver);
    void cancel(Driver& driver) { driver.cancel(task_); }

private:
    // The views point into the first two, so the caller's jobs need not last.
    const std::vector<Job> held_;
    std::vector<Bytes> copies_;
    std::vector<JobView> views_;
    std::vector<Result> results_;
    std::vector<uint8_t> ok_;
    Task task_;
};

}  // namespace ascon::host
