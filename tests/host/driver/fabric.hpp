// The programmable logic: the real movers around a model of the real core.
//
// It moves only while the host waits, so a host that reads early gets wrong data. As in hardware,
// the core stalls unless ascon_s2mm is running, and ascon_mm2s ends only once the core has its packet.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "controls.hpp"
#include "ert.h"
#include "memory.hpp"
#include "transport/model_library.hpp"

namespace test_board {

class Fabric {
public:
    Fabric(const std::string& model_library, Memory& memory);

    void start(Mover mover, ert_start_kernel_cmd* command);
    void inject(const RunFault& fault) { faults_.push_back(fault); }

    // Runs until a mover ends or nothing moves, and returns whether one has ended.
    bool advance();
    // Lets time pass in which nothing moves.
    void idle(uint64_t clocks);

private:
    struct Run {
        ert_start_kernel_cmd* command;
        std::vector<Buffer*> buffers;
        uint32_t bytes;
        uint32_t idle_limit;
        std::optional<RunFault> fault;
        bool begun = false;
        uint64_t idle_clocks = 0;
    };

    void send(Run& run);
    bool clock_core();
    bool end_sender();
    bool end_receiver();
    void store(const Run& run);
    static void end(std::deque<Run>& runs);
    size_t receiver_room() const;

    Memory& memory_;
    ascon::host::ModelLibrary library_;
    ascon::host::ModelHandle core_;
    std::deque<Run> senders_;
    std::deque<Run> receivers_;
    std::vector<RunFault> faults_;

    std::deque<std::vector<uint8_t>> packets_;  // On their way to the core.
    size_t packet_done_ = 0;
    std::vector<uint8_t> reply_;  // What the running ascon_s2mm has been offered.
    size_t reply_done_ = 0;
    bool reply_ended_ = false;
};

}  // namespace test_board
