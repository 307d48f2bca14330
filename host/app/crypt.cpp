// An encrypted file is the nonce, unless the user gave one, then the ciphertext and the tag.
#include "ascon/variants.hpp"
#include "commands.hpp"
#include "input_file.hpp"
#include "key_file.hpp"
#include "output_file.hpp"

namespace ascon::app {
namespace {

// What a job needs besides its message.
class Parameters {
public:
    explicit Parameters(const CryptSettings& settings) : settings_(settings) {
        const Variant chosen = variant(codec::variant_code(settings.variant));
        if (chosen.mode != Mode::Aead) throw host::JobError(settings.variant + " does not encrypt");
        if (settings.associated_file == "-" && settings.input == "-") {
            throw std::invalid_argument("standard input cannot be both the message and the associated data");
        }
        protect(settings.key_file);
        if (settings.nonce_mask_file) protect(*settings.nonce_mask_file);
        key_ = read_key(settings.key_file, chosen.key_bytes);
        if (settings.nonce_mask_file) mask_ = read_key(*settings.nonce_mask_file, codec::nonce_bytes);
        if (settings.associated_file) associated_.emplace(*settings.associated_file);
    }

    ~Parameters() {
        codec::wipe({key_.data(), key_.size()});
        codec::wipe({mask_.data(), mask_.size()});
    }

    host::Job job(decltype(host::Job::encrypt)& make, const Data& nonce, InputFile& message) {
        const host::Input associated = associated_ ? host::Input(*associated_) : settings_.associated_data;
        host::Job job = make(key_, nonce, associated, message);
        job.variant(settings_.variant).length(settings_.tag_length);
        return mask_.empty() ? job : job.nonce_mask(mask_);
    }

private:
    // Output that replaced the key could never be decrypted.
    void protect(const std::string& key_file) const {
        std::error_code missing;
        if (settings_.output != "-" && std::filesystem::equivalent(key_file, settings_.output, missing)) {
            throw std::invalid_argument(settings_.output + " is the key file; choose another output");
        }
    }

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

}  // namespace

int encrypt(host::Device& device, const CryptSettings& settings) {
    Parameters parameters(settings);
    InputFile input(settings.input);
    OutputFile output(settings.output, input.descriptor(), false);
    Data nonce = settings.nonce.value_or(Data(codec::nonce_bytes));
    if (!settings.nonce) codec::fill_random({nonce.data(), nonce.size()});
    PrefixedSink sink(settings.nonce ? Data() : nonce, output);
    device.run(parameters.job(host::Job::encrypt, nonce, input).into(sink));
    output.publish();
    return 0;
}

int decrypt(host::Device& device, const CryptSettings& settings) {
    Parameters parameters(settings);
    InputFile input(settings.input);
    OutputFile output(settings.output, input.descriptor(), true);
    Data nonce = settings.nonce.value_or(Data(codec::nonce_bytes));
    if (!settings.nonce && input.read_up_to({nonce.data(), nonce.size()}) < nonce.size()) {
        throw std::invalid_argument(input.descriptor().name() + " is too short to hold a nonce and a tag");
    }
    device.run(parameters.job(host::Job::decrypt, nonce, input).into(output));
    output.publish();
    return 0;
}

}  // namespace ascon::app
