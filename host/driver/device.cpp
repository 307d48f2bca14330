#include "ascon/host/device.hpp"

#include "driver/boxes.hpp"
#include "driver/submission.hpp"

namespace ascon::host {
namespace {

std::vector<uint8_t> boxed(Driver& driver, Kind kind, const Bytes& key, const Bytes& message,
                           const Bytes& associated, std::string_view variant) {
    JobView job{kind, variant_code(variant), key, {}, {}, {associated}, {message}, full_tag_bytes, {}};
    std::vector<uint8_t> output(box_output_size(job));
    job.output = {output.data(), output.size()};
    if (!run_box(driver, job)) throw InvalidTag();
    return output;
}

}  // namespace

std::vector<uint8_t> generate_key(std::string_view variant) {
    std::vector<uint8_t> key(variant_table[variant_code(variant)].key_bytes);
    if (key.empty()) throw JobError(std::string(variant_name(variant_code(variant))) + " takes no key");
    fill_random({key.data(), key.size()});
    return key;
}

Pending::Pending(std::shared_ptr<Driver> driver, std::unique_ptr<Submission> submission)
    : driver_(std::move(driver)), submission_(std::move(submission)) {}

Pending::Pending(Pending&& other) noexcept = default;

Pending& Pending::operator=(Pending&& other) noexcept {
    Pending replaced(std::move(other));
    driver_.swap(replaced.driver_);
    submission_.swap(replaced.submission_);
    return *this;
}

// NOLINTNEXTLINE(bugprone-exception-escape): only if a stream calls its own device.
Pending::~Pending() {
    if (!submission_) return;
    if (driver_->is_usable_here()) {
        submission_->cancel(*driver_);
    } else {
        std::ignore = submission_.release();  // Its outputs and sinks are the parent's.
    }
}

std::vector<Result> Pending::wait() {
    if (!submission_) throw std::logic_error("these results have already been taken");
    const std::shared_ptr<Driver> driver = driver_;
    const Driver::Turn turn(*driver);
    driver_.reset();
    return std::exchange(submission_, nullptr)->finish(*driver);
}

Device::Device(std::shared_ptr<Driver> driver) : driver_(std::move(driver)) {}

const std::shared_ptr<Driver>& Device::driver() const {
    if (!driver_) throw std::logic_error("this device has been moved from");
    return driver_;
}

const Identity& Device::identity() const { return driver()->core().identity; }

std::vector<std::string_view> Device::variants() const {
    std::vector<std::string_view> names;
    for (unsigned code = 0; code < variant_count; ++code) {
        if ((identity().algorithms >> code & 1) != 0) names.push_back(variant_name(code));
    }
    return names;
}

std::optional<size_t> Device::max_packet() const {
    const size_t limit = driver()->core().max_packet;
    return limit != 0 ? std::optional(limit) : std::nullopt;
}

std::optional<double> Device::core_seconds() const {
    const std::optional<Usage> usage = driver()->usage();
    return usage ? std::optional(usage->seconds) : std::nullopt;
}

std::vector<uint8_t> Device::seal(const Bytes& key, const Bytes& data, const Bytes& associated_data,
                                  std::string_view variant) {
    return boxed(*driver(), Kind::Encrypt, key, data, associated_data, variant);
}

std::vector<uint8_t> Device::unseal(const Bytes& key, const Bytes& box, const Bytes& associated_data,
                                    std::string_view variant) {
    return boxed(*driver(), Kind::Decrypt, key, box, associated_data, variant);
}

void Device::validate(const Job& job) const { host::validate(job.view(), driver()->core()); }

std::vector<uint8_t> Device::run(const Job& job) {
    validate(job);
    return std::move(submit({job}).wait().front()).bytes();
}

std::vector<Result> Device::run(const std::vector<Job>& jobs, Repeats repeats) {
    return submit(jobs, repeats).wait();
}

Pending Device::submit(const std::vector<Job>& jobs, Repeats repeats) {
    return {driver(), std::make_unique<Submission>(*driver(), jobs, repeats)};
}

}  // namespace ascon::host
