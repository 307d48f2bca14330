// Puts a front end's ports, with a core behind them, behind model.h.
#pragma once

#include <new>

#include "model.h"

namespace ascon_model_detail {

template <typename Model>
const ascon_model_functions* functions_of() {
    static const ascon_model_functions functions{
        ASCON_MODEL_ABI,
        Model::front(),
        Model::bus(),
        [] {
            Model* const model = new (std::nothrow) Model;
            if (model != nullptr) model->reset();
            return reinterpret_cast<ascon_model*>(model);
        },
        [](ascon_model* model) { delete reinterpret_cast<Model*>(model); },
        [](ascon_model* model) { reinterpret_cast<Model*>(model)->reset(); },
        [](ascon_model* model, uint64_t seed, unsigned input_percent, unsigned output_percent) {
            reinterpret_cast<Model*>(model)->set_stalls(seed, input_percent, output_percent);
        },
        [](ascon_model* model, ascon_streams* streams, uint64_t max_clocks) {
            return reinterpret_cast<Model*>(model)->run(*streams, max_clocks);
        },
        [](const ascon_model* model) { return reinterpret_cast<const Model*>(model)->clocks(); },
        [](const ascon_model* model) { return reinterpret_cast<const Model*>(model)->error(); }};
    return &functions;
}

}  // namespace ascon_model_detail
