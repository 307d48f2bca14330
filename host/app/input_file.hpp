// A file, or standard input for "-", as a job's source.
#pragma once

#include "descriptor.hpp"

namespace ascon::app {

class InputFile final : public host::Source {
public:
    explicit InputFile(const std::string& path);

    const Descriptor& descriptor() const { return file_; }

    size_t read(host::MutableBytes into) override { return file_.read(into); }
    // Stores fewer bytes than asked for only at the end.
    size_t read_up_to(host::MutableBytes into);
    // Throws if the file holds more than `limit` bytes.
    std::string read_all(size_t limit);

private:
    Descriptor file_;
};

}  // namespace ascon::app
