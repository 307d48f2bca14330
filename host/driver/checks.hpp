// What is checked before anything is sent.
#pragma once

#include "protocol/table.hpp"

namespace ascon::host {

// Throws a JobError that names the first job which the core cannot run, or whose output has the wrong size,
// or two encryptions that have the same key and nonce.
void check(const JobTable& jobs, const Core& core);

}  // namespace ascon::host
