// The command line of ascon-host. Exit codes: 0 done, 1 failed, 2 wrong usage.
#include <algorithm>
#include <climits>
#include <csignal>
#include <cstdio>

#include "arguments.hpp"
#include "commands.hpp"
#include "file_names.hpp"
#include "text.hpp"

namespace {

using namespace ascon;
using namespace ascon::app;

struct Settings {
    std::optional<std::string> xclbin;
    std::optional<std::string> model;
    host::Options device;
    KeygenSettings keygen;
    CryptSettings crypt;
    HashSettings hash;
    BenchSettings bench;

    host::Device open() const {
        if (xclbin) return host::Device::open(*xclbin, device);
        return model ? host::Device::simulate(*model, device) : host::Device::simulate(device);
    }
};

struct Command {
    std::string_view name;
    const char* operands;
    const char* summary;
    std::vector<Option> options;
};

std::string variant_name(const std::string& text) {
    return std::string(host::variant_name(host::variant_code(text)));
}

unsigned device_index(const std::string& text) {
    const uint64_t index = parse_count(text);
    if (index > UINT_MAX) throw std::invalid_argument("there is no such device");
    return static_cast<unsigned>(index);
}

std::chrono::milliseconds duration(const std::string& text) {
    return std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(parse_seconds(text)));
}

std::vector<Option> device_options(Settings& settings) {
    return {
        {"xclbin", "FILE", "Run on an FPGA (default: simulate)", text_into(settings.xclbin)},
        {"device", "INDEX", "XRT's device (default: 0)",
         parsed_into(settings.device.device_index, device_index)},
        {"model", "LIBRARY", "Simulate another kernel model", text_into(settings.model)},
        {"timeout", "SECONDS", "For each transfer (default: 10)",
         parsed_into(settings.device.timeout, duration)},
    };
}

std::vector<Option> keygen_options(KeygenSettings& keygen) {
    return {
        {"output", "FILE", "Required: a file that does not exist yet", text_into(keygen.output), 'o'},
        {"variant", "NAME", "It sets the key's length (default: Ascon-AEAD128)",
         parsed_into(keygen.variant, variant_name)},
    };
}

std::vector<Option> crypt_options(CryptSettings& crypt) {
    return {
        {"output", "OUT", "Required: a file, or - for standard output", text_into(crypt.output), 'o'},
        {"key-file", "FILE", "Required: the key, as raw bytes or as hex", text_into(crypt.key_file)},
        {"nonce", "HEX", "For a bare message. Never encrypt twice with one nonce",
         parsed_into(crypt.nonce, parse_hex)},
        {"variant", "NAME", "Default: Ascon-AEAD128, or what a sealed file says",
         parsed_into(crypt.variant, variant_name)},
        {"ad", "HEX", "Associated data", parsed_into(crypt.associated_data, parse_hex)},
        {"ad-file", "FILE", "Associated data, as raw bytes", text_into(crypt.associated_file)},
        {"tag-length", "BYTES", "4 to 16 for Ascon-AEAD128 (default: 16)",
         parsed_into(crypt.tag_length, parse_count)},
        {"nonce-mask-file", "FILE", "The second key, for nonce masking", text_into(crypt.nonce_mask_file)},
    };
}

std::vector<Option> hash_options(HashSettings& hash) {
    return {
        {"check", nullptr, "Read lists of digests from the files and check them", flag_into(hash.check), 'c'},
        {"quiet", nullptr, "With --check, print only the failures", flag_into(hash.quiet)},
        {"variant", "NAME", "Default: Ascon-Hash256", parsed_into(hash.variant, variant_name)},
        {"length", "BYTES", "Of an XOF's output (default: 32, or as listed from 16 up)",
         parsed_into(hash.length, parse_count)},
        {"customization", "TEXT", "For Ascon-CXOF128", text_into(hash.customization)},
    };
}

std::vector<Option> bench_options(BenchSettings& bench) {
    return {
        {"seconds", "SECONDS", "For each figure (default: 0.5)", parsed_into(bench.seconds, parse_seconds)},
        {"json", nullptr, "Print JSON", flag_into(bench.json)},
    };
}

