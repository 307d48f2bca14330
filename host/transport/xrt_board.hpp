// Finds the device, loads the xclbin and opens its two movers.
#pragma once

#include <xrt/xrt_device.h>
#include <xrt/xrt_kernel.h>

#include <string>

namespace ascon::host {

struct Board {
    xrt::device device;
    xrt::kernel mm2s;
    xrt::kernel s2mm;
};

// Throws a SetupError that says which step failed.
Board open_board(const std::string& xclbin, unsigned device_index);

}  // namespace ascon::host
