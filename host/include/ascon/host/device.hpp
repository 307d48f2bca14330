// One Ascon core, on an FPGA or in simulation.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ascon/host/errors.hpp"
#include "ascon/host/job.hpp"
#include "ascon/host/rows.hpp"
#include "ascon/spec/identity.hpp"

namespace ascon::host {

class Submission;

struct Options {
    unsigned device_index = 0;
    // For each transfer, and again for the recovery after a failed one.
    std::chrono::milliseconds timeout{10'000};
    // Of each buffer for a transfer: 512 bytes to 64 MiB, in multiples of 16.
    size_t buffer_size = size_t{512} * 1024;
};

// How the core was built, as it reports it: algorithms, unroll, partition, interleave, masking, order...
using Identity = wire::Identity;

// A new key from the operating system's generator.
std::vector<uint8_t> generate_key(std::string_view variant = "Ascon-AEAD128");

// What `seal` adds to a message: the nonce before it, and the tag behind it.
constexpr size_t seal_overhead = nonce_bytes + full_tag_bytes;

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
    Pending(std::shared_ptr<Driver> driver, std::unique_ptr<Submission> submission);

    std::shared_ptr<Driver> driver_;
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

    // For the bindings of other languages, which bring their own transports.
    explicit Device(std::shared_ptr<Driver> driver);
    const std::shared_ptr<Driver>& driver() const;

    Device(Device&&) noexcept = default;
    Device& operator=(Device&&) noexcept = default;

    const Identity& identity() const;
    std::vector<std::string_view> variants() const;
    // On a packet core, the most bytes of associated data and message together, and of a digest.
    std::optional<size_t> max_packet() const;
    // In simulation, the time spent inside the model so far.
    std::optional<double> core_seconds() const;

    // A box: a nonce that is drawn here, the ciphertext and the tag.
    std::vector<uint8_t> seal(const Bytes& key, const Bytes& data, const Bytes& associated_data = {},
                              std::string_view variant = "Ascon-AEAD128");
    // Throws InvalidTag.
    std::vector<uint8_t> unseal(const Bytes& key, const Bytes& box, const Bytes& associated_data = {},
                                std::string_view variant = "Ascon-AEAD128");

    // Throws a JobError unless this core can run the job. Running a job checks it too.
    void validate(const Job& job) const;

    // Returns the output. Throws InvalidTag.
    std::vector<uint8_t> run(const Job& job);
    // A wrong tag, or a ciphertext that is too long for the core, fails only its own Result.
    [[nodiscard]] std::vector<Result> run(const std::vector<Job>& jobs, Repeats repeats = Repeats::Refused);
    // Checks all jobs, starts a transfer if the core is free, and returns without waiting.
    Pending submit(const std::vector<Job>& jobs, Repeats repeats = Repeats::Refused);

    // Zeroed rows, which a packet core reads and writes in place if `headroom` is the size of their
    // associated data. They stay valid after the device has closed.
    MutableRows allocate(size_t count, size_t size, size_t headroom = 0);

    // One job for each row. `associated_data` may be {}. The rows of `out` have just the results' size, and
    // overlap no input. These throw JobError, or DeviceError after zeroing `out`. Those that decrypt return 1
    // for each row that is authentic. Any other has 0, and is zeros in `out`.
    void seal_many(const Bytes& key, const Rows& rows, const Rows& associated_data, const MutableRows& out,
                   std::string_view variant = "Ascon-AEAD128");
    [[nodiscard]] std::vector<uint8_t> unseal_many(const Bytes& key, const Rows& boxes,
                                                   const Rows& associated_data, const MutableRows& out,
                                                   std::string_view variant = "Ascon-AEAD128");
    void encrypt_many(const Bytes& key, const Rows& nonces, const Rows& associated_data,
                      const Rows& plaintexts, const MutableRows& out, const Cipher& cipher = {});
    [[nodiscard]] std::vector<uint8_t> decrypt_many(const Bytes& key, const Rows& nonces,
                                                    const Rows& associated_data, const Rows& ciphertexts,
                                                    const MutableRows& out, const Cipher& cipher = {});
    // An XOF fills the rows of `out`.
    void hash_many(const Rows& messages, const MutableRows& out, std::string_view variant = "Ascon-Hash256");

private:
    std::shared_ptr<Driver> driver_;
};

}  // namespace ascon::host
