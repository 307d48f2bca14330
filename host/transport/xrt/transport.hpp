// The transport to a core on an FPGA, through AMD's runtime.
#pragma once

#include "transport/transport.hpp"

namespace ascon::host {

// Loads the xclbin, and takes its movers for exclusive use. Throws SetupError.
std::unique_ptr<Transport> xrt_transport(const std::string& xclbin, unsigned device_index,
                                         std::chrono::milliseconds timeout);

}  // namespace ascon::host
