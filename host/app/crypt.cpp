// encrypt and decrypt: a sealed file, a bare message under the user's nonce, or a file of version 1.
#include <algorithm>

#include "ascon/cipher/variants.hpp"
#include "commands.hpp"
#include "file_names.hpp"
#include "input_file.hpp"
#include "key_file.hpp"
#include "output_file.hpp"

namespace ascon::app {
namespace {

// Refuses one file in two roles that do not go together. Returns whether the output would feed the input.
bool check_roles(const CryptSettings& settings, bool decrypting) {
    std::vector<std::pair<std::string, NamedFile>> inputs;
    inputs.emplace_back("the key file", NamedFile::input(key_path(settings.key_file)));
    if (settings.nonce_mask_file)
        inputs.emplace_back("the key file for nonce masking",
                            NamedFile::input(key_path(*settings.nonce_mask_file)));
    if (settings.associated_file)
        inputs.emplace_back("the associated data", NamedFile::input(*settings.associated_file));
    const NamedFile output = NamedFile::output(settings.output);
    // Without these, the output could never be decrypted.
    for (const auto& [role, file] : inputs) {
        if (output.feeds(file))
            throw std::invalid_argument(output.name() + " is " + role + "; choose another output");
    }

    const NamedFile input = inputs.emplace_back("the input", NamedFile::input(settings.input)).second;
    for (auto one = inputs.begin(); one != inputs.end(); ++one) {
        for (auto other = inputs.begin(); other != one; ++other) {
            if (!one->second.shares_stream_with(other->second)) continue;
            throw std::invalid_argument(one->second.name() + " cannot be both " + one->first + " and " +
                                        other->first);
        }
    }

    if (!output.feeds(input)) return false;
    // A file is replaced, or gets its ciphertext appended. One that is empty has met the shell's `>`.
    if (output.is_regular() && !(output.is_descriptor() && (decrypting || output.is_empty()))) return true;
    throw std::invalid_argument(output.name() + " is also the input; choose another output");
}

// Without a name, the variant of a file to decrypt is not known yet.
std::vector<size_t> key_sizes(const CryptSettings& settings, bool encrypts) {
    if (settings.variant || settings.nonce || encrypts) {
        const std::string name = settings.variant.value_or("Ascon-AEAD128");
        const Variant chosen = variant(host::variant_code(name));
        if (chosen.mode != Mode::Aead) throw host::JobError(name + " does not encrypt");
        return {chosen.key_bytes};
    }
    std::vector<size_t> sizes;
    for (unsigned code = 0; code < variant_count; ++code) {
        if (variant(code).mode == Mode::Aead) sizes.push_back(variant(code).key_bytes);
    }
    return sizes;
}

// What a job needs besides its message.
class Parameters {
public:
    Parameters(const CryptSettings& settings, bool encrypts) : settings_(settings) {
        key_ = read_key(settings.key_file, key_sizes(settings, encrypts), encrypts);
        if (settings.nonce_mask_file)
            mask_ = read_key(*settings.nonce_mask_file, {host::nonce_bytes}, encrypts);
        if (settings.associated_file) associated_.emplace(*settings.associated_file);
    }

    ~Parameters() {
        host::wipe({key_.data(), key_.size()});
        host::wipe({mask_.data(), mask_.size()});
    }

    host::Job job(decltype(host::Job::encrypt)& make, const Data& nonce, InputFile& message) {
        host::Job job = make(key_, nonce, associated(), message);
        if (settings_.variant) job.variant(*settings_.variant);
        job.length(settings_.tag_length);
        return mask_.empty() ? job : job.nonce_mask(mask_);
    }

    void run_sealed(decltype(host::encrypt_file)& run, host::Device& device, InputFile& input,
                    OutputFile& output) {
        host::Cipher cipher = settings_.variant ? host::Cipher(*settings_.variant) : host::Cipher();
        cipher.tag_length(settings_.tag_length);
        run(device, key_, associated(), input, output, mask_.empty() ? cipher : cipher.nonce_mask(mask_));
    }

    InputFile* associated_file() { return associated_ ? &*associated_ : nullptr; }

private:
    host::Input associated() { return associated_ ? host::Input(*associated_) : settings_.associated_data; }

    const CryptSettings& settings_;
    Data key_;
    Data mask_;
    std::optional<InputFile> associated_;
};

struct Nowhere final : host::Sink {
    void write(host::Bytes /*piece*/) override {}
    void discard() noexcept override {}
};

// A stream cannot take plaintext back, and plaintext must not wait on the disk. So the ciphertext waits
// there.
void verify_first(host::Device& device, Parameters& parameters, const Data& nonce, InputFile& input) {
    InputFile* const associated = parameters.associated_file();
    input.record();
    if (associated != nullptr) associated->record();
    Nowhere nowhere;
    device.run(parameters.job(host::Job::decrypt, nonce, input).into(nowhere));
    input.replay();
    if (associated != nullptr) associated->replay();
}

bool is_sealed(InputFile& input) {
    const auto [start, size] = input.peek(host::sealed_magic.size());
    return std::equal(start, start + size, host::sealed_magic.begin());
}

// A file of version 1 starts with it.
Data stored_nonce(InputFile& input) {
    Data nonce(host::nonce_bytes);
    if (input.read_up_to({nonce.data(), nonce.size()}) < nonce.size())
        throw std::invalid_argument(input.descriptor().name() + " is too short to hold a nonce and a tag");
    return nonce;
}

}  // namespace

int encrypt(host::Device& device, const CryptSettings& settings) {
    const bool feeds_input = check_roles(settings, false);
    Parameters parameters(settings, true);
    InputFile input(settings.input);
    OutputFile output(settings.output, feeds_input ? Content::WithheldCiphertext : Content::Ciphertext);
    if (settings.nonce) {
        device.run(parameters.job(host::Job::encrypt, *settings.nonce, input).into(output));
    } else {
        parameters.run_sealed(host::encrypt_file, device, input, output);
    }
    output.publish();
    return 0;
}

int decrypt(host::Device& device, const CryptSettings& settings) {
    check_roles(settings, true);
    Parameters parameters(settings, false);
    InputFile input(settings.input);
    OutputFile output(settings.output, Content::Plaintext);
    if (!settings.nonce && is_sealed(input)) {
        parameters.run_sealed(host::decrypt_file, device, input, output);
    } else {
        const Data nonce = settings.nonce ? *settings.nonce : stored_nonce(input);
        if (output.is_stream()) verify_first(device, parameters, nonce, input);
        device.run(parameters.job(host::Job::decrypt, nonce, input).into(output));
    }
    output.publish();
    return 0;
}

}  // namespace ascon::app
