// Times Device::encrypt_many on a packet engine, less the time inside its model. It prints JSON.
// With --once it times a single call, so that a caller can take turns with it.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <random>
#include <string_view>

#include "ascon/host.hpp"

namespace {

using namespace ascon::host;
using Clock = std::chrono::steady_clock;

constexpr size_t packets = 100'000;

// The best run, since a busy machine only ever adds time.
double host_seconds_per_packet(Device& device, size_t count, size_t size, int runs) {
    const std::array<uint8_t, 16> key{1};
    std::vector<std::array<uint64_t, 2>> nonces(count);
    const MutableRows plain = device.allocate(count, size), sealed = device.allocate(count, size + 16);
    std::mt19937_64 draw(std::random_device{}());
    for (size_t row = 0; row < count; ++row) {
        nonces[row] = {draw(), draw()};
        std::memset(plain[row], static_cast<int>(row), size);
    }
    const auto encrypt = [&] { device.encrypt_many(key, {nonces.data(), count, 16}, {}, plain, sealed); };
    encrypt();
    double best = 1e9;
    for (int run = 0; run < runs; ++run) {
        const double core_before = device.core_seconds().value_or(0);
        const Clock::time_point start = Clock::now();
        encrypt();
        const double call = std::chrono::duration<double>(Clock::now() - start).count();
        best = std::min(best, call - (device.core_seconds().value_or(0) - core_before));
    }
    const size_t last = count - 1;
    const auto alone = device.run(Job::encrypt(key, {&nonces[last], 16}, {}, Bytes(plain[last], size)));
    if (!std::equal(alone.begin(), alone.end(), sealed[last]))
        throw Error("the array call gave a wrong result");
    return best / static_cast<double>(count);
}

}  // namespace

int main(int count, char** arguments) try {
    const bool once = count == 2 && std::string_view(arguments[1]) == "--once";
    if (count > 1 && !once) throw Error("the only option is --once");
    const int runs = once ? 1 : 7;
    Device device = Device::simulate(PACKET_MODEL);
    const double small = host_seconds_per_packet(device, packets, 64, runs);
    const double large = host_seconds_per_packet(device, packets / 20, 1536, runs);
    std::printf(R"({"config": "packet8", "packets": %zu, "host_seconds_per_packet": {"64": %g, "1536": %g}})"
                "\n",
                packets, small, large);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "bench-packets: %s\n", error.what());
    return 1;
}
