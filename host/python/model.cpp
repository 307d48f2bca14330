// The class Model of ascon_hls._host: a model's ports with no driver, for the simulated board and for
// counting clocks.
#include "python/model.hpp"

#include <nanobind/stl/string.h>

#include <vector>

#include "python/driver.hpp"

namespace ascon::python {
namespace {

class BareModel {
public:
    explicit BareModel(nb::handle library) : model(path_of(library)) {}

    void offer(const std::string& port, const nb::args& packets) {
        Traffic& traffic = traffic_[index_of(port)] = {};
        for (const nb::handle packet : packets) {
            const View view(packet, View::Access::Read);
            traffic.memory.insert(traffic.memory.end(), view.bytes().data,
                                  view.bytes().data + view.bytes().size);
            traffic.ends.push_back(traffic.memory.size());
        }
        traffic.begin();
    }

    void expect(const std::string& port, size_t size, size_t packets) {
        (traffic_[index_of(port)] = {std::vector<uint8_t>(size), std::vector<size_t>(packets), {}}).begin();
    }

    void rest() { traffic_ = {}; }

    bool run(uint64_t max_clocks) {
        auto& [input, output, keys, descriptors, results] = traffic_;
        ascon_streams streams{input.stream, output.stream, keys.stream, descriptors.stream, results.stream};
        const bool done = model.run(streams, max_clocks);
        std::tie(input.stream, output.stream, keys.stream, descriptors.stream, results.stream) =
            std::tie(streams.input, streams.output, streams.keys, streams.descriptors, streams.results);
        return done;
    }

    nb::bytes passed(const std::string& port) const {
        const Traffic& traffic = traffic_[index_of(port)];
        return nb::bytes(traffic.memory.data(), traffic.stream.done);
    }

    size_t moved(const std::string& port) const { return traffic_[index_of(port)].stream.done; }

    nb::list packets(const std::string& port) const {
        const Traffic& traffic = traffic_[index_of(port)];
        nb::list ended;
        for (size_t i = 0, start = 0; i < traffic.stream.packets_done; start = traffic.ends[i++])
            ended.append(nb::bytes(traffic.memory.data() + start, traffic.ends[i] - start));
        return ended;
    }

    host::Model model;

private:
    struct Traffic {
        std::vector<uint8_t> memory;
        std::vector<size_t> ends;
        ascon_stream stream;

        void begin() { stream = {memory.data(), memory.size(), 0, ends.size(), 0, ends.data()}; }
    };

    static size_t index_of(const std::string& port) {
        const auto* const found = std::find(std::begin(port_names), std::end(port_names), port);
        if (found == std::end(port_names)) throw host::JobError("a model has no port " + port);
        return static_cast<size_t>(found - std::begin(port_names));
    }

    std::array<Traffic, std::size(port_names)> traffic_{};
};

}  // namespace

void define_model(nb::module_& module) {
    nb::class_<BareModel>(module, "Model")
        .def(nb::init<nb::handle>())
        .def_prop_ro("front", [](const BareModel& bare) { return bare.model.front(); })
        .def_prop_ro("clocks", [](const BareModel& bare) { return bare.model.clocks(); })
        .def("set_stalls", [](BareModel& bare, nb::handle stalls) { set_stalls(bare.model, stalls); })
        .def("reset",
             [](BareModel& bare) {
                 bare.rest();
                 bare.model.reset();
             })
        .def("rest", &BareModel::rest)
        .def("offer", &BareModel::offer)
        .def("expect", &BareModel::expect, nb::arg("port"), nb::arg("size"), nb::arg("packets") = 1)
        .def("run", &BareModel::run, nb::call_guard<WithoutGil>())
        .def("moved", &BareModel::moved)
        .def("passed", &BareModel::passed)
        .def("packets", &BareModel::packets);
}

}  // namespace ascon::python
