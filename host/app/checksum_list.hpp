// Lines in sha256sum's format: a digest in hex, two spaces and a name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ascon::app {

// A name with a backslash or a line break has them escaped, and its line starts with a backslash.
struct ShownName {
    explicit ShownName(const std::string& name);

    std::string mark;
    std::string text;
};

struct Checksum {
    std::vector<uint8_t> digest;
    std::string name;
};

struct ListLine {
    size_t number;
    std::optional<Checksum> checksum;  // None if the line has another form.
};

// Leaves out blank lines and comments. Throws if no line holds a checksum.
std::vector<ListLine> read_checksum_list(const std::string& path);

}  // namespace ascon::app
