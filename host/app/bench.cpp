// Times whole calls of the library: packing, transfers, parsing and wiping.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "ascon/cipher/variants.hpp"
#include "commands.hpp"

namespace ascon::app {
namespace {

using host::Job;

struct Load {
    size_t message_bytes;
    size_t batch;
};

constexpr Load loads[] = {{16, 1}, {64, 256}, {1536, 256}, {size_t{4} << 20, 1}};

// Keeps two batches submitted, as a busy program would. One short job alone shows the latency instead.
double seconds_per_batch(host::Device& device, std::string_view name, const Load& load, double seconds) {
    const Variant timed = variant(host::variant_code(name));
    const Data key(timed.key_bytes, 1);
    const Data nonce(host::nonce_bytes, 2);
    const Data message(load.message_bytes, 3);
    Job job = timed.mode == Mode::Aead ? Job::encrypt(key, nonce, {}, message)
              : key.empty()            ? Job::hash(message)
                                       : Job::mac(key, message);
    job.variant(name);
    const size_t size = job.output_size();
    Data output(size * load.batch);
    std::vector<Job> jobs;
    jobs.reserve(load.batch);
    for (size_t i = 0; i < load.batch; ++i) jobs.push_back(job.into(&output[i * size], size));

    const auto start = std::chrono::steady_clock::now();
    const auto elapsed = [&] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    host::Pending pending = device.submit(jobs, host::allow_repeated_nonces);
    unsigned batches = 1;
    for (; elapsed() < seconds; ++batches) {
        if (load.batch == 1) pending.wait();
        host::Pending next = device.submit(jobs, host::allow_repeated_nonces);
        if (load.batch != 1) pending.wait();
        pending = std::move(next);
    }
    pending.wait();
    return elapsed() / batches;
}

// The first cipher and the first other variant that takes long messages.
std::vector<std::string> timed_variants(const host::Device& device) {
    std::vector<std::string> names;
    for (const bool cipher : {true, false}) {
        for (const std::string_view name : device.variants()) {
            const Mode mode = variant(host::variant_code(name)).mode;
            if ((mode == Mode::Aead) != cipher || mode == Mode::ShortPrf) continue;
            names.emplace_back(name);
            break;
        }
    }
    return names;
}

}  // namespace

int bench(host::Device& device, bool simulated, const BenchSettings& settings) {
    const std::vector<std::string> names = timed_variants(device);
    if (names.empty()) throw std::invalid_argument("this core has no variant that takes long messages");
    if (settings.json) {
        std::printf(R"({"format": "ascon-host-bench", "version": 1, "simulated": %s, "results": [)",
                    simulated ? "true" : "false");
    } else {
        std::puts(simulated ? "Wall time in simulation: this is the CPU's speed, not an FPGA's."
                            : "Wall time through XRT.");
        std::printf("%-16s%10s%8s%16s%12s\n", "variant", "bytes", "batch", "us per batch", "Mbit/s");
    }
    const char* separator = "";
    for (const std::string& name : names) {
        for (Load load : loads) {
            load.message_bytes = std::min(load.message_bytes, device.max_packet().value_or(SIZE_MAX));
            const double seconds = seconds_per_batch(device, name, load, settings.seconds);
            const double mbit_per_s = 8e-6 * static_cast<double>(load.message_bytes * load.batch) / seconds;
            if (settings.json) {
                std::printf(
                    R"(%s{"variant": "%s", "message_bytes": %zu, "batch": %zu, "seconds": %g, "mbit_per_s": %g})",
                    separator, name.c_str(), load.message_bytes, load.batch, seconds, mbit_per_s);
                separator = ", ";
            } else {
                std::printf("%-16s%10zu%8zu%16.1f%12.1f\n", name.c_str(), load.message_bytes, load.batch,
                            1e6 * seconds, mbit_per_s);
            }
        }
    }
    if (settings.json) std::puts("]}");
    return 0;
}

}  // namespace ascon::app
