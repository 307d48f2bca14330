// Keys, stored raw or as hex.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ascon::app {

// As a key file, "-" is a name like any other.
inline std::string key_path(const std::string& path) { return path == "-" ? "./-" : path; }

// A key of one of these sizes. Messages name the first.
std::vector<uint8_t> read_key(const std::string& path, const std::vector<size_t>& sizes, bool encrypts);

}  // namespace ascon::app
