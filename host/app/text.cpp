#include "text.hpp"

#include <iconv.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <memory>
#include <stdexcept>

namespace ascon::app {
namespace {

constexpr std::string_view digits = "0123456789abcdef";

bool take_separators(std::string_view& text) {
    return !take_while(text, " \t\r\n\v\f:,;_-\"'[]{}()").empty() || take(text, "\u00a0");
}

bool take_prefix(std::string_view& text) { return take(text, "0x") || take(text, "0X") || take(text, "\\x"); }

std::string take_digits(std::string_view& text) {
    std::string group;
    while (!text.empty() && std::isxdigit(static_cast<unsigned char>(text.front())) != 0) {
        if (std::string_view ahead = text; take_prefix(ahead)) break;
        group += text.front();
        text.remove_prefix(1);
    }
    return group;
}

// Of the character that follows the text.
std::string position_after(std::string_view text) {
    const std::string_view line = text.substr(text.rfind('\n') + 1);
    const auto starts_character = [](unsigned char byte) { return (byte & 0xC0) != 0x80; };
    return "line " + std::to_string(1 + std::count(text.begin(), text.end(), '\n')) + ", column " +
           std::to_string(1 + std::count_if(line.begin(), line.end(), starts_character));
}

}  // namespace

bool take(std::string_view& text, std::string_view prefix) {
    if (text.substr(0, prefix.size()) != prefix) return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::string_view take_while(std::string_view& text, std::string_view characters) {
    const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
    text.remove_prefix(taken.size());
    return taken;
}

std::optional<std::string> to_utf8(std::string_view bytes, const char* encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<intptr_t>(converter) == -1)
        throw std::runtime_error(std::string("this system cannot read ") + encoding);
    const std::unique_ptr<void, int (*)(iconv_t)> closer(converter, iconv_close);
    std::string text(2 * bytes.size(), '\0');
    char* from = const_cast<char*>(bytes.data());
    char* to = text.data();
    size_t left = bytes.size();
    size_t room = text.size();
    if (iconv(converter, &from, &left, &to, &room) == SIZE_MAX) return {};
    text.resize(text.size() - room);
    return text;
}

std::string decode_text(std::string_view content) {
    if (const std::string_view mark = content.substr(0, 2); mark == "\xFF\xFE" || mark == "\xFE\xFF") {
        if (auto text = to_utf8(content, "UTF-16")) return *text;
        throw std::invalid_argument("it is not valid UTF-16");
    }
    take(content, "\ufeff");
    return std::string(content);
}

std::vector<uint8_t> parse_hex(std::string_view text) {
    const std::string_view whole = text;
    std::string all;
    while (!text.empty()) {
        if (take_separators(text)) continue;
        const std::string_view before = whole.substr(0, whole.size() - text.size());
        const bool prefixed = take_prefix(text);
        const std::string group = take_digits(text);
        if (group.empty())
            throw std::invalid_argument("it has a character that is not a hex digit at " +
                                        position_after(before));
        // C allows 0x7 for 0x07.
        all += prefixed && group.size() == 1 ? "0" + group : group;
    }
    if (all.size() % 2 != 0) {
        throw std::invalid_argument("it has an odd number of hex digits (" + std::to_string(all.size()) +
                                    ")");
    }
    std::vector<uint8_t> bytes(all.size() / 2);
    for (size_t i = 0; i < bytes.size(); ++i) std::from_chars(&all[2 * i], &all[2 * i + 2], bytes[i], 16);
    return bytes;
}

std::string to_hex(const host::Bytes& bytes) {
    std::string text;
    for (size_t i = 0; i < bytes.size; ++i) text += {digits[bytes.data[i] >> 4], digits[bytes.data[i] & 15]};
    return text;
}

void report(const std::string& problem) { std::fprintf(stderr, "ascon-host: %s\n", problem.c_str()); }

}  // namespace ascon::app
