#include "ascon/host/job.hpp"

#include "ascon/host/errors.hpp"

namespace ascon::host {

Job::Job(codec::Kind kind, std::string_view variant, Input message) {
    job_.kind = kind;
    job_.variant = codec::variant_code(variant);
    job_.message = message;
}

Job Job::encrypt(Bytes key, Bytes nonce, Input associated_data, Input plaintext) {
    Job job(codec::Kind::Encrypt, "Ascon-AEAD128", plaintext);
    job.job_.key = key;
    job.job_.nonce = nonce;
    job.job_.associated = associated_data;
    return job;
}

Job Job::decrypt(Bytes key, Bytes nonce, Input associated_data, Input ciphertext_and_tag) {
    Job job = encrypt(key, nonce, associated_data, ciphertext_and_tag);
    job.job_.kind = codec::Kind::Decrypt;
    return job;
}

Job Job::hash(Input message) {
    return Job(codec::Kind::Hash, "Ascon-Hash256", message).length(codec::digest_bytes);
}

Job Job::mac(Bytes key, Input message) {
    Job job(codec::Kind::Mac, "Ascon-Mac", message);
    job.job_.key = key;
    return job;
}

Job& Job::variant(std::string_view name) {
    job_.variant = codec::variant_code(name);
    return *this;
}

Job& Job::length(uint64_t bytes) {
    job_.length = bytes;
    return *this;
}

Job& Job::nonce_mask(Bytes second_key) {
    // The codec would take an empty vector for no mask at all.
    if (second_key.size == 0) throw JobError("the nonce mask is empty");
    job_.nonce_mask = second_key;
    return *this;
}

Job& Job::customization(Bytes text) {
    if (job_.kind != codec::Kind::Hash) throw JobError("only a hash job takes a customization string");
    job_.associated = Input(text);
    return *this;
}

Job& Job::into(void* memory, size_t size) {
    job_.output = {static_cast<uint8_t*>(memory), size};
    job_.sink = sink_ = nullptr;
    has_memory_ = true;
    return *this;
}

Job& Job::into(Sink& sink) {
    job_.output = {};
    job_.sink = sink_ = &sink;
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
