// Runs the jobs on standard input as one batch, and prints each result in hex, or "invalid".
//
//     run_jobs XCLBIN|MODEL.so BUFFER_SIZE memory|streams
//
// A line holds: kind variant length key nonce nonce-mask associated-data message. Bytes are hex after an "x".
#include <deque>
#include <filesystem>
#include <iostream>
#include <string>

#include "streams.hpp"

using namespace ascon::host;

namespace {

constexpr std::string_view digits = "0123456789abcdef";

struct Case {
    std::string kind;
    std::string variant;
    uint64_t length = 0;
    Data key, nonce, mask, associated, message;
};

// The vector has no spare room, so ASan sees a read past its end.
Data read_hex(std::istream& in) {
    std::string text;
    in >> text;
    Data bytes(text.size() / 2);
    const auto digit = [&](size_t at) { return text[at] <= '9' ? text[at] - '0' : text[at] - 'a' + 10; };
    for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = digit(2 * i + 1) << 4 | digit(2 * i + 2);
    return bytes;
}

std::string to_hex(const Data& bytes) {
    std::string text;
    for (const uint8_t byte : bytes) text += {digits[byte >> 4], digits[byte & 15]};
    return text;
}

Job make_job(const Case& given, const Input& associated, const Input& message) {
    if (given.kind == "hash") return Job::hash(message).customization(given.associated);
    if (given.kind == "mac") return Job::mac(given.key, message);
    Job job =
        (given.kind == "encrypt" ? Job::encrypt : Job::decrypt)(given.key, given.nonce, associated, message);
    return given.mask.empty() ? job : job.nonce_mask(given.mask);
}

}  // namespace

int main(int /*argc*/, char** argv) try {
    std::ios::sync_with_stdio(false);
    Options options;
    options.buffer_size = std::stoul(argv[2]);
    Device device = std::filesystem::path(argv[1]).extension() == ".so" ? Device::simulate(argv[1], options)
                                                                        : Device::open(argv[1], options);
    const bool streams = std::string(argv[3]) == "streams";

    std::deque<Case> cases;
    std::deque<PieceSource> sources;
    std::deque<DataSink> sinks;
    const auto input = [&](const Data& data) {
        return streams ? Input(sources.emplace_back(data)) : Input(data);
    };
    std::vector<Job> jobs;
    for (Case next; std::cin >> next.kind >> next.variant >> next.length;) {
        for (Data* field : {&next.key, &next.nonce, &next.mask, &next.associated, &next.message}) {
            *field = read_hex(std::cin);
        }
        const Case& given = cases.emplace_back(next);
        Job job = make_job(given, input(given.associated), input(given.message));
        job.variant(given.variant).length(given.length);
        jobs.push_back(streams ? job.into(sinks.emplace_back()) : job);
    }

    const std::vector<Result> results = device.run(jobs, allow_repeated_nonces);
    for (size_t i = 0; i < results.size(); ++i) {
        const Result& result = results[i];
        std::cout << (result.authentic() ? to_hex(streams ? sinks[i].data : result.bytes()) : "invalid")
                  << '\n';
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
