// Encrypts and decrypts a message: on an FPGA if given an xclbin, and otherwise in simulation.
#include <array>
#include <ascon/host.hpp>
#include <cstdio>
#include <string>

using ascon::host::Device;
using ascon::host::Job;

int main(int argc, char** argv) try {
    Device device = argc > 1 ? Device::open(argv[1]) : Device::simulate();

    // Draw real keys at random, and never use a nonce twice with one key.
    const std::array<uint8_t, 16> key{1, 2, 3};
    const std::array<uint8_t, 16> nonce{4, 5, 6};
    const std::string header = "to: bob";
    const std::string message = "meet at noon";

    const auto ciphertext = device.run(Job::encrypt(key, nonce, header, message));
    const auto plaintext = device.run(Job::decrypt(key, nonce, header, ciphertext));

    const std::string received(plaintext.begin(), plaintext.end());
    std::puts(received.c_str());
    return received == message ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
