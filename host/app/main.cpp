// The command line of ascon-host. Exit codes: 0 done, 1 failed, 2 wrong usage.
#include <fcntl.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>

#include "commands.hpp"
#include "text.hpp"

namespace {

using namespace ascon;
using namespace ascon::app;

struct DeviceSettings {
    std::optional<std::string> xclbin;
    std::optional<std::string> model;
    host::Options options;

    host::Device open() const {
        if (xclbin) return host::Device::open(*xclbin, options);
        return model ? host::Device::simulate(*model, options) : host::Device::simulate(options);
    }
};

// CLI11 would take a file name such as [a,b] for a list. A closing zero, which no argument holds, prevents
// that.
std::vector<std::string> protected_arguments(int argc, char** argv) {
    std::vector<std::string> reversed(std::make_reverse_iterator(argv + argc),
                                      std::make_reverse_iterator(argv + 1));
    for (std::string& argument : reversed) {
        if (!argument.empty() && argument.back() == ']') argument += '\0';
    }
    return reversed;
}

std::string verbatim(const std::string& text) { return text.substr(0, text.find('\0')); }

// An option whose text goes through `parse`, which throws std::invalid_argument with the reason.
template <typename Target, typename Parse>
CLI::Option* add(CLI::App& command, const std::string& name, const char* type, Target& target, Parse parse,
                 const std::string& help) {
    const auto store = [name, &target, parse](const std::string& text) {
        try {
            target = parse(verbatim(text));
        } catch (const std::invalid_argument& error) {
            throw CLI::ValidationError(name, error.what());
        }
    };
    return command.add_option_function<std::string>(name, store, help)->type_name(type);
}

std::string variant_name(const std::string& text) {
    return std::string(codec::variant_name(codec::variant_code(text)));
}

// CLI11 would read 010 as octal, and let -1 wrap around.
template <typename Number>
Number number(const std::string& text) {
    Number value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) {
        throw std::invalid_argument("'" + text + "' is not a whole number that fits");
    }
    return value;
}

double seconds(const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (*end != '\0' || !(value >= 0.001 && value <= 86400))
        throw std::invalid_argument("give 0.001 to 86400 seconds");
    return value;
}

std::chrono::milliseconds duration(const std::string& text) {
    return std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(seconds(text)));
}

void add_device_options(CLI::App& program, DeviceSettings& device) {
    auto* const xclbin =
        add(program, "--xclbin", "FILE", device.xclbin, verbatim, "Run on an FPGA (default: simulate)");
    add(program, "--device", "INDEX", device.options.device_index, number<unsigned>,
        "XRT's device (default: 0)")
        ->needs(xclbin);
    add(program, "--model", "LIBRARY", device.model, verbatim, "Simulate another kernel model")
        ->excludes(xclbin);
    add(program, "--timeout", "SECONDS", device.options.timeout, duration, "For each transfer (default: 10)");
}

CLI::App* add_crypt(CLI::App& program, const std::string& name, const char* summary, const char* nonce_help,
                    CryptSettings& settings) {
    CLI::App& command = *program.add_subcommand(name, summary);
    add(command, "IN", "", settings.input, verbatim, "A file, or - for standard input")->required();
    add(command, "-o,--output", "OUT", settings.output, verbatim, "A file, or - for standard output")
        ->required();
    add(command, "--key-file", "FILE", settings.key_file, verbatim, "The key, as raw bytes or as hex")
        ->required();
    add(command, "--nonce", "HEX", settings.nonce, parse_hex, nonce_help);
    add(command, "--variant", "NAME", settings.variant, variant_name, "Default: Ascon-AEAD128");
    auto* const associated =
        add(command, "--ad", "HEX", settings.associated_data, parse_hex, "Associated data");
    add(command, "--ad-file", "FILE", settings.associated_file, verbatim, "Associated data, as raw bytes")
        ->excludes(associated);
    add(command, "--tag-length", "BYTES", settings.tag_length, number<uint64_t>,
        "4 to 16 for Ascon-AEAD128 (default: 16)");
    add(command, "--nonce-mask-file", "FILE", settings.nonce_mask_file, verbatim,
        "The second key, for nonce masking");
    return &command;
}

CLI::App* add_hash(CLI::App& program, HashSettings& settings) {
    CLI::App& command = *program.add_subcommand("hash", "Print or check digests, as sha256sum does");
    command.add_option("FILE", settings.files, "With none, or with -, read standard input")
        ->type_name("")
        ->transform(verbatim);
    command.add_flag("-c,--check", settings.check, "Read lists of digests from the files and check them");
    command.add_flag("--quiet", settings.quiet, "With --check, print only the failures");
    add(command, "--variant", "NAME", settings.variant, variant_name, "Default: Ascon-Hash256");
    add(command, "--length", "BYTES", settings.length, number<uint64_t>,
        "Of an XOF's output (default: 32, or as listed)");
    add(command, "--customization", "TEXT", settings.customization, verbatim, "For Ascon-CXOF128");
    return &command;
}

CLI::App* add_bench(CLI::App& program, BenchSettings& settings) {
    CLI::App& command = *program.add_subcommand("bench", "Measure latency and throughput");
    add(command, "--seconds", "SECONDS", settings.seconds, seconds, "For each figure (default: 0.5)");
    command.add_flag("--json", settings.json, "Print JSON");
    return &command;
}

// Otherwise the next file to be opened would take a closed stream's number, and receive its data.
void block_closed_streams() {
    for (const int stream : {0, 1, 2}) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == 0 ? O_WRONLY : O_RDONLY);
    }
}

int run(int argc, char** argv) {
    DeviceSettings device_settings;
    CryptSettings crypt_settings;
    HashSettings hash_settings;
    BenchSettings bench_settings;
    CLI::App program("Runs Ascon on an ascon-hls core, through XRT or in simulation.", "ascon-host");
    program.set_version_flag("--version", "ascon-host " ASCON_VERSION);
    program.require_subcommand(1);
    const auto* const encrypting =
        add_crypt(program, "encrypt", "Encrypt a file",
                  "Never use one twice with a key (default: random, in front of the output)", crypt_settings);
    const auto* const decrypting = add_crypt(program, "decrypt", "Decrypt a file",
                                             "Default: the first 16 bytes of the input", crypt_settings);
    const auto* const hashing = add_hash(program, hash_settings);
    const auto* const timing = add_bench(program, bench_settings);
    program.add_subcommand("self-test", "Check the core against known answers");
    for (CLI::App* command : program.get_subcommands({})) add_device_options(*command, device_settings);
    try {
        program.parse(protected_arguments(argc, argv));
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? 0 : 2;
    }

    host::Device device = device_settings.open();
    const bool simulated = !device_settings.xclbin;
    if (encrypting->parsed()) return encrypt(device, crypt_settings);
    if (decrypting->parsed()) return decrypt(device, crypt_settings);
    if (hashing->parsed()) return hash(device, hash_settings);
    if (timing->parsed()) return bench(device, simulated, bench_settings);
    return self_test(device, simulated);
}

}  // namespace

int main(int argc, char** argv) try {
    block_closed_streams();
    // A file size limit then shows as an error, like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    const int code = run(argc, argv);
    if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "standard output");
    return code;
} catch (const std::exception& error) {
    report(error.what());
    return 1;
}
