#include "checksum_list.hpp"

#include <algorithm>
#include <filesystem>

#include "input_file.hpp"
#include "text.hpp"

namespace ascon::app {
namespace {

constexpr size_t max_list_bytes = size_t{64} << 20;
constexpr std::string_view special = "\\\n\r";
constexpr std::string_view escape_letters = "\\nr";
constexpr std::string_view blanks = " \t";
constexpr size_t none = std::string_view::npos;

// Lines end in LF, in any number of CRs before an LF, or in a lone CR.
std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    take_while(text, "\r");
    take(text, "\n");
    take(text, "\ufeff");  // Lists that were joined have a byte order mark at the start of each.
    return line;
}

std::string unescape(std::string_view text) {
    std::string name;
    for (size_t at = 0; at < text.size(); ++at) {
        const size_t which =
            text[at] == '\\' && at + 1 < text.size() ? escape_letters.find(text[at + 1]) : none;
        name += which == none ? text[at] : special[which];
        if (which != none) ++at;
    }
    return name;
}

// Spaces can belong to a name, but more often an editor has left them.
std::string without_stray_blanks(const std::string& name) {
    std::error_code missing;
    if (std::filesystem::exists(std::filesystem::symlink_status(name, missing))) return name;
    std::string_view rest = name;
    while (!take_while(rest, blanks).empty() || take(rest, "\u00a0")) {
    }
    return std::string(rest.substr(0, rest.find_last_not_of(blanks) + 1));
}

std::optional<Checksum> parse_line(std::string_view line) {
    const bool escaped = take(line, "\\");
    const std::string_view digest = take_while(line, "0123456789abcdefABCDEF");
    const bool separated = take(line, " ") || take(line, "\t") || take(line, "\u00a0");
    if (!take(line, " ")) take(line, "*");
    if (digest.empty() || digest.size() % 2 != 0 || !separated || line.empty() || line.find('\0') != none)
        return {};
    return Checksum{parse_hex(digest), without_stray_blanks(escaped ? unescape(line) : std::string(line))};
}

}  // namespace

ShownName::ShownName(const std::string& name) {
    for (const char character : name) {
        const size_t which = special.find(character);
        if (which != none) text += mark = "\\";
        text += which == none ? character : escape_letters[which];
    }
}

std::vector<ListLine> read_checksum_list(const std::string& path) {
    const std::string text = decode_text(InputFile(path).read_all(max_list_bytes));
    std::vector<ListLine> lines;
    size_t number = 1;
    for (std::string_view rest = text; !rest.empty(); ++number) {
        std::string_view line = take_line(rest);
        take_while(line, blanks);
        if (!line.empty() && line != "\x1a" && line.front() != '#')
            lines.push_back({number, parse_line(line)});
    }
    if (std::none_of(lines.begin(), lines.end(),
                     [](const ListLine& line) { return line.checksum.has_value(); })) {
        throw std::invalid_argument(path + ": no line has the form 'DIGEST  FILE'");
    }
    return lines;
}

}  // namespace ascon::app