std::vector<Command> all_commands(Settings& settings) {
    return {
        {"keygen", "", "Write a random key to a new, private file", keygen_options(settings.keygen)},
        {"encrypt", " IN", "Encrypt a file, or - for standard input", crypt_options(settings.crypt)},
        {"decrypt", " IN", "Decrypt a file, or - for standard input", crypt_options(settings.crypt)},
        {"hash", " [FILE...]", "Print or check digests, as sha256sum does", hash_options(settings.hash)},
        {"bench", "", "Measure latency and throughput", bench_options(settings.bench)},
        {"self-test", "", "Check the core against known answers", {}},
    };
}

int run_without_command(int argc, char** argv, const std::vector<Command>& commands) {
    if (argc > 1 && argv[1][0] != '-') throw UsageError(std::string("there is no command '") + argv[1] + "'");
    const std::vector<Option> options{{"version", nullptr, "Show the version", {}},
                                      {"help", nullptr, "Show this help", {}, 'h'}};
    const Arguments arguments(std::min(argc, 2), argv, options);
    if (arguments.has("version")) {
        std::puts("ascon-host " ASCON_VERSION);
        return 0;
    }
    if (!arguments.has("help")) throw UsageError("a command is required");
    std::puts(
        "Usage: ascon-host COMMAND [OPTIONS]\nRuns Ascon on an ascon-hls core, through XRT or in "
        "simulation.\n");
    for (const Command& command : commands)
        std::printf("  %-25s%s\n", std::string(command.name).c_str(), command.summary);
    print_options(options);
    return 0;
}

int run_command(const Command& command, const Arguments& arguments, Settings& settings) {
    if (command.name == "keygen") {
        arguments.operands(0, 0);
        arguments.require("output");
        if (settings.keygen.output == "-")
            throw UsageError("keygen writes a private file, not standard output; give its name");
        return keygen(settings.keygen);
    }
    arguments.exclude("model", "xclbin");
    if (arguments.has("device")) arguments.require("xclbin");
    if (command.name == "encrypt" || command.name == "decrypt") {
        settings.crypt.input = arguments.operands(1, 1).front();
        arguments.require("output");
        arguments.require("key-file");
        arguments.exclude("ad-file", "ad");
        host::Device device = settings.open();
        return (command.name == "encrypt" ? encrypt : decrypt)(device, settings.crypt);
    }
    const std::vector<std::string>& files = arguments.operands(0, command.name == "hash" ? SIZE_MAX : 0);
    if (!files.empty()) settings.hash.files = files;
    host::Device device = settings.open();
    if (command.name == "hash") return hash(device, settings.hash);
    return command.name == "bench" ? bench(device, !settings.xclbin, settings.bench)
                                   : self_test(device, !settings.xclbin);
}

int run(int argc, char** argv) {
    Settings settings;
    const std::vector<Command> commands = all_commands(settings);
    for (const Command& command : commands) {
        if (argc < 2 || command.name != argv[1]) continue;
        std::vector<Option> options = command.options;
        if (command.name != "keygen") {
            for (Option& option : device_options(settings)) options.push_back(std::move(option));
        }
        options.push_back({"help", nullptr, "Show this help", {}, 'h'});
        const Arguments arguments(argc - 1, argv + 1, options);
        if (!arguments.has("help")) return run_command(command, arguments, settings);
        std::printf("Usage: ascon-host %s [OPTIONS]%s\n%s.\n\n", argv[1], command.operands, command.summary);
        print_options(options);
        return 0;
    }
    return run_without_command(argc, argv, commands);
}

}  // namespace

int main(int argc, char** argv) try {
    note_inherited_descriptors();
    // A file size limit then shows as an error, like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    const int code = run(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
        throw std::runtime_error("cannot write to standard output");
    return code;
} catch (const UsageError& error) {
    report(std::string(error.what()) + "\nRun with --help for more information.");
    return 2;
} catch (const std::exception& error) {
    report(error.what());
    return 1;
}
