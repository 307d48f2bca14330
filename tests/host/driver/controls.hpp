// What tests can see of the simulated board, and do to it. The host under test never includes this.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace test_board {

// In the order of the xclbin's kernels. The last three are the packet engine's.
enum class Mover { Mm2s, S2mm, Keys, Descriptors, Results };
constexpr size_t mover_count = 5;

struct RunFault {
    Mover mover;
    unsigned runs_before;  // Runs of that mover that still go well.
    bool timeout;          // The run ends in state TIMEOUT instead of ERROR.
    size_t bytes_moved;    // By then.
};

struct Counters {
    unsigned allocations;
    unsigned buffers;  // Allocated and not yet freed.
    unsigned transfers;
    unsigned live_runs;
    unsigned syncs_under_live_runs;
    unsigned frees_under_live_runs;
    unsigned runs_out_of_reach;
    // By mover.
    std::array<size_t, mover_count> bytes_asked;
    std::array<const uint8_t*, mover_count> latest_memory;  // As the host sees it.
};

struct Switches {
    bool skip_syncs_to_device;
    bool skip_syncs_from_device;
    bool stall_core;
    bool miscompute;  // One bit is wrong in every beat but a status or a drain's token.
    bool refuse_allocations;
    bool refuse_runs;
    bool corrupt_next_status;
    unsigned extra_identity_bit;  // Unless 0, that bit is set in the status or result that ends a reply.
};

Counters& counters();
Switches& switches();
void inject(const RunFault& fault);
void cancel_faults();
// The run of a host that was killed. A sender sends these bytes, and a receiver takes up to as many.
void leave_behind(Mover mover, const std::vector<uint8_t>& bytes);
// Asks an idle packet engine how many of its first 16 slots hold a key.
unsigned keys_in_engine();

// Whether the host's or the device's side of any buffer, freed or not, holds these bytes.
bool memory_holds(const uint8_t* bytes, size_t size);

}  // namespace test_board
