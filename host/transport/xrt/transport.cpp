#include "transport/xrt/transport.hpp"

#include <unistd.h>

#include <atomic>

#include "transport/xrt/movers.hpp"

namespace ascon::host {
namespace {

template <typename Step>
auto as_device_error(const Step& step) {
    try {
        return step();
    } catch (const Error&) {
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

struct XrtBuffer final : Buffer {
    explicit XrtBuffer(DeviceBuffer allocated) : memory(std::move(allocated)) {}

    MutableBytes bytes() const override { return memory.memory(); }

    DeviceBuffer memory;
};

DeviceBuffer memory_of(const Span& span) {
    return static_cast<const XrtBuffer*>(span.buffer)->memory.part(span.start, span.size);
}

class XrtTransport final : public Transport {
public:
    XrtTransport(std::unique_ptr<Movers> movers, std::chrono::milliseconds timeout)
        : movers_(std::move(movers)), timeout_(timeout) {}

    std::string front() const override { return movers_->records ? "packet" : "frames"; }
    Seconds timeout() const override { return timeout_; }

    std::shared_ptr<Buffer> allocate(size_t size, Port port) override {
        const Board& board = movers_->board;
        const int bank = (port == &Transfer::output ? board.s2mm : board.mm2s).bank();
        const auto memory = [&] { return DeviceBuffer(board.device, bank, size); };
        // A forked child shares its parent's handles, and must not free them.
        return {new XrtBuffer(allocating(std::to_string(size) + " bytes of device memory", memory)),
                [owner = getpid()](XrtBuffer* buffer) {
                    if (getpid() == owner) delete buffer;
                }};
    }

    void submit(const Transfer& transfer) override {
        as_device_error([&] {
            due_ = transfer;
            if (transfer.keys.size != 0) movers_->records->keys.start(memory_of(transfer.keys));
            start_after_keys(glance);
        });
    }

    std::optional<size_t> wait(Seconds time) override {
        const auto limit = std::chrono::duration_cast<std::chrono::milliseconds>(time);
        const bool ended = as_device_error([&] { return start_after_keys(limit) && has_ended(limit); });
        return ended ? std::optional(received_) : std::nullopt;
    }

    void flush(const Span& span) override {
        as_device_error([&] { memory_of(span).to_device(span.size); });
    }

    void reset() override {
        as_device_error([&] {
            due_.reset();
            try {
                (movers_->records ? drain_packet_core : drain_frames_core)(*movers_, timeout_);
            } catch (...) {
                wipe_drained();
                throw;
            }
            wipe_drained();
            forget_transfer();
        });
    }

    std::string explain_stall() override {
        const Movers& m = *movers_;
        const bool waiting = due_ || m.input.run.live() || (m.records && m.records->descriptors.run.live());
        return waiting ? "it stopped taking input" : "it took all input, but sent no TLAST";
    }

    // A live mover would go on to use freed memory, so its buffers are kept until the process ends.
    void close() override {
        static std::atomic<Movers*> kept{nullptr};
        const std::vector<MoverRun*> runs = movers_->runs();
        if (std::any_of(runs.begin(), runs.end(), stays_live)) {
            Movers* const latest = movers_.release();
            latest->kept_before = kept.exchange(latest);
        }
        output_ = {};
        movers_.reset();
    }

private:
    // A run may have ended unseen, or be about to.
    static bool stays_live(MoverRun* run) {
        try {
            return !run->wait(2 * drain_idle_time);
        } catch (const std::exception&) {
            return true;
        }
    }

    // Whether the transfer is under way. The stream may still hold a few keys, but the core takes those
    // first. The receivers wait too, or their idle time could pass while the caller does something else.
    bool start_after_keys(std::chrono::milliseconds time) {
        if (!due_) return true;
        const Transfer transfer = *due_;
        auto& records = movers_->records;
        if (records) {
            if (!records->keys.run.wait(time)) return false;
            records->keys.run.check();
        }
        due_.reset();
        output_ = memory_of(transfer.output);
        receive(movers_->output, output_);
        if (records) receive(records->results, memory_of(transfer.results));
        if (transfer.input.size != 0) movers_->input.start(memory_of(transfer.input));
        if (records) records->descriptors.start(memory_of(transfer.descriptors));
        return true;
    }

    void receive(Receiver& receiver, DeviceBuffer memory) {
        // A dirty cache line could be written back on top of an answer.
        memory.to_device(memory.size());
        receiver.start(std::move(memory), timeout_);
    }

    bool has_ended(std::chrono::milliseconds time) {
        const std::vector<MoverRun*> runs = movers_->runs();
        // One that fails makes the others wait.
        const bool ended = std::all_of(runs.begin(), runs.end(),
                                       [&](MoverRun* run) { return run->wait(time) && !run->failed(); });
        for (MoverRun* run : runs) run->check();
        if (const std::optional<size_t> size = collect(movers_->output)) received_ = *size;
        if (movers_->records) collect(movers_->records->results);
        if (ended) forget_transfer();
        return ended;
    }

    // The size of its packet, if that has just ended.
    static std::optional<size_t> collect(Receiver& receiver) {
        if (receiver.run.live() || receiver.target.size() == 0) return std::nullopt;
        const mover::Report report = receiver.fetch();
        receiver.require_tlast(report);
        receiver.target = {};
        return report.bytes;
    }

    // The user's rows are freed when the user lets go of them.
    void forget_transfer() { output_ = movers_->input.source = movers_->output.target = {}; }

    // A drain takes what is left of the transfer into its own buffers, and into the transfer's.
    void wipe_drained() {
        std::array used{output_, movers_->spare_output, DeviceBuffer()};
        if (movers_->records) used.back() = movers_->records->spare_results;
        for (const DeviceBuffer& memory : used) wipe(memory.memory());
        for (DeviceBuffer& memory : used) memory.to_device(memory.size());
        output_ = {};
    }

    std::unique_ptr<Movers> movers_;
    std::chrono::milliseconds timeout_;
    std::optional<Transfer> due_;  // It waits for its keys.
    DeviceBuffer output_;          // Of the transfer under way.
    size_t received_ = 0;
};

}  // namespace

std::unique_ptr<Transport> xrt_transport(const std::string& xclbin, unsigned device_index,
                                         std::chrono::milliseconds timeout) {
    const Board board = open_board(xclbin, device_index);
    if (const auto& records = board.records) {
        // An output's rows are the next call's input.
        for (const Mover* mover : {&board.s2mm, &records->keys, &records->descriptors, &records->results}) {
            if (mover->bank() == board.mm2s.bank()) continue;
            throw SetupError(xclbin + " has " + mover->name + " and " + board.mm2s.name +
                             " on different memory ports, but a packet core's movers must share one");
        }
    }
    auto movers = allocating("device buffers for the movers of " + xclbin,
                             [&] { return std::make_unique<Movers>(board); });
    return std::make_unique<XrtTransport>(std::move(movers), timeout);
}

}  // namespace ascon::host
