#include <atomic>

#include "transport/model.hpp"

namespace ascon::host {
namespace {

class ModelTransport final : public Transport {
public:
    explicit ModelTransport(Model model) : model_(std::make_unique<Model>(std::move(model))) {}

    std::string front() const override { return model_->front(); }
    // A slow machine is not a fault. A stalled model is found by counting clocks.
    Seconds timeout() const override { return Seconds::max(); }
    std::optional<Usage> usage() const override { return Usage{clocks_, seconds_}; }
    std::shared_ptr<Buffer> allocate(size_t size, Port /*port*/) override { return allocate_plain(size); }

    void submit(const Transfer& t) override {
        streams_ = {t.input.size != 0 ? stream(t.input) : streams_.input, stream(t.output), stream(t.keys),
                    stream(t.descriptors), stream(t.results)};
        still_clocks_ = 0;
    }

    std::optional<size_t> wait(Seconds time) override {
        const auto start = std::chrono::steady_clock::now();
        bool done;
        Seconds spent;
        do {
            done = run_slice();
            spent = std::chrono::steady_clock::now() - start;
        } while (!done && spent < time);
        seconds_.store(seconds_ + spent.count(), std::memory_order_relaxed);
        clocks_.store(model_->clocks(), std::memory_order_relaxed);
        return done ? std::optional(streams_.output.done) : std::nullopt;
    }

    void reset() override {
        streams_ = {};
        model_->reset();
    }

    void close() override { model_.reset(); }

private:
    static constexpr uint64_t slice_clocks = 2000;
    // The longest rest of any core, in a packet core's longest hash, is 48,000 clocks.
    static constexpr uint64_t stall_clocks = 200'000;

    static ascon_stream stream(const Span& span) {
        return {span.data(), span.size, 0, span.size != 0 ? 1U : 0U, 0, nullptr};
    }

    size_t moved() const {
        const ascon_streams& s = streams_;
        return s.input.done + s.output.done + s.keys.done + s.descriptors.done + s.results.done;
    }

    bool run_slice() {
        const size_t before = moved();
        ascon_streams keys_alone{{}, {}, streams_.keys, {}, {}};
        const bool has_keys = model_->run(keys_alone, slice_clocks);
        streams_.keys = keys_alone.keys;
        if (has_keys && model_->run(streams_, slice_clocks)) return true;
        still_clocks_ = moved() == before ? still_clocks_ + slice_clocks : 0;
        if (still_clocks_ < stall_clocks) return false;
        throw DeviceTimeout("the core has not moved a beat in " + std::to_string(stall_clocks) + " clocks");
    }

    std::unique_ptr<Model> model_;
    ascon_streams streams_{};
    uint64_t still_clocks_ = 0;
    std::atomic<uint64_t> clocks_{0};
    std::atomic<double> seconds_{0};
};

}  // namespace

std::unique_ptr<Transport> model_transport(Model model) {
    return std::make_unique<ModelTransport>(std::move(model));
}

}  // namespace ascon::host
