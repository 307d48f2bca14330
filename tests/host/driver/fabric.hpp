// The programmable logic: the real movers around a model of the real core.
//
// It moves only while the host waits, so a host that reads early gets wrong data. As in hardware,
// the core stalls unless its receivers are running, and a sender ends only once the core has its packet.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "controls.hpp"
#include "core.hpp"
#include "ert.h"
#include "memory.hpp"

namespace test_board {

class Fabric {
public:
    Fabric(const std::string& model_library, Memory& memory) : memory_(memory), core_(model_library) {}

    void start(Mover mover, ert_start_kernel_cmd* command);
    void inject(const RunFault& fault) { faults_.push_back(fault); }
    void cancel_faults() { faults_.clear(); }
    void leave_behind(Mover mover, const std::vector<uint8_t>& bytes);
    Core& core() { return core_; }

    // Runs until a mover ends or nothing moves, and returns whether one has ended.
    bool advance();
    // Lets time pass in which nothing moves.
    void idle(uint64_t clocks);

private:
    struct Run {
        ert_start_kernel_cmd* command;  // Null if its host is gone.
        std::vector<Place> places;
        uint32_t bytes;
        uint32_t idle_limit;
        std::optional<RunFault> fault;
        bool begun = false;
        uint64_t idle_clocks = 0;
    };

    // One mover, and its stream.
    struct Lane {
        Mover mover;
        std::deque<Run> runs{};
        std::deque<std::vector<uint8_t>> packets{};  // On their way to the core.
        std::vector<uint8_t> reply{};                // What the running receiver has been offered.
        size_t done = 0;                             // Of the first packet, or of the reply.
        bool ended = false;

        bool begin_sending();
        ascon_stream port();
        bool note(const ascon_stream& port);
        size_t room() const;
        bool is_due() const;
    };

    Lane& lane(Mover mover) { return lanes_.at(static_cast<size_t>(mover)); }
    bool clock_core();
    void damage(Lane& lane) const;
    void end_run(Lane& lane);

    Memory& memory_;
    Core core_;
    std::array<Lane, mover_count> lanes_{
        {{Mover::Mm2s}, {Mover::S2mm}, {Mover::Keys}, {Mover::Descriptors}, {Mover::Results}}};
    std::vector<RunFault> faults_;
};

}  // namespace test_board
