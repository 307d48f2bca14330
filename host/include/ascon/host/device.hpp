// One Ascon core, on an FPGA or in simulation.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "ascon/host/errors.hpp"
#include "ascon/host/job.hpp"

namespace ascon::host {

class Pipeline;
class Submission;

struct Options {
    unsigned device_index = 0;
    // For each transfer, and again for the recovery after a failed one.
    std::chrono::milliseconds timeout{10'000};
    // Of each of the four buffers: 512 bytes to 64 MiB, in multiples of 16.
    size_t buffer_size = size_t{512} * 1024;
};

// How the core was built, as it reports it: algorithms, unroll, partition, interleave, masking, order...
using Identity = wire::Identity;

// Jobs that have been submitted. Destroying it cancels those that are unfinished.
class [[nodiscard]] Pending {
public:
    Pending(Pending&& other) noexcept;
    Pending& operator=(Pending&& other) noexcept;
    ~Pending();

    // Returns the results in the jobs' order, once. Throws DeviceError, or what a Source or Sink threw.
    std::vector<Result> wait();

private:
    friend class Device;
    Pending(std::shared_ptr<Pipeline> pipeline, std::unique_ptr<Submission> submission);

    std::shared_ptr<Pipeline> pipeline_;
    std::unique_ptr<Submission> submission_;
};

// Threads may share a device. It closes when it and all its Pending objects are gone.
class Device {
public:
    // Loads the xclbin and takes the core for exclusive use. Throws SetupError.
    static Device open(const std::string& xclbin, const Options& options = {});
    // Runs the kernel's source on the CPU, in the configuration that this library was built with.
    static Device simulate(const Options& options = {});
    // The same, with the shared library of any native or Verilated model.
    static Device simulate(const std::string& model_library, const Options& options = {});

    Device(Device&&) noexcept = default;
    Device& operator=(Device&&) noexcept = default;

    const Identity& identity() const { return identity_; }
    std::vector<std::string_view> variants() const;

    // Throws a JobError unless this core can run the job. Running a job checks it too.
    void validate(const Job& job) const;

    // Returns the output. Throws InvalidTag.
    std::vector<uint8_t> run(const Job& job);
    // A wrong tag fails only its own Result.
    [[nodiscard]] std::vector<Result> run(const std::vector<Job>& jobs);
    // Checks all jobs, starts as many transfers as there are free buffers, and returns without waiting.
    Pending submit(const std::vector<Job>& jobs);

private:
    explicit Device(std::shared_ptr<Pipeline> pipeline);

    std::shared_ptr<Pipeline> pipeline_;
    Identity identity_;
};

}  // namespace ascon::host
