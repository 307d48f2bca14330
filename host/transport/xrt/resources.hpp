// XRT's buffers and runs, with the bookkeeping that XRT leaves to its caller.
#pragma once

#include <xrt/xrt_bo.h>
#include <xrt/xrt_kernel.h>

#include <algorithm>
#include <chrono>
#include <string>

#include "ascon/host/bytes.hpp"
#include "ascon/host/errors.hpp"

namespace ascon::host {

// Mapped memory in one bank, or a part of it. Copies and parts share the memory, and keep it alive.
class DeviceBuffer {
public:
    DeviceBuffer() = default;
    // A Zynq maps other buffers uncached, which makes packing and parsing many times slower.
    DeviceBuffer(const xrt::device& device, int bank, size_t size)
        : whole_(device, std::max(size, least_bytes), xrt::bo::flags::cacheable, bank),
          object_(whole_),
          memory_{whole_.map<uint8_t*>(), size} {
        wipe(memory_);
        to_device(size);
    }

    DeviceBuffer part(size_t start, size_t size) const {
        DeviceBuffer part = *this;
        part.start_ += start;
        part.memory_ = {memory_.data + start, size};
        if (start != 0) part.object_ = xrt::bo(whole_, size, part.start_);
        return part;
    }

    // As a kernel's argument.
    const xrt::bo& object() const { return object_; }
    MutableBytes memory() const { return memory_; }
    size_t size() const { return memory_.size; }

    void to_device(size_t bytes) { sync(XCL_BO_SYNC_BO_TO_DEVICE, bytes); }
    void from_device(size_t bytes) { sync(XCL_BO_SYNC_BO_FROM_DEVICE, bytes); }

private:
    // XRT can put a single page above 4 GB, where a platform's kernel ports may not reach.
    static constexpr size_t least_bytes = 8192;

    void sync(xclBOSyncDirection direction, size_t bytes) {
        if (bytes != 0) whole_.sync(direction, bytes, start_);
    }

    xrt::bo whole_;
    xrt::bo object_;
    size_t start_ = 0;
    MutableBytes memory_;
};

struct Mover {
    std::string name;
    xrt::kernel kernel;

    // Of the argument `memory`.
    int bank() const { return kernel.group_id(0); }
};

// A reusable run of a mover. A mover cannot be stopped, and xrt::run::abort waits without a deadline,
// so a run stays live until the stream lets it end.
class MoverRun {
public:
    explicit MoverRun(Mover mover) : mover_(std::move(mover)), run_(mover_.kernel) {}

    const std::string& name() const { return mover_.name; }
    // As of the latest `wait` or `ended`.
    bool live() const { return live_; }
    bool failed() const { return !live_ && state_ != ERT_CMD_STATE_COMPLETED; }

    // Throws if the run has failed by now.
    void check() {
        if (!ended() || !failed()) return;
        const std::string message = name() + " ended in state ";
        if (state_ == ERT_CMD_STATE_TIMEOUT) throw DeviceTimeout(message + "TIMEOUT");
        throw DeviceError(message + (state_ == ERT_CMD_STATE_ERROR   ? "ERROR"
                                     : state_ == ERT_CMD_STATE_ABORT ? "ABORT"
                                                                     : "NORESPONSE"));
    }

    template <typename... Arguments>
    void start(const Arguments&... arguments) {
        // XRT refuses to start a run again after a failure, which includes one in this very call.
        if (failed()) run_ = xrt::run(mover_.kernel);
        state_ = ERT_CMD_STATE_ERROR;
        int index = 0;
        (run_.set_arg(index++, arguments), ...);
        run_.start();
        live_ = true;
    }

    // Returns whether the run has ended. XRT takes a wait of 0 ms for an endless one.
    bool wait(std::chrono::milliseconds limit) {
        if (!live_) return true;
        state_ = run_.wait(std::max(limit, std::chrono::milliseconds(1)));
        // TIMEOUT stands both for a wait that ran out and for a run that the scheduler has given up on.
        live_ = state_ == ERT_CMD_STATE_TIMEOUT && run_.state() != ERT_CMD_STATE_TIMEOUT;
        return !live_;
    }

    // Does not block. XRT starts a run again only once a wait has seen it end.
    bool ended() { return !live_ || (run_.state() >= ERT_CMD_STATE_COMPLETED && wait({})); }

private:
    Mover mover_;
    xrt::run run_;
    ert_cmd_state state_ = ERT_CMD_STATE_COMPLETED;
    bool live_ = false;
};

}  // namespace ascon::host
