// Checks every variant of the core against a known answer, and a cipher on a long message.
#include <array>
#include <cstdio>

#include "ascon/variants.hpp"
#include "commands.hpp"
#include "text.hpp"

namespace ascon::app {
namespace {

using host::Job;

// From the designers' KAT files (ascon/ascon-c, CC0), for a message of 17 bytes (16 for PrfShort) and
// 3 bytes of associated data or customization.
constexpr std::array<std::string_view, variant_count> answers{
    "66d0d52bf401c6dc1c0ad4dacd1d94c4f34845e7276e49bf721c3fc7a2f85f0945",  // Ascon-AEAD128
    "f149e99dd0f429599bb89b8079bf3f4dca3f298efefcf9b1ea16fe84f9b8b6e2",    // Ascon-Hash256
    "233af64f97ca9bd97bae06270571e57215c5cb5ba4038536c5c128da1d3a379a",    // Ascon-XOF128
    "a69d006136f13904614947b7a8164bba8322cf8fab64318cf705838e6c8443b7",    // Ascon-CXOF128
    "f19d28e0f222b3bfca11e151534c5ccc0b84a31c4522d2cfdba1312ea6648511d6",  // Ascon-128
    "db7f7c248ee277f2f4d0826a018af6164ff417a0dacc106d0259066c0b0ad34c3c",  // Ascon-128a
    "494450185cce77e07d6b20fe70457de7d4e48c491115261476441c40dbf4720598",  // Ascon-80pq
    "91407cf08bc734ca4cad88d6a848bf87045f56ee2df51563b9ba59d66b489938",    // Ascon-Hash
    "ac3c9c02679819cfc8a482ed6f57bec790dc8054c5b4f55eecac466844dd389b",    // Ascon-Hasha
    "604419f916e9ef78d037e624614fd5988185c6c2aa8ad9c4a35c4b9d9e15b360",    // Ascon-Xof
    "e559cdaf16ddd0c6e52ede142b38a713a6a0456ae886a7cc10bad63c554f2557",    // Ascon-Xofa
    "14b54fe404e4110951cb0be8ab07518f",                                    // Ascon-Mac
    "72af108017d004477db3caca1a9473ac",                                    // Ascon-Prf
    "bd03ea334bebefc4d7ddaef4b1df1485",                                    // Ascon-PrfShort
};

Data counting(size_t size, uint8_t first = 0) {
    Data bytes;
    while (bytes.size() < size) bytes.push_back(first++);
    return bytes;
}

bool cipher_works(host::Device& device, unsigned code, const Data& answer) {
    const std::string_view name = codec::variant_name(code);
    const uint8_t step = variant(code).big_endian ? 0 : 0x10;  // The files of v1.2 start every input at zero.
    const Data key = counting(variant(code).key_bytes);
    const Data nonce = counting(codec::nonce_bytes, step);
    const Data message = counting(17, 2 * step);
    const Data associated = counting(3, 3 * step);
    Data forged = answer;
    forged.back() ^= 1;
    const auto results = device.run({Job::encrypt(key, nonce, associated, message).variant(name),
                                     Job::decrypt(key, nonce, associated, answer).variant(name),
                                     Job::decrypt(key, nonce, associated, forged).variant(name)});
    return results[0].bytes() == answer && results[1].authentic() && results[1].bytes() == message &&
           !results[2].authentic();
}

bool variant_works(host::Device& device, unsigned code) {
    const Variant tested = variant(code);
    const Data answer = parse_hex(answers[code]);
    if (tested.mode == Mode::Aead) return cipher_works(device, code, answer);
    const Data key = counting(tested.key_bytes);
    const Data message = counting(tested.mode == Mode::ShortPrf ? 16 : 17);
    const Data customization = counting(tested.mode == Mode::CustomXof ? 3 : 0, 0x10);
    Job job = key.empty() ? Job::hash(message).customization(customization) : Job::mac(key, message);
    return device.run(job.variant(codec::variant_name(code))) == answer;
}

// Short answers pass even where bursts or cache maintenance fail, so this fills both buffers.
bool long_message_works(host::Device& device, unsigned code) {
    const std::string_view name = codec::variant_name(code);
    const Data key = counting(variant(code).key_bytes);
    const Data nonce = counting(codec::nonce_bytes);
    Data message(2 * host::Options().buffer_size + 5);
    codec::fill_random({message.data(), message.size()});
    const Data ciphertext = device.run(Job::encrypt(key, nonce, {}, message).variant(name));
    const auto results = device.run(std::vector{Job::decrypt(key, nonce, {}, ciphertext).variant(name)});
    return results[0].authentic() && results[0].bytes() == message;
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
        const unsigned code = codec::variant_code(name);
        show(name, variant_works(device, code));
        if (!cipher && variant(code).mode == Mode::Aead) cipher = code;
    }
    if (cipher) show("long message", long_message_works(device, *cipher));
    std::printf("self-test %s %s\n", passed ? "passed" : "FAILED",
                simulated ? "in simulation" : "through XRT");
    return passed ? 0 : 1;
}

}  // namespace ascon::app
