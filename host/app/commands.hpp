// The commands of ascon-host. Each returns its exit code.
#pragma once

#include <ascon/host.hpp>
#include <optional>
#include <string>
#include <vector>

namespace ascon::app {

using Data = std::vector<uint8_t>;

struct KeygenSettings {
    std::string output;
    std::string variant = "Ascon-AEAD128";
};

struct CryptSettings {
    std::string input;
    std::string output;
    std::optional<std::string> variant;
    std::string key_file;
    std::optional<std::string> nonce_mask_file;
    std::optional<Data> nonce;
    Data associated_data;
    std::optional<std::string> associated_file;
    uint64_t tag_length = host::full_tag_bytes;
};

struct HashSettings {
    std::vector<std::string> files{"-"};
    std::string variant = "Ascon-Hash256";
    std::optional<uint64_t> length;
    std::string customization;
    bool check = false;
    bool quiet = false;
};

struct BenchSettings {
    double seconds = 0.5;
    bool json = false;
};

int keygen(const KeygenSettings& settings);
int encrypt(host::Device& device, const CryptSettings& settings);
int decrypt(host::Device& device, const CryptSettings& settings);
int hash(host::Device& device, const HashSettings& settings);
int self_test(host::Device& device, bool simulated);
int bench(host::Device& device, bool simulated, const BenchSettings& settings);

}  // namespace ascon::app
