// An output that appears only once its job has succeeded.
#pragma once

#include <filesystem>
#include <optional>

#include "descriptor.hpp"

namespace ascon::app {

enum class Content : uint8_t {
    Ciphertext,
    WithheldCiphertext,  // A stream gets it at the end only, because it also feeds the input.
    Plaintext,  // For the file's owner alone, unless it replaces one that was shared with just a group.
};

// A regular file is written without a name and takes the old one's place in one step. Standard output
// ("-"), a pipe or a device cannot be replaced, and gets the data as it comes.
class OutputFile final : public host::Sink {
public:
    OutputFile(const std::string& path, Content content);

    bool is_stream() const { return static_cast<bool>(stream_); }

    void write(host::Bytes piece) override { (spool_ ? spool_ : stream_).write(piece); }
    void discard() noexcept override { spool_ = {}; }
    void publish();

private:
    void replace_target();
    void finish(const Descriptor& file) const;

    Content content_;
    Descriptor stream_;
    Descriptor spool_;
    std::filesystem::path target_;
    std::optional<struct stat> existing_;
};

}  // namespace ascon::app
