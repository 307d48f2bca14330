// A command's options as a table, read by getopt_long and shown by --help.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace ascon::app {

struct UsageError : std::invalid_argument {
    using std::invalid_argument::invalid_argument;
};

struct Option {
    const char* name;
    const char* value;  // What the help calls it. Null for a flag.
    const char* help;
    std::function<void(const std::string&)> store;  // May be empty. Throws std::invalid_argument.
    char letter = 0;
};

template <typename Target, typename Parse>
auto parsed_into(Target& target, Parse parse) {
    return [&target, parse](const std::string& text) { target = parse(text); };
}

template <typename Target>
auto text_into(Target& target) {
    return [&target](const std::string& text) { target = text; };
}

inline auto flag_into(bool& target) {
    return [&target](const std::string&) { target = true; };
}

uint64_t parse_count(const std::string& text);
double parse_seconds(const std::string& text);

// All of these throw UsageError.
class Arguments {
public:
    // argv[0] is the command's name.
    Arguments(int argc, char** argv, const std::vector<Option>& options);

    const std::vector<std::string>& operands(size_t least, size_t most) const;
    bool has(const std::string& option) const { return given_.count(option) != 0; }
    void require(const std::string& option) const;
    void exclude(const std::string& one, const std::string& other) const;

private:
    std::vector<std::string> operands_;
    std::set<std::string> given_;
};

void print_options(const std::vector<Option>& options);

}  // namespace ascon::app
