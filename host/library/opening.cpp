// How a C++ program opens a device. Python has ways of its own.
#include "ascon/host/device.hpp"
#include "driver/driver.hpp"
#include "transport/model.hpp"
#include "transport/xrt/transport.hpp"

namespace ascon::host {
namespace {

void check_options(const Options& options) {
    constexpr size_t max_buffer_bytes = size_t{64} << 20;
    const size_t size = options.buffer_size;
    if (size < min_buffer_bytes || size > max_buffer_bytes || size % 16 != 0) {
        throw SetupError("the buffer size must be a multiple of 16 from 512 bytes to 64 MiB, not " +
                         std::to_string(size));
    }
    if (options.timeout.count() <= 0 || options.timeout > std::chrono::hours(24))
        throw SetupError("the timeout must be from 1 ms to 24 hours");
}

// `name` is what the user asked to open.
Device open_device(std::unique_ptr<Transport> transport, const std::string& name, const Options& options) {
    try {
        return Device(Driver::open(std::move(transport), options.buffer_size));
    } catch (const SetupError& error) {
        throw SetupError(name + ": " + error.what());
    } catch (const DeviceError& error) {
        throw SetupError(name + " holds no working Ascon core: " + error.what());
    }
}

}  // namespace

Device Device::open(const std::string& xclbin, const Options& options) {
    check_options(options);
#ifdef ASCON_HAS_XRT
    return open_device(xrt_transport(xclbin, options.device_index, options.timeout), xclbin, options);
#else
    throw SetupError("cannot load " + xclbin + ": this host was built without XRT, and can only simulate");
#endif
}

Device Device::simulate(const Options& options) {
    check_options(options);
    return open_device(model_transport(Model(*ascon_model_library())), "the built-in model", options);
}

Device Device::simulate(const std::string& model_library, const Options& options) {
    check_options(options);
    return open_device(model_transport(Model(model_library)), model_library, options);
}

}  // namespace ascon::host
