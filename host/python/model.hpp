// Python's arguments for a model.
#pragma once

#include "python/buffers.hpp"
#include "transport/model.hpp"

namespace ascon::python {

inline std::string path_of(nb::handle path) {
    return nb::bytes(nb::module_::import_("os").attr("fsencode")(path)).c_str();
}

inline void set_stalls(host::Model& model, nb::handle stalls) {
    model.set_stalls(nb::cast<uint64_t>(stalls.attr("seed")),
                     nb::cast<unsigned>(stalls.attr("input_percent")),
                     nb::cast<unsigned>(stalls.attr("output_percent")));
}

}  // namespace ascon::python
