#include "transport/model_library.hpp"

#include <dlfcn.h>

#include "ascon/host/errors.hpp"

namespace ascon::host {

ModelLibrary ModelLibrary::load(const std::string& path) {
    // Without a slash, dlopen would search the system's folders instead of the current one.
    const std::string file = path.find('/') == std::string::npos ? "./" + path : path;
    void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw SetupError(std::string("cannot load the model ") + dlerror());

    ModelLibrary functions;
    functions.file.reset(library, dlclose);
    const auto find = [&](auto& function, const char* symbol) {
        function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(dlsym(library, symbol));
        if (function == nullptr) throw SetupError(path + " is not a kernel model: it lacks " + symbol);
    };
    decltype(&ascon_model_abi) abi = nullptr;
    find(abi, "ascon_model_abi");
    if (abi() != ASCON_MODEL_ABI) throw SetupError(path + " is a model for another version of ascon-hls");
    find(functions.create, "ascon_model_create");
    find(functions.destroy, "ascon_model_destroy");
    find(functions.run, "ascon_model_run");
    find(functions.error, "ascon_model_error");
    return functions;
}

ModelHandle ModelLibrary::make() const {
    ModelHandle model(create(), destroy);
    if (!model) throw std::bad_alloc();
    return model;
}

}  // namespace ascon::host
