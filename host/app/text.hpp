// Text as people save and type it.
#pragma once

#include <ascon/host.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ascon::app {

// Removes the prefix if the text starts with it, and returns whether it did.
bool take(std::string_view& text, std::string_view prefix);
// Removes and returns the longest start that consists of those characters.
std::string_view take_while(std::string_view& text, std::string_view characters);

// Nothing if the bytes are not valid in that encoding.
std::optional<std::string> to_utf8(std::string_view bytes, const char* encoding);
// UTF-8 without a byte order mark, from UTF-8 or from UTF-16 with its mark.
std::string decode_text(std::string_view content);

// Hex in either case, with any of the usual separators and prefixes.
// Throws a std::invalid_argument that does not repeat the text, which may be a key.
std::vector<uint8_t> parse_hex(std::string_view text);
std::string to_hex(const host::Bytes& bytes);

// Shows a problem on standard error.
void report(const std::string& problem);

}  // namespace ascon::app
