// An encrypted file is the nonce, unless the user gave one, then the ciphertext and the tag.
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

// What a job needs besides its message.
class Parameters {
public:
    Parameters(const CryptSettings& settings, bool encrypts) : settings_(settings) {
        const Variant chosen = variant(host::variant_code(settings.variant));
        if (chosen.mode != Mode::Aead) throw host::JobError(settings.variant + " does not encrypt");
        key_ = read_key(settings.key_file, {chosen.key_bytes}, encrypts);
        if (settings.nonce_mask_file)
            mask_ = read_key(*settings.nonce_mask_file, {host::nonce_bytes}, encrypts);
        if (settings.associated_file) associated_.emplace(*settings.associated_file);
    }

    ~Parameters() {
        host::wipe({key_.data(), key_.size()});
        host::wipe({mask_.data(), mask_.size()});
    }

    host::Job job(decltype(host::Job::encrypt)& make, const Data& nonce, InputFile& message) {
        const host::Input associated = associated_ ? host::Input(*associated_) : settings_.associated_data;
        host::Job job = make(key_, nonce, associated, message);
        job.variant(settings_.variant).length(settings_.tag_length);
        return mask_.empty() ? job : job.nonce_mask(mask_);
    }

    InputFile* associated_file() { return associated_ ? &*associated_ : nullptr; }

private:
    const CryptSettings& settings_;
    Data key_;
    Data mask_;
    std::optional<InputFile> associated_;
};

// Holds the nonce back until there is ciphertext, so that a refused job writes nothing to a stream.
class PrefixedSink final : public host::Sink {
public:
    PrefixedSink(Data prefix, OutputFile& file) : prefix_(std::move(prefix)), file_(file) {}

    void write(host::Bytes piece) override {
        file_.write(std::exchange(prefix_, {}));
        file_.write(piece);
    }
    void discard() noexcept override { file_.discard(); }

private:
    Data prefix_;
    OutputFile& file_;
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

}  // namespace

int encrypt(host::Device& device, const CryptSettings& settings) {
    const bool feeds_input = check_roles(settings, false);
    Parameters parameters(settings, true);
    InputFile input(settings.input);
    OutputFile output(settings.output, feeds_input ? Content::WithheldCiphertext : Content::Ciphertext);
    Data nonce = settings.nonce.value_or(Data(host::nonce_bytes));
    if (!settings.nonce) host::fill_random({nonce.data(), nonce.size()});
    PrefixedSink sink(settings.nonce ? Data() : nonce, output);
    device.run(parameters.job(host::Job::encrypt, nonce, input).into(sink));
    output.publish();
    return 0;
}

int decrypt(host::Device& device, const CryptSettings& settings) {
    check_roles(settings, true);
    Parameters parameters(settings, false);
    InputFile input(settings.input);
    OutputFile output(settings.output, Content::Plaintext);
    Data nonce = settings.nonce.value_or(Data(host::nonce_bytes));
    if (!settings.nonce && input.read_up_to({nonce.data(), nonce.size()}) < nonce.size()) {
        throw std::invalid_argument(input.descriptor().name() + " is too short to hold a nonce and a tag");
    }
    if (output.is_stream()) verify_first(device, parameters, nonce, input);
    device.run(parameters.job(host::Job::decrypt, nonce, input).into(output));
    output.publish();
    return 0;
}

}  // namespace ascon::app
