// One instance of a model of a core, and the transport that clocks it.
#pragma once

#include <memory>
#include <string>

#include "model/model.h"
#include "transport/transport.hpp"

namespace ascon::host {

class Model {
public:
    // Loads a shared library. Throws SetupError.
    explicit Model(const std::string& path);
    // For a model that is linked in.
    explicit Model(const ascon_model_functions& functions);

    const char* front() const { return functions_->front; }
    const char* bus() const { return functions_->bus; }
    uint64_t clocks() const { return functions_->clocks(instance_.get()); }

    void reset() { functions_->reset(instance_.get()); }
    void set_stalls(uint64_t seed, unsigned input_percent, unsigned output_percent) {
        functions_->set_stalls(instance_.get(), seed, input_percent, output_percent);
    }
    // Whether all ports came to rest within that many clocks. Throws DeviceError.
    bool run(ascon_streams& streams, uint64_t max_clocks);

private:
    void create();

    const ascon_model_functions* functions_;
    std::unique_ptr<ascon_model, void (*)(ascon_model*)> instance_{nullptr, nullptr};
};

// It clocks the model on the calling thread, whenever it is waited for.
std::unique_ptr<Transport> model_transport(Model model);

}  // namespace ascon::host
