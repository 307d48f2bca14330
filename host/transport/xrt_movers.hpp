// One stream's mover with the memory that it moves, for the transports of both front ends.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <limits>
#include <memory>

#include "movers/mover_report.hpp"
#include "transport/xrt_resources.hpp"

namespace ascon::host {

// When one mover fails the others just wait, so a wait on one looks at the others this often.
constexpr std::chrono::milliseconds glance{20};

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

template <typename Step>
auto as_device_error(const Step& step) {
    try {
        return step();
    } catch (const DeviceError&) {
        throw;
    } catch (const codec::IncompatibleCore&) {
        throw;
    } catch (const std::exception& error) {
        throw DeviceError(std::string("XRT: ") + error.what());
    }
}

template <typename Step>
auto allocating(const std::string& what, const Step& step) {
    try {
        return step();
    } catch (const std::exception& error) {
        throw SetupError("cannot allocate " + what + " (XRT: " + error.what() + ")");
    }
}

// For a destructor. A run may have ended unseen, or be about to.
inline bool stays_live(MoverRun& run, std::chrono::milliseconds patience) noexcept {
    try {
        return !run.wait(patience);
    } catch (const std::exception&) {
        return true;
    }
}

// A live mover would go on to use freed memory, so its buffers are kept until the process ends.
template <typename Movers>
void keep_for_ever(std::unique_ptr<Movers> movers) noexcept {
    static std::atomic<Movers*> kept{nullptr};
    Movers* const latest = movers.release();
    latest->kept_before = kept.exchange(latest);
}

}  // namespace ascon::host
