// Finds the device, loads the xclbin and opens its movers.
#pragma once

#include <xrt/xrt_device.h>

#include <memory>
#include <optional>
#include <string>

#include "transport/xrt/resources.hpp"

namespace ascon::host {

struct RecordMovers {
    Mover keys, descriptors, results;
};

struct Board {
    std::shared_ptr<void> lock;  // First, so that it is released last.
    xrt::device device;
    Mover mm2s, s2mm;
    std::optional<RecordMovers> records;  // Around a packet core.
};

// Throws a SetupError that says which step failed.
Board open_board(const std::string& xclbin, unsigned device_index);

}  // namespace ascon::host
