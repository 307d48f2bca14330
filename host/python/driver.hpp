// The class Driver of ascon_hls._host.
#pragma once

#include "ascon/host/device.hpp"
#include "driver/driver.hpp"
#include "python/gil.hpp"

namespace ascon::python {

struct Driver {
    host::Device device;
    const char* bus;  // Of a peripheral, which cannot report it.

    // Runs `work(device)` without the GIL. Ctrl-C and a cancelled task make the device's calls throw.
    template <typename Work>
    auto call(const Work& work) {
        try {
            const WithoutGil released;
            return work(device);
        } catch (const nanobind::python_error& error) {
            // Raising it uses it up, and a fault goes to every call that had a transfer under way.
            throw nanobind::python_error(error);
        }
    }
};

// Each adds its part of the module.
void define_driver(nanobind::module_& module);
void define_model(nanobind::module_& module);
void define_sealed(nanobind::module_& module);

}  // namespace ascon::python
