#include "key_file.hpp"

#include "input_file.hpp"
#include "text.hpp"

namespace ascon::app {
namespace {

constexpr size_t max_key_file_bytes = 4096;

bool is_hex_line(std::string_view text) {
    const size_t end = text.find_first_not_of("0123456789abcdefABCDEF");
    if (end == std::string_view::npos) return true;
    const std::string_view rest = text.substr(end);
    return rest == "\n" || rest == "\r" || rest == "\r\n";
}

}  // namespace

std::vector<uint8_t> read_key(const std::string& path, size_t size) {
    const std::string content = InputFile(path == "-" ? "./-" : path).read_all(max_key_file_bytes);
    const auto refusal = [&](const std::string& found) {
        return std::invalid_argument(path + ": a key is " + std::to_string(size) + " raw bytes or " +
                                     std::to_string(2 * size) + " hex digits, but the file has " + found);
    };
    // Raw bytes that are all hex digits are far more likely to be half of a key.
    if (content.size() == size && !is_hex_line(content)) return {content.begin(), content.end()};

    std::vector<uint8_t> key;
    try {
        key = parse_hex(decode_text(content));
    } catch (const std::invalid_argument& error) {
        throw refusal(std::to_string(content.size()) + " bytes, and as hex " + error.what());
    }
    if (key.size() != size) throw refusal(std::to_string(2 * key.size()) + " hex digits");
    return key;
}

}  // namespace ascon::app
