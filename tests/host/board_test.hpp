// The fixture of the library's tests: a device on the test driver, whose xclbin ASCON_TEST_XCLBIN names.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <numeric>
#include <random>

#include "driver/controls.hpp"
#include "streams.hpp"

using namespace ascon::host;
using test_board::counters;
using test_board::switches;

inline Data counting(size_t size, uint8_t first = 0) {
    Data bytes(size);
    std::iota(bytes.begin(), bytes.end(), first);
    return bytes;
}

inline Data noise(size_t size, unsigned seed) {
    std::minstd_rand random(seed);
    Data bytes(size);
    for (uint8_t& byte : bytes) byte = random() >> 8;
    return bytes;
}

// The message of the exception of that type which the call throws.
template <typename Exception, typename Call>
std::string message_of(const Call& call) {
    try {
        static_cast<void>(call());
    } catch (const Exception& error) {
        return error.what();
    }
    return "nothing was thrown";
}

inline testing::AssertionResult mentions(const std::string& message, const std::string& part) {
    return testing::AssertionResult(message.find(part) != std::string::npos) << message;
}

// Whether the check holds in a forked child, which must not hang.
template <typename Check>
bool holds_in_child(const Check& check) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(check() ? 0 : 1);
    }
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

inline bool is_refused_as_inherited(Device& device) {
    return mentions(message_of<DeviceError>([&] { return device.seal(generate_key(), {}); }),
                    "parent process");
}

class BoardTest : public testing::Test {
protected:
    static constexpr size_t buffer_size = 2048;

    static Device open(std::chrono::milliseconds timeout = std::chrono::seconds(60)) {
        const char* const xclbin = std::getenv("ASCON_TEST_XCLBIN");
        return Device::open(xclbin != nullptr ? xclbin : "", {0, timeout, buffer_size});
    }

    void reopen(std::chrono::milliseconds timeout) {
        device_.reset();
        device_ = std::make_unique<Device>(open(timeout));
    }

    void SetUp() override { reopen(std::chrono::seconds(60)); }

    void TearDown() override {
        switches() = {};
        device_.reset();
        EXPECT_EQ(counters().frees_under_live_runs, 0U);
        EXPECT_EQ(counters().runs_out_of_reach, 0U);
    }

    Device& device() { return *device_; }
    void close() { device_.reset(); }

    Job encrypt(const Input& plaintext) const { return Job::encrypt(key, nonce, {}, plaintext); }
    Job decrypt(const Input& ciphertext) const { return Job::decrypt(key, nonce, {}, ciphertext); }

    void expect_working() {
        const Data expected{0x96, 0x2B, 0x80, 0x16, 0x83, 0x6C, 0x75, 0xA7, 0xD8,
                            0x68, 0x66, 0x58, 0x8C, 0xA2, 0x45, 0xD8, 0x86};
        EXPECT_EQ(device().run(Job::encrypt(counting(16), counting(16, 0x10), Data{0x30}, Data{0x20})),
                  expected);
        EXPECT_EQ(counters().live_runs, 0U);
    }

    // Whether any 8-byte piece of the secret is in a buffer, on the host's or the device's side.
    static bool lingers(const Data& secret) {
        for (size_t at = 0; at + 8 <= secret.size(); at += 16) {
            if (test_board::memory_holds(&secret[at], 8)) return true;
        }
        return false;
    }

    const Data key = noise(16, 1);
    const Data nonce = noise(16, 2);
    const Data long_message = noise(5 * buffer_size + 3, 3);

private:
    std::unique_ptr<Device> device_;
};
