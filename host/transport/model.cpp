#include "transport/model.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstring>
#include <filesystem>
#include <fstream>

namespace ascon::host {
namespace {

// dlopen maps a library without looking at its size, and the process then dies of SIGBUS. The table of
// sections lies at the end, so it also shows a tail that a crash has left as zeros.
bool is_damaged(const std::string& path) {
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(path, error);
    if (error) return false;  // dlopen names this fault, and those of a file that is no library.
    std::ifstream file(path, std::ios::binary);
    const auto read = [&](auto& record, uint64_t offset) {
        file.seekg(static_cast<std::streamoff>(offset));
        return static_cast<bool>(file.read(reinterpret_cast<char*>(&record), sizeof record));
    };
    ElfW(Ehdr) header{};
    if (!read(header, 0) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return false;
    for (unsigned i = 0; i < header.e_phnum; ++i) {
        ElfW(Phdr) segment{};
        if (!read(segment, header.e_phoff + i * sizeof segment) || segment.p_offset + segment.p_filesz > size)
            return true;
    }
    ElfW(Shdr) last{};
    return header.e_shnum != 0 &&
           (!read(last, header.e_shoff + (header.e_shnum - 1) * sizeof last) || last.sh_type == SHT_NULL);
}

}  // namespace

Model::Model(const std::string& path) {
    // Without a slash, dlopen would search the system's folders instead of the current one.
    const std::string file = path.find('/') == std::string::npos ? "./" + path : path;
    if (is_damaged(file))
        throw SetupError("the model " + path + " is cut short or damaged; delete it and build it again");
    // It stays loaded, since Verilator's runtime leaves destructors with the threads that have used it.
    void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw SetupError(std::string("cannot load the model ") + dlerror());
    const auto entry =
        reinterpret_cast<decltype(&ascon_model_library)>(dlsym(library, "ascon_model_library"));
    if (entry == nullptr || entry()->abi != ASCON_MODEL_ABI)
        throw SetupError(path + " is not a model for this version of ascon-hls");
    functions_ = entry();
    create();
}

Model::Model(const ascon_model_functions& functions) : functions_(&functions) { create(); }

void Model::create() {
    instance_ = {functions_->create(), functions_->destroy};
    if (!instance_) throw std::bad_alloc();
}

bool Model::run(ascon_streams& streams, uint64_t max_clocks) {
    const int result = functions_->run(instance_.get(), &streams, max_clocks);
    if (result != ASCON_MODEL_VIOLATION) return result == ASCON_MODEL_DONE;
    throw DeviceError(std::string("the core broke a rule of its ports: ") +
                      functions_->error(instance_.get()));
}

}  // namespace ascon::host
