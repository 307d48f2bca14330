#include "key_file.hpp"

#include <algorithm>

#include "ascon/cipher/variants.hpp"
#include "commands.hpp"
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

bool is_text(std::string_view content) {
    const auto is_control = [](unsigned char byte) {
        return (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r') || byte == 0x7F;
    };
    return std::none_of(content.begin(), content.end(), is_control) && to_utf8(content, "UTF-8");
}

std::string likely_cause(std::string_view content, size_t key_size) {
    if (is_text(content)) return "; keygen makes a key";
    const std::string_view extra = content.substr(std::min(key_size, content.size()));
    if (extra == "\n" || extra == "\r\n") return "; it looks like a raw key followed by a line break";
    size_t set_bytes[2] = {};
    for (size_t at = 0; at < content.size(); ++at) set_bytes[at % 2] += content[at] != '\0' ? 1 : 0;
    const bool wide = content.size() >= 2 && (set_bytes[0] == 0 || set_bytes[1] == 0);
    return wide ? "; it looks like UTF-16 without a byte order mark" : "";
}

bool is_among(size_t size, const std::vector<size_t>& sizes) {
    return std::find(sizes.begin(), sizes.end(), size) != sizes.end();
}

Data key_from_hex(const std::string& path, const std::string& content, const std::vector<size_t>& sizes) {
    const auto refusal = [&](const std::string& found) {
        return std::invalid_argument(path + ": a key is " + std::to_string(sizes[0]) + " raw bytes or " +
                                     std::to_string(2 * sizes[0]) + " hex digits, but the file has " + found);
    };
    Data key;
    try {
        key = parse_hex(decode_text(content));
    } catch (const std::invalid_argument& error) {
        throw refusal(std::to_string(content.size()) + " bytes, and as hex " + error.what() +
                      likely_cause(content, sizes[0]));
    }
    if (!is_among(key.size(), sizes)) throw refusal(std::to_string(2 * key.size()) + " hex digits");
    return key;
}

}  // namespace

Data read_key(const std::string& path, const std::vector<size_t>& sizes, bool encrypts) {
    InputFile file(key_path(path));
    const std::string content = file.read_all(max_key_file_bytes);
    // Raw bytes that are all hex digits are far more likely to be half of a key.
    const bool is_raw = is_among(content.size(), sizes) && !is_hex_line(content);
    if (is_raw && encrypts && is_text(content)) {
        throw std::invalid_argument(
            path + " holds text, and a password is too easy to guess; make a key with keygen");
    }
    Data key = is_raw ? Data(content.begin(), content.end()) : key_from_hex(path, content, sizes);
    const mode_t mode = file.descriptor().status().st_mode;
    if (S_ISREG(mode) && (mode & (S_IRGRP | S_IROTH)) != 0)
        report("warning: others can read the key file " + path + "; chmod 600 makes it private");
    return key;
}

int keygen(const KeygenSettings& settings) {
    std::string key(variant(host::variant_code(settings.variant)).key_bytes, ' ');
    if (key.empty()) throw std::invalid_argument(settings.variant + " takes no key");
    while (is_text(key)) host::fill_random({reinterpret_cast<uint8_t*>(key.data()), key.size()});

    const std::string& path = settings.output;
    const int number = open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0600);
    if (number < 0 && errno == EEXIST)
        throw std::invalid_argument(path + " exists already, and keygen never replaces a file");
    const Descriptor file(number, path);
    try {
        file.write(key);
        if (fsync(number) != 0) throw_errno(path);
    } catch (...) {
        unlink(path.c_str());
        throw;
    }
    return 0;
}

}  // namespace ascon::app
