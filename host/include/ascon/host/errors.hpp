// The ways in which a call can fail.
#pragma once

#include <stdexcept>

namespace ascon::host {

// A wrong length, an unknown variant or one that the core lacks. Nothing has been sent.
struct JobError : std::invalid_argument {
    using std::invalid_argument::invalid_argument;
};

struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// The device could not be opened: it is missing or busy, or the xclbin is the wrong one.
struct SetupError : Error {
    using Error::Error;
};

// A transfer failed. Its jobs are lost, and the device can be used again.
struct DeviceError : Error {
    using Error::Error;
};

struct DeviceTimeout : DeviceError {
    using DeviceError::DeviceError;
};

// The ciphertext is not authentic. None of its plaintext is left.
struct InvalidTag : Error {
    using Error::Error;
    InvalidTag()
        : Error("authentication failed: the data is damaged, or was encrypted with other parameters") {}
};

}  // namespace ascon::host
