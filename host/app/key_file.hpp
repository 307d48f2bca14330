// Keys, stored raw or as hex.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ascon::app {

std::vector<uint8_t> read_key(const std::string& path, size_t size);

}  // namespace ascon::app
