// ascon_hls._host: the C++ driver for Python. python/ascon_hls/_host.pyi describes it.
#include <nanobind/stl/string.h>

#include "python/driver.hpp"
#include "python/model.hpp"
#include "transport/board_lock.hpp"

namespace ascon::python {
namespace {

void raise_as(const char* name, const std::exception& error) {
    PyErr_SetString(nb::module_::import_("ascon_hls.errors").attr(name).ptr(), error.what());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const host::DeviceTimeout& error) {
        raise_as("DeviceTimeout", error);
    } catch (const host::DeviceError& error) {
        raise_as("DeviceError", error);
    } catch (const host::SetupError& error) {
        raise_as("SetupError", error);
    } catch (const host::InvalidTag& error) {
        raise_as("InvalidTag", error);
    } catch (const host::Error& error) {
        raise_as("Error", error);
    }
}

struct BoardLock {
    explicit BoardLock(nb::handle folder) : held(host::lock_board(0, path_of(folder))) {}

    std::shared_ptr<void> held;
};

void define(nb::module_& module) {
    // A device that is still open at exit is not worth a warning.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);

    define_driver(module);
    define_model(module);
    define_sealed(module);
    nb::class_<BoardLock>(module, "BoardLock")
        .def(nb::init<nb::handle>())
        .def("release", [](BoardLock& lock) { lock.held.reset(); });
}

}  // namespace
}  // namespace ascon::python

NB_MODULE(_host, module) { ascon::python::define(module); }
