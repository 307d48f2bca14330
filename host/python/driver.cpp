#include "python/driver.hpp"

#include <nanobind/stl/pair.h>

#include "driver/boxes.hpp"
#include "python/columns.hpp"
#include "python/job_list.hpp"
#include "python/model.hpp"
#include "python/transport.hpp"

namespace ascon::python {
namespace {

void poll_python() {
    with_gil([] {
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        // Most calls have no token, and so run no Python here: with cold caches, that is slow.
        const auto cancellation = [] { return nb::module_::import_("ascon_hls.api.cancellation"); };
        static nb::handle token;
        if (!token) token = nb::getattr(cancellation().attr("current"), "get").release();
        if (!token().is_none()) cancellation().attr("check")();
    });
}

Driver open_driver(std::unique_ptr<host::Transport> transport, size_t buffer_size,
                   const char* bus = nullptr) {
    const WithoutGil released;
    return {host::Device(host::Driver::open(std::move(transport), buffer_size, poll_python)), bus};
}

const host::Core& core_of(const Driver& driver) { return driver.device.driver()->core(); }

nb::dict identity(const Driver& driver) {
    const host::Core& core = core_of(driver);
    nb::dict fields;
    wire::for_each_field(core.identity, [&](const char* name, unsigned number) { fields[name] = number; });
    if (core.max_packet != 0) {
        fields["max_packet"] = core.max_packet;
        fields["key_slots"] = core.key_slots;
    }
    return fields;
}

// A bytes object for the job's result, which nobody sees before it is filled.
nb::object make_output(host::JobView& job, uint64_t size) {
    nb::object output = nb::steal(PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(size)));
    if (!output) {
        PyErr_Clear();
        throw host::JobError("a result of " + std::to_string(size) + " bytes does not fit in memory");
    }
    job.output = {reinterpret_cast<uint8_t*>(PyBytes_AS_STRING(output.ptr())), static_cast<size_t>(size)};
    return output;
}

void validate_job(const Driver& driver, nb::handle job) {
    JobList list;
    host::validate(list.read(job, true), core_of(driver));
}

nb::list run_jobs(Driver& driver, const nb::tuple& jobs, bool allow_repeated_nonces) {
    JobList list;
    std::vector<host::JobView> views(jobs.size());
    std::vector<nb::object> outputs(jobs.size());
    std::vector<uint8_t> ok(jobs.size());
    host::JobTable table;
    table.count = jobs.size();
    table.list = views.data();
    table.ok = ok.data();
    table.repeats = host::Repeats{allow_repeated_nonces};
    for (size_t i = 0; i < jobs.size(); ++i) {
        try {
            views[i] = list.read(jobs[i]);
            // A length has to be legal before memory is set aside for it.
            host::validate(views[i], core_of(driver), host::Overlong::FailsAlone);
            outputs[i] = make_output(views[i], host::output_size(views[i]));
        } catch (const host::JobError& error) {
            throw host::JobError(table.locate(i) + error.what());
        } catch (const nb::builtin_exception& error) {
            throw nb::builtin_exception(error.type(), (table.locate(i) + error.what()).c_str());
        }
    }
    driver.call([&](host::Device& device) { device.driver()->run(table); });
    nb::list results;
    for (size_t i = 0; i < jobs.size(); ++i) results.append(ok[i] != 0 ? outputs[i] : nb::none());
    return results;
}

nb::object run_job(Driver& driver, nb::handle object, const nb::object& write) {
    JobList list;
    host::JobView job = list.read(object, !write.is_none());
    host::validate(job, core_of(driver));
    CallSink sink(write, job.kind == host::Kind::Decrypt);
    if (!write.is_none()) job.sink = &sink;
    nb::object output = make_output(job, job.sink != nullptr ? 0 : host::output_size(job));
    uint8_t ok = 0;
    host::JobTable table;
    table.count = 1;
    table.list = &job;
    table.ok = &ok;
    driver.call([&](host::Device& device) { device.driver()->run(table); });
    if (ok == 0) throw host::InvalidTag();
    return output;
}

nb::object run_boxed_job(Driver& driver, nb::handle object) {
    JobList list;
    host::JobView job = list.read(object);
    if (job.associated.source != nullptr)
        throw nb::type_error("associateddata must be bytes-like, not a file");
    nb::object output = make_output(job, host::box_output_size(job));
    if (!driver.call([&](host::Device& device) { return host::run_box(*device.driver(), job); }))
        throw host::InvalidTag();
    return output;
}

void run_rows(Driver& driver, nb::handle job, const nb::tuple& inputs, nb::handle out, nb::handle verdicts,
              bool boxed, bool allow_repeated_nonces) {
    JobList list;
    const View ok(verdicts, View::Access::Write);
    const size_t count = ok.bytes().size;
    const HeldColumn keys(inputs[0], count), nonces(inputs[1], count), associated(inputs[2], count),
        messages(inputs[3], count), results(out, count, View::Access::Write);
    const host::JobTable table{
        count,       nullptr,   list.read(job), *keys,           *nonces,
        *associated, *messages, *results,       ok.bytes().data, host::Repeats{allow_repeated_nonces}};
    driver.call([&](host::Device& device) {
        boxed ? host::run_boxes(*device.driver(), table) : device.driver()->run(table);
    });
}

void copy_rows(nb::handle into, nb::handle from, size_t count) {
    const HeldColumn target(into, count, View::Access::Write), source(from, count);
    const WithoutGil released;
    for (size_t i = 0; i < count; ++i)
        std::copy_n((*source)[i].data, std::min((*source)[i].size, (*target)[i].size), (*target)[i].data);
}

void wipe_buffer(nb::handle buffer) { host::wipe(View(buffer, View::Access::Write).bytes()); }

}  // namespace

void define_driver(nb::module_& module) {
    nb::class_<Allocation>(module, "Allocation").def_prop_ro("address", [](const Allocation& allocation) {
        return reinterpret_cast<uintptr_t>(allocation.buffer->bytes().data);
    });

    nb::class_<Driver>(module, "Driver")
        .def_ro("bus", &Driver::bus)
        .def("identity", identity)
        .def("usage",
             [](const Driver& driver) {
                 const std::optional<host::Usage> usage = driver.device.driver()->usage();
                 return usage ? std::optional(std::pair(usage->clocks, usage->seconds)) : std::nullopt;
             })
        .def("validate", validate_job)
        .def("run", run_jobs)
        .def("run_one", run_job, nb::arg("job"), nb::arg("write").none())
        .def("run_boxed", run_boxed_job)
        .def("run_rows", run_rows)
        .def("allocate",
             [](Driver& driver, size_t size) {
                 return Allocation{
                     driver.call([&](host::Device& device) { return device.driver()->allocate(size); })};
             })
        .def("close", [](Driver& driver) {
            const WithoutGil released;
            driver.device.driver()->close();
        });

    module.def("open_transport", [](nb::object transport, size_t buffer_size) {
        return open_driver(std::make_unique<PythonTransport>(std::move(transport)), buffer_size);
    });
    module.def("open_model", [](nb::handle library, nb::handle stalls, size_t buffer_size) {
        host::Model model(path_of(library));
        set_stalls(model, stalls);
        const char* const bus = model.bus();
        return open_driver(host::model_transport(std::move(model)), buffer_size, bus);
    });
    module.def("copy_rows", copy_rows);
    module.attr("wipe") = nb::steal(PyInstanceMethod_New(nb::cpp_function(wipe_buffer).ptr()));
}

}  // namespace ascon::python
