// What the reply to a transfer must hold, noted while the request is packed. Positions count beats.
#pragma once

#include <memory>
#include <vector>

#include "protocol/frames/beats.hpp"

namespace ascon::host::frames {

constexpr size_t seed_job = SIZE_MAX;

enum class Expect : uint8_t {
    Pending,  // The job goes on in the next transfer.
    Ok,
    Verdict,  // Ok or BadTag.
    Failure,  // Either too, but the job fails anyway.
};

struct StatusEntry {
    size_t job;
    uint32_t at;
    uint16_t sequence;
    Expect expect;
};

// The answer to one frame.
struct DataEntry {
    size_t job;
    uint64_t offset;  // In the job's result.
    Run run;
    uint32_t at;                // The beats follow one another from here,
    const uint32_t* positions;  // unless they are interleaved and listed here.
};

struct Ledger {
    size_t first_job = 0;  // The entries count from here.
    std::vector<StatusEntry> statuses;
    std::vector<DataEntry> data;
    std::unique_ptr<uint32_t[]> positions;  // Room for every beat. Unlike a vector, it is not zeroed first.
};

}  // namespace ascon::host::frames
