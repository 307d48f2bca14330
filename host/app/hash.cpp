// Prints and checks digests as sha256sum does.
#include <cstdio>

#include "ascon/variants.hpp"
#include "checksum_list.hpp"
#include "commands.hpp"
#include "input_file.hpp"
#include "text.hpp"

namespace ascon::app {
namespace {

host::Job hash_job(const HashSettings& settings, host::Input message, uint64_t length) {
    return host::Job::hash(message)
        .variant(settings.variant)
        .length(length)
        .customization(settings.customization);
}

uint64_t usual_length(const HashSettings& settings) { return settings.length.value_or(codec::digest_bytes); }

void print(const std::string& text) {
    if (std::fputs(text.c_str(), stdout) < 0) throw std::runtime_error("cannot write to standard output");
}

// Prints a digest of any length as it comes. The mark waits, so an unreadable file prints nothing.
class HexPrinter final : public host::Sink {
public:
    explicit HexPrinter(std::string mark) : mark_(std::move(mark)) {}
    void write(host::Bytes piece) override { print(std::exchange(mark_, {}) + to_hex(piece)); }
    void discard() noexcept override {}

private:
    std::string mark_;
};

bool print_digest(host::Device& device, const HashSettings& settings, const std::string& name) {
    const ShownName shown(name);
    InputFile file(name);
    HexPrinter printer(shown.mark);
    device.run(hash_job(settings, file, usual_length(settings)).into(printer));
    print("  " + shown.text + "\n");
    return true;
}

std::string verdict(host::Device& device, const HashSettings& settings, const Checksum& checksum) {
    try {
        InputFile file(checksum.name);
        return device.run(hash_job(settings, file, checksum.digest.size())) == checksum.digest ? "OK"
                                                                                               : "FAILED";
    } catch (const std::system_error& error) {
        report(error.what());
        return "FAILED open or read";
    }
}

bool check_line(host::Device& device, const HashSettings& settings, const std::string& list,
                const ListLine& line) {
    const std::string place = list + ": line " + std::to_string(line.number);
    if (!line.checksum) {
        report(place + " is not of the form 'DIGEST  FILE'");
        return false;
    }
    const size_t size = line.checksum->digest.size();
    const bool any_size =
        !settings.length && variant(codec::variant_code(settings.variant)).mode != Mode::Hash;
    if (!any_size && size != usual_length(settings)) {
        report(place + " has a digest of " + std::to_string(size) + " bytes, not " +
               std::to_string(usual_length(settings)));
        return false;
    }
    const std::string result = verdict(device, settings, *line.checksum);
    const ShownName shown(line.checksum->name);
    if (result != "OK" || !settings.quiet) print(shown.mark + shown.text + ": " + result + "\n");
    return result == "OK";
}

bool check_list(host::Device& device, const HashSettings& settings, const std::string& list) {
    const std::vector<ListLine> lines = read_checksum_list(list);
    size_t failures = 0;
    for (const ListLine& line : lines) failures += check_line(device, settings, list, line) ? 0 : 1;
    if (failures != 0)
        report(list + ": " + std::to_string(failures) + " of " + std::to_string(lines.size()) +
               " checks failed");
    return failures == 0;
}

}  // namespace

int hash(host::Device& device, const HashSettings& settings) {
    // Wrong options get one error, not one for each file.
    device.validate(hash_job(settings, {}, usual_length(settings)));
    bool passed = true;
    for (const std::string& name : settings.files) {
        try {
            passed &= (settings.check ? check_list : print_digest)(device, settings, name);
        } catch (const std::system_error& error) {
            report(error.what());
            passed = false;
        } catch (const std::invalid_argument& error) {
            report(error.what());
            passed = false;
        }
    }
    return passed ? 0 : 1;
}

}  // namespace ascon::app
