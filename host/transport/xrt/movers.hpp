// The movers around a core, each with the memory that it moves.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <memory>
#include <vector>

#include "movers/mover_report.hpp"
#include "transport/xrt/board.hpp"

namespace ascon::host {

// When one mover fails the others just wait, so a wait on one looks at the others this often.
constexpr std::chrono::milliseconds glance{20};
// How long a drain listens to a silent output. The longest hash rests for a hundredth of it.
constexpr std::chrono::milliseconds drain_idle_time{50};

struct Sender {
    explicit Sender(const Mover& mover) : run(mover) {}

    void start(DeviceBuffer memory) {
        source = std::move(memory);
        source.to_device(source.size());
        run.start(source.object(), static_cast<uint32_t>(source.size()));
    }

    DeviceBuffer source;
    MoverRun run;
};

struct Receiver {
    static constexpr int report_argument = 1;
    static constexpr size_t report_bytes = 32;  // One word of the widest mover.

    Receiver(const xrt::device& device, const Mover& mover)
        : summary(device, mover.kernel.group_id(report_argument), report_bytes), run(mover) {}

    // The mover gives up by itself after the idle time, so that a killed process leaves no run behind.
    // It counts clocks, which at 100 MHz and above take no longer than that.
    void start(DeviceBuffer memory, std::chrono::milliseconds idle_time) {
        constexpr uint64_t clocks_per_millisecond = 100'000;
        const uint64_t clocks = std::max<uint64_t>(idle_time.count(), 1) * clocks_per_millisecond;
        target = std::move(memory);
        run.start(target.object(), summary.object(), static_cast<uint32_t>(target.size()),
                  static_cast<uint32_t>(std::min<uint64_t>(clocks, std::numeric_limits<uint32_t>::max())));
    }

    // After a run that completed, makes what it has stored visible to the processor.
    mover::Report fetch() {
        mover::Report report{};
        summary.from_device(sizeof report);
        std::memcpy(&report, summary.memory().data, sizeof report);
        if (report.bytes > target.size())
            throw DeviceError(run.name() + " reports more bytes than it had room for");
        target.from_device(report.bytes);
        return report;
    }

    void require_tlast(const mover::Report& report) const {
        if (report.end == mover::End::Last) return;
        const std::string count = std::to_string(report.bytes);
        if (report.end != mover::End::Idle)
            throw DeviceError("the reply has not ended after " + count + " bytes");
        throw DeviceTimeout("TIMEOUT: the core fell silent after " + count + " of " +
                            std::to_string(target.size()) + " bytes");
    }

    DeviceBuffer target;
    DeviceBuffer summary;
    MoverRun run;
};

// The spare buffers are for a drain.
struct Movers {
    static DeviceBuffer spare(const Board& board, const Mover& mover) {
        return {board.device, mover.bank(), size_t{32} * 1024};
    }

    struct Records {
        Records(const Board& board, const RecordMovers& movers)
            : spare_keys(spare(board, movers.keys)),
              spare_descriptors(spare(board, movers.descriptors)),
              spare_results(spare(board, movers.results)),
              keys(movers.keys),
              descriptors(movers.descriptors),
              results(board.device, movers.results) {}

        DeviceBuffer spare_keys, spare_descriptors, spare_results;
        Sender keys, descriptors;
        Receiver results;
    };

    explicit Movers(Board opened)
        : board(std::move(opened)),
          spare_input(spare(board, board.mm2s)),
          spare_output(spare(board, board.s2mm)),
          input(board.mm2s),
          aborter(board.mm2s),
          output(board.device, board.s2mm),
          records(board.records ? std::make_unique<Records>(board, *board.records) : nullptr) {}

    std::vector<MoverRun*> runs() {
        if (!records) return {&input.run, &aborter.run, &output.run};
        return {&records->keys.run, &records->descriptors.run, &input.run, &output.run,
                &records->results.run};
    }

    Board board;
    DeviceBuffer spare_input, spare_output;
    Sender input;
    Sender aborter;  // For a frames core, whose other sender may be stuck.
    Receiver output;
    std::unique_ptr<Records> records;
    Movers* kept_before = nullptr;
};

// A core in an xclbin has no reset line, and a mover cannot be stopped. These end every live run, and leave
// no key and no beat in the core or its streams, whatever their state. They throw DeviceTimeout, or
// SetupError for a core that is too new.
void drain_frames_core(Movers& movers, std::chrono::milliseconds timeout);
void drain_packet_core(Movers& movers, std::chrono::milliseconds timeout);

}  // namespace ascon::host
