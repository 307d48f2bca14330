// A box is a nonce, a ciphertext and a tag.
#pragma once

#include "driver/driver.hpp"

namespace ascon::host {

// Runs a table of rows that has no nonces: its `out` has boxes if it encrypts, and its `messages` if not.
void run_boxes(Driver& driver, JobTable jobs);

// The same for one job, whose output has box_output_size bytes. Returns whether it is authentic.
bool run_box(Driver& driver, const JobView& job);
size_t box_output_size(const JobView& job);

}  // namespace ascon::host
