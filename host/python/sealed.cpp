// The sealed file for Python.
#include "ascon/host/sealed.hpp"

#include "python/driver.hpp"
#include "python/job_list.hpp"

namespace ascon::python {
namespace {

// Calls a function with a view of the driver's own memory, which spares a copy of every byte.
nb::object lend(nb::handle function, const uint8_t* data, size_t size, int access) {
    const nb::object view = nb::steal(PyMemoryView_FromMemory(
        reinterpret_cast<char*>(const_cast<uint8_t*>(data)), static_cast<Py_ssize_t>(size), access));
    if (!view) throw nb::python_error();
    nb::object result;
    try {
        result = function(view);
    } catch (const nb::python_error&) {
        view.attr("release")();
        throw;
    }
    view.attr("release")();
    return result;
}

struct LendingSource final : host::Source {
    nb::object read_into;

    size_t read(host::MutableBytes into) override {
        return with_gil([&] { return nb::cast<size_t>(lend(read_into, into.data, into.size, PyBUF_WRITE)); });
    }
};

struct LendingSink final : host::Sink {
    nb::object function;

    void write(host::Bytes piece) override {
        with_gil([&] { lend(function, piece.data, piece.size, PyBUF_READ); });
    }
    void discard() noexcept override {}
};

void run_sealed(Driver& driver, nb::handle object, const nb::object& write, bool names_variant, bool lends) {
    JobList list;
    const host::JobView job = list.read(object, true);
    if (job.message.source == nullptr) throw nb::type_error("the message of a sealed file must be a file");
    host::Cipher cipher = names_variant ? host::Cipher(host::variant_name(job.variant)) : host::Cipher();
    cipher.tag_length(job.length);
    if (job.nonce_mask.data != nullptr) cipher.nonce_mask({job.nonce_mask.data, job.nonce_mask.size});
    const host::Input associated = job.associated.source != nullptr
                                       ? host::Input(*job.associated.source)
                                       : host::borrow({job.associated.bytes.data, job.associated.bytes.size});

    const nb::object reader = object.attr(job.kind == host::Kind::Encrypt ? "plaintext" : "ciphertext");
    LendingSource lending_source;
    if (nb::cast<bool>(reader.attr("reads_in_place"))) lending_source.read_into = reader.attr("readinto");
    host::Source& source = lending_source.read_into ? lending_source : *job.message.source;
    LendingSink lending_sink;
    lending_sink.function = write;
    CallSink copying_sink(write, false);
    host::Sink& sink = lends ? static_cast<host::Sink&>(lending_sink) : copying_sink;

    const auto run = job.kind == host::Kind::Encrypt ? host::encrypt_file : host::decrypt_file;
    // Each batch takes its own turn, so a pipe that pauses does not hold up the device.
    const WithoutGil released;
    run(driver.device, {job.key.data, job.key.size}, associated, source, sink, cipher);
}

}  // namespace

void define_sealed(nb::module_& module) {
    module.attr("SEALED_MAGIC") = nb::bytes(host::sealed_magic.data(), host::sealed_magic.size());
    module.def("run_sealed", run_sealed);
}

}  // namespace ascon::python
