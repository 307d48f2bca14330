// Orders the beats of several jobs by the turns of an interleaved core's slots.
#pragma once

#include "protocol/frames/writer.hpp"

namespace ascon::host::frames {

// Writes jobs [first, end), which have no streams and must fit: see most_beats. No job may be open.
void interleave(const JobView* jobs, size_t first, size_t end, const wire::Identity& core, Writer& writer);

}  // namespace ascon::host::frames
