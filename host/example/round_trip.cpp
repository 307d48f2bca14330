// Seals and unseals a message: on an FPGA if given an xclbin, and otherwise in simulation.
#include <ascon/host.hpp>
#include <cstdio>
#include <string>

using ascon::host::Device;

int main(int argc, char** argv) try {
    Device device = argc > 1 ? Device::open(argv[1]) : Device::simulate();

    const auto key = ascon::host::generate_key();
    const std::string header = "to: bob";  // Authenticated, but neither encrypted nor stored.
    const std::string message = "meet at noon";

    const auto box = device.seal(key, message, header);
    const auto opened = device.unseal(key, box, header);  // Throws InvalidTag if anything was changed.

    const std::string received(opened.begin(), opened.end());
    std::puts(received.c_str());
    return received == message ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
