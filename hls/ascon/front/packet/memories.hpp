// What the engine keeps in RAM. The arrays themselves lie in the top, which carries out `Accesses` each
// clock.
#pragma once

#include "../common/ram.hpp"
#include "sizes.hpp"

namespace ascon {
namespace packet {

// What a slot's key may do. An empty slot has none.
struct Rights {
    bool decrypts;
    bool counts;
    bool given_nonces;
};

struct Slot {
    Block key;
    Rights rights;
};

// A job is a packet that has arrived whole, or was refused. This is what the scheduler is told of it.
struct Task {
    bool refused;
    bool decrypt;
    bool has_header;
    uint8_t variant;
    uint8_t tag_cut;
    uint16_t header_bytes;
    uint16_t payload_bytes;
    uint16_t digest_bytes;
    // The word after its own, where the next job's begin. It has the same words in both buffers.
    uint16_t end;
};

// What the release is told. It has a RAM of its own, so that the scheduler can read a task in every clock.
struct Delivery {
    Verdict verdict;
    bool sized;
    bool last;
    uint32_t output_bytes;
    uint16_t end;
};

struct Job {
    Task task;
    Delivery delivery;
};

// The cipher's word on a job.
struct Mark {
    bool lap;  // Flips with each lap of the queue, so a mark never has to be cleared.
    bool mismatch;
};

// One member for each RAM. No word that is read in the clock of its own write is ever used.
template <template <typename> class Each>
struct Memories {
    Each<Slot> keys;       // By slot
    Each<Block> job_keys;  // By job. A copy, so that rewriting a slot changes no packet accepted before.
    Each<Label> labels;
    Each<Task> tasks;
    Each<Delivery> deliveries;
    Each<Mark> marks;
    Each<Block> inbox;  // By word
    Each<Block> outbox;
};

using Accesses = Memories<Access>;
using Fetched = Memories<Itself>;  // What the latest read of each gave.

}  // namespace packet
}  // namespace ascon
