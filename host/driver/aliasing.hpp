// Jobs of one submission that share memory or a stream.
#pragma once

#include <vector>

#include "protocol/job.hpp"

namespace ascon::host {

// Throws a JobError if a stream would be read twice: its second reader would find it empty.
void refuse_shared_sources(const std::vector<JobView>& jobs);

// Points each input that an output could overwrite too early at a copy, and returns the copies.
// Throws a JobError if two outputs overlap.
std::vector<Bytes> protect_inputs(std::vector<JobView>& jobs);

}  // namespace ascon::host
