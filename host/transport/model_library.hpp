// The functions of model.h, from a shared library.
#pragma once

#include <memory>
#include <string>

#include "model/model.h"

namespace ascon::host {

using ModelHandle = std::unique_ptr<ascon_model, decltype(&ascon_model_destroy)>;

struct ModelLibrary {
    // Throws SetupError.
    static ModelLibrary load(const std::string& path);

    // A core out of reset, which must not outlast the library.
    ModelHandle make() const;

    decltype(&ascon_model_create) create = nullptr;
    decltype(&ascon_model_destroy) destroy = nullptr;
    decltype(&ascon_model_run) run = nullptr;
    decltype(&ascon_model_error) error = nullptr;
    std::shared_ptr<void> file;
};

}  // namespace ascon::host
