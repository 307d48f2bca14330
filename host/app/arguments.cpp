#include "arguments.hpp"

#include <getopt.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>

namespace ascon::app {

uint64_t parse_count(const std::string& text) {
    uint64_t value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc() || stop != end)
        throw std::invalid_argument("'" + text + "' is not a whole number that fits");
    return value;
}

double parse_seconds(const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (*end != '\0' || !(value >= 0.001 && value <= 86400))
        throw std::invalid_argument("give 0.001 to 86400 seconds");
    return value;
}

Arguments::Arguments(int argc, char** argv, const std::vector<Option>& options) {
    constexpr int operand = 1;
    // Options may follow operands, whatever POSIXLY_CORRECT says, and we word the errors.
    std::string letters = "-:";
    std::vector<option> table;
    for (const Option& entry : options) {
        const int code = entry.letter != 0 ? entry.letter : 256 + static_cast<int>(table.size());
        table.push_back(
            {entry.name, entry.value != nullptr ? required_argument : no_argument, nullptr, code});
        if (entry.letter != 0) letters.append(1, entry.letter).append(entry.value != nullptr ? ":" : "");
    }
    table.push_back({});

    for (int at = optind, code = 0;
         (code = getopt_long(argc, argv, letters.c_str(), table.data(), nullptr)) != -1; at = optind) {
        const std::string word = argv[at];
        const std::string value = optarg != nullptr ? optarg : "";
        if (code == operand) {
            operands_.push_back(value);
            continue;
        }
        if (code == ':') throw UsageError(word + " needs a value");
        if (code == '?') throw UsageError(word + " is no option of " + argv[0]);
        const auto row =
            std::find_if(table.begin(), table.end(), [&](const option& entry) { return entry.val == code; });
        const Option& entry = options[row - table.begin()];
        given_.insert(entry.name);
        try {
            if (entry.store) entry.store(value);
        } catch (const std::invalid_argument& error) {
            throw UsageError(std::string("--") + entry.name + ": " + error.what());
        }
    }
    operands_.insert(operands_.end(), argv + optind, argv + argc);
}

const std::vector<std::string>& Arguments::operands(size_t least, size_t most) const {
    if (operands_.size() < least) throw UsageError("IN is required");
    if (operands_.size() > most) throw UsageError("the argument '" + operands_[most] + "' was not expected");
    return operands_;
}

void Arguments::require(const std::string& option) const {
    if (!has(option)) throw UsageError("--" + option + " is required");
}

void Arguments::exclude(const std::string& one, const std::string& other) const {
    if (has(one) && has(other)) throw UsageError("--" + one + " is not allowed with --" + other);
}

void print_options(const std::vector<Option>& options) {
    for (const Option& entry : options) {
        std::string form = entry.letter != 0 ? std::string{'-', entry.letter, ',', ' '} : "";
        form.append("--").append(entry.name).append(" ").append(entry.value != nullptr ? entry.value : "");
        std::printf("  %-25s%s\n", form.c_str(), entry.help);
    }
}

}  // namespace ascon::app
