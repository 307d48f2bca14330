#include "ascon/host/job.hpp"
#include "protocol/job.hpp"

namespace ascon::host {

Input borrow(Bytes bytes) {
    Input input;
    input.bytes_ = std::move(bytes);
    return input;
}

Job::Job(Kind kind, std::string_view variant, Input message)
    : kind_(kind), variant_(variant_code(variant)), message_(std::move(message)) {}

JobView Job::view() const {
    return {kind_,
            variant_,
            key_.view(),
            nonce_.view(),
            nonce_mask_.view(),
            {associated_.bytes_, associated_.source_},
            {message_.bytes_, message_.source_},
            length_,
            output_,
            sink_};
}

uint64_t Job::output_size() const { return host::output_size(view()); }

// Callers take the address of these functions, so their parameter types are fixed.
// NOLINTBEGIN(performance-unnecessary-value-param)
Job Job::encrypt(Bytes key, Bytes nonce, Input associated_data, Input plaintext) {
    Job job(Kind::Encrypt, "Ascon-AEAD128", std::move(plaintext));
    job.key_ = detail::Secret(key);
    job.nonce_ = detail::Secret(nonce);
    job.associated_ = std::move(associated_data);
    return job;
}

Job Job::decrypt(Bytes key, Bytes nonce, Input associated_data, Input ciphertext_and_tag) {
    Job job = encrypt(key, nonce, std::move(associated_data), std::move(ciphertext_and_tag));
    job.kind_ = Kind::Decrypt;
    return job;
}

Job Job::hash(Input message) {
    return Job(Kind::Hash, "Ascon-Hash256", std::move(message)).length(digest_bytes);
}

Job Job::mac(Bytes key, Input message) {
    Job job(Kind::Mac, "Ascon-Mac", std::move(message));
    job.key_ = detail::Secret(key);
    return job;
}

Job& Job::variant(std::string_view name) {
    variant_ = variant_code(name);
    return *this;
}

Job& Job::length(uint64_t bytes) {
    length_ = bytes;
    return *this;
}

Job& Job::nonce_mask(Bytes second_key) {
    // An empty vector would pass for no mask at all.
    if (second_key.size == 0) throw JobError("the nonce mask is empty");
    nonce_mask_ = detail::Secret(second_key);
    return *this;
}

Job& Job::customization(Bytes text) {
    if (kind_ != Kind::Hash) throw JobError("only a hash job takes a customization string");
    associated_ = text;
    return *this;
}
// NOLINTEND(performance-unnecessary-value-param)

Job& Job::into(void* memory, size_t size) {
    output_ = {static_cast<uint8_t*>(memory), size};
    sink_ = nullptr;
    has_memory_ = true;
    return *this;
}

Job& Job::into(Sink& sink) {
    output_ = {};
    sink_ = &sink;
    has_memory_ = false;
    return *this;
}

const std::vector<uint8_t>& Result::bytes() const& {
    if (!authentic_) throw InvalidTag();
    return bytes_;
}

std::vector<uint8_t> Result::bytes() && {
    if (!authentic_) throw InvalidTag();
    return std::move(bytes_);
}

}  // namespace ascon::host
