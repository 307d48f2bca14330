// A file, or standard input for "-", as a job's source.
#pragma once

#include "descriptor.hpp"

namespace ascon::app {

class InputFile final : public host::Source {
public:
    explicit InputFile(const std::string& path);

    const Descriptor& descriptor() const { return file_; }

    size_t read(host::MutableBytes into) override;
    // Stores fewer bytes than asked for only at the end.
    size_t read_up_to(host::MutableBytes into);
    // Throws if the file holds more than `limit` bytes.
    std::string read_all(size_t limit);
    // The first bytes, or fewer at the end only. They are still there to be read.
    host::Bytes peek(size_t count);

    // From here on, keeps a copy of what is read, which nobody else can change.
    void record();
    // Reads that copy from its start.
    void replay();

private:
    Descriptor file_;
    Descriptor recording_;
    std::vector<uint8_t> ahead_;
    bool ended_ = false;  // A terminal can give more after its end.
};

}  // namespace ascon::app
