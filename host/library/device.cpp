#include "ascon/host/device.hpp"

#include "ascon/cipher/variants.hpp"
#include "library/packet_queue.hpp"
#include "library/pipeline.hpp"
#include "transport/packet_library.hpp"

namespace ascon::host {
namespace {

constexpr size_t max_buffer_bytes = size_t{64} << 20;
constexpr std::chrono::hours max_timeout{24};

Options checked(const Options& options) {
    const size_t size = options.buffer_size;
    if (size < codec::min_buffer_bytes || size > max_buffer_bytes || size % wire::beat_bytes != 0) {
        throw SetupError("the buffer size must be a multiple of 16 from 512 bytes to 64 MiB, not " +
                         std::to_string(size));
    }
    if (options.timeout.count() <= 0 || options.timeout > max_timeout) {
        throw SetupError("the timeout must be from 1 ms to 24 hours");
    }
    return options;
}

}  // namespace

Pending::Pending(std::shared_ptr<Queue> queue, std::unique_ptr<Submission> submission)
    : queue_(std::move(queue)), submission_(std::move(submission)) {}

Pending::Pending(Pending&& other) noexcept = default;

Pending& Pending::operator=(Pending&& other) noexcept {
    Pending replaced(std::move(other));
    queue_.swap(replaced.queue_);
    submission_.swap(replaced.submission_);
    return *this;
}

Pending::~Pending() {
    if (!submission_) return;
    if (queue_->is_usable_here()) {
        queue_->cancel(*submission_);
    } else {
        std::ignore = submission_.release();  // Its outputs and sinks are the parent's.
    }
}

std::vector<Result> Pending::wait() {
    if (!submission_) throw std::logic_error("these results have already been taken");
    queue_->finish(*submission_);
    const std::shared_ptr<Queue> queue = std::move(queue_);
    const std::unique_ptr<Submission> submission = std::move(submission_);
    return submission->take_results();
}

Device::Device(std::shared_ptr<Queue> queue)
    : queue_(std::move(queue)), identity_(queue_->identity()), max_packet_(queue_->max_packet()) {}

Device Device::open(const std::string& xclbin, const Options& options) {
    AnyTransport transport = open_xrt(xclbin, checked(options));
    if (auto* const engine = std::get_if<std::unique_ptr<codec::packet::Transport>>(&transport))
        return Device(open_packet_queue(std::move(*engine), xclbin, options, false));
    return Device(Pipeline::open(std::get<std::unique_ptr<Transport>>(std::move(transport))));
}

Device Device::simulate(const Options& options) {
    if (auto engine = open_builtin_packet_model())
        return Device(open_packet_queue(std::move(engine), "the built-in model", checked(options), true));
    return Device(Pipeline::open(open_builtin_model(checked(options))));
}

Device Device::simulate(const std::string& model_library, const Options& options) {
    checked(options);
    if (auto engine = open_packet_model(model_library))
        return Device(open_packet_queue(std::move(engine), model_library, options, true));
    return Device(Pipeline::open(open_model(model_library, options)));
}

std::vector<std::string_view> Device::variants() const {
    std::vector<std::string_view> names;
    for (unsigned code = 0; code < variant_count; ++code) {
        if ((identity_.algorithms >> code & 1) != 0) names.push_back(codec::variant_name(code));
    }
    return names;
}

std::optional<double> Device::core_seconds() const { return queue()->core_seconds(); }

void Device::validate(const Job& job) const { queue()->validate(job.view()); }

std::vector<uint8_t> Device::run(const Job& job) { return std::move(submit({job}).wait().front()).bytes(); }

std::vector<Result> Device::run(const std::vector<Job>& jobs) { return submit(jobs).wait(); }

Pending Device::submit(const std::vector<Job>& jobs) { return {queue(), queue()->submit(jobs)}; }

const std::shared_ptr<Queue>& Device::queue() const {
    if (!queue_) throw std::logic_error("this device has been moved from");
    return queue_;
}

}  // namespace ascon::host
