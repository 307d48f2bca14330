#include "transport/xrt/board.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "ascon/host/errors.hpp"
#include "transport/board_lock.hpp"

// The newest XRT deprecates doing without a hardware context. But before 2.23 an exclusive context on a Zynq
// can really be shared, and opening one uses freed memory (XRT's pull requests 9757 and 9740).
#if defined(XRT_VERSION_CODE) && XRT_VERSION_CODE >= (2 << 16) + 23
#include <xrt/xrt_hw_context.h>
#define ASCON_HAS_HW_CONTEXT
#endif

namespace ascon::host {
namespace {

// Each mover is opened for exclusive use: a second host's beats would mix with ours inside the core.
#ifdef ASCON_HAS_HW_CONTEXT
using Design = xrt::hw_context;

Design load(xrt::device& device, const std::string& path) {
    return {device, device.register_xclbin(xrt::xclbin(path)), Design::access_mode::exclusive};
}

xrt::kernel open_kernel(const xrt::device& /*device*/, const Design& design, const std::string& name) {
    return {design, name};
}
#else
using Design = xrt::uuid;

Design load(xrt::device& device, const std::string& path) { return device.load_xclbin(path); }

xrt::kernel open_kernel(const xrt::device& device, const Design& design, const std::string& name) {
    return {device, design, name, xrt::kernel::cu_access_mode::exclusive};
}
#endif

// XRT trusts the lengths in the header, and would read past the end of a file that was cut short.
void check_file(const std::string& path) {
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw SetupError("cannot read the xclbin " + path + ": " + error.message());
    std::ifstream file(path, std::ios::binary);
    if (!file) throw SetupError("cannot read the xclbin " + path + ": " + std::strerror(errno));

    axlf header{};
    file.read(reinterpret_cast<char*>(&header), sizeof header);
    if (std::memcmp(header.m_magic, "xclbin2", sizeof header.m_magic) != 0) {
        throw SetupError(path + " is not an xclbin file");
    }
    if (!file || header.m_header.m_length > size) throw SetupError("the xclbin " + path + " is cut short");
}

bool has_kernel(const std::string& path, const std::string& name) {
    const xrt::xclbin file(path);
    const auto kernels = file.get_kernels();
    return std::any_of(kernels.begin(), kernels.end(),
                       [&](const auto& each) { return each.get_name() == name; });
}

template <typename Step>
auto explained(const std::string& failure, const Step& step) {
    try {
        return step();
    } catch (const std::exception& error) {
        throw SetupError(failure + " (XRT: " + error.what() + ")");
    }
}

}  // namespace

Board open_board(const std::string& xclbin, unsigned device_index) {
    check_file(xclbin);
    const std::string place = "device " + std::to_string(device_index);
    xrt::device device = explained("XRT finds no " + place + "; is the board's firmware loaded?",
                                   [&] { return xrt::device(device_index); });
    // Before loading, which could replace the design under the other host.
    const std::shared_ptr<void> lock = lock_board(device_index);
    const Design design =
        explained(place + " refuses " + xclbin + ": it is for another platform, or the device is in use",
                  [&] { return load(device, xclbin); });
    const auto open_mover = [&](const std::string& name) {
        try {
            return Mover{name, open_kernel(device, design, name)};
        } catch (const std::exception& error) {
            const auto* const system = dynamic_cast<const std::system_error*>(&error);
            const int code = system != nullptr ? std::abs(system->code().value()) : 0;
            const std::string cause =
                code == EBUSY || code == EPERM
                    ? place + " is in use by another host"
                    : xclbin + " is not an ascon-hls design: it has no usable kernel " + name;
            throw SetupError(cause + " (XRT: " + error.what() + ")");
        }
    };
    Board board{lock, device, open_mover("ascon_mm2s"), open_mover("ascon_s2mm"), {}};
    if (explained("cannot list the kernels of " + xclbin, [&] { return has_kernel(xclbin, "ascon_keys"); }))
        board.records = {open_mover("ascon_keys"), open_mover("ascon_descriptors"),
                         open_mover("ascon_results")};
    return board;
}

}  // namespace ascon::host
