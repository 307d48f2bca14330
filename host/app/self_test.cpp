// Checks every variant of the core against a known answer, and a cipher on a long message.
#include <algorithm>
#include <cstdio>
#include <numeric>

#include "ascon/spec/known_answers.hpp"
#include "commands.hpp"
#include "text.hpp"

namespace ascon::app {
namespace {

using host::Job;

Data counting(known::Counting range) {
    Data bytes(range.size);
    std::iota(bytes.begin(), bytes.end(), range.first);
    return bytes;
}

bool variant_works(host::Device& device, unsigned code) {
    const std::string_view name = host::variant_name(code);
    const known::KnownAnswer& known = known::short_answers[code];
    const Data key = counting({0, variant(code).key_bytes});
    const Data nonce = counting(known.nonce);
    const Data associated = counting(known.associated);
    const Data message = counting(known.message);
    const Data answer = parse_hex(known.answer);
    if (variant(code).mode != Mode::Aead) {
        Job job = key.empty() ? Job::hash(message).customization(associated) : Job::mac(key, message);
        return device.run(job.variant(name)) == answer;
    }
    Data forged = answer;
    forged.back() ^= 1;
    const auto results = device.run({Job::encrypt(key, nonce, associated, message).variant(name),
                                     Job::decrypt(key, nonce, associated, answer).variant(name),
                                     Job::decrypt(key, nonce, associated, forged).variant(name)});
    return results[0].bytes() == answer && results[1].authentic() && results[1].bytes() == message &&
           !results[2].authentic();
}

// Short answers pass even where bursts or cache maintenance fail, so this fills both buffers.
bool long_message_works(host::Device& device, unsigned code) {
    const std::string_view name = host::variant_name(code);
    const Data key = counting({0, variant(code).key_bytes});
    const Data nonce = counting({0, host::nonce_bytes});
    Data message(2 * host::Options().buffer_size + 5);
    host::fill_random({message.data(), message.size()});
    // A packet engine takes it in pieces.
    const size_t most = device.max_packet().value_or(message.size());
    std::vector<Job> jobs;
    for (size_t at = 0; at < message.size(); at += most) {
        const host::Bytes piece(&message[at], std::min(most, message.size() - at));
        jobs.push_back(Job::encrypt(key, nonce, {}, piece).variant(name));
    }
    const std::vector<host::Result> sealed = device.run(jobs, host::allow_repeated_nonces);
    jobs.clear();
    for (const host::Result& piece : sealed)
        jobs.push_back(Job::decrypt(key, nonce, {}, piece.bytes()).variant(name));
    Data opened;
    for (const host::Result& piece : device.run(jobs)) {
        if (!piece.authentic()) return false;
        opened.insert(opened.end(), piece.bytes().begin(), piece.bytes().end());
    }
    return opened == message;
}

}  // namespace

int self_test(host::Device& device, bool simulated) {
    bool passed = true;
    const auto show = [&](std::string_view check, bool works) {
        std::printf("%-16s%s\n", std::string(check).c_str(), works ? "ok" : "FAILED");
        passed = passed && works;
    };
    std::optional<unsigned> cipher;
    for (const std::string_view name : device.variants()) {
        const unsigned code = host::variant_code(name);
        show(name, variant_works(device, code));
        if (!cipher && variant(code).mode == Mode::Aead) cipher = code;
    }
    if (cipher) show("long message", long_message_works(device, *cipher));
    std::printf("self-test %s %s\n", passed ? "passed" : "FAILED",
                simulated ? "in simulation" : "through XRT");
    return passed ? 0 : 1;
}

}  // namespace ascon::app
