// Jobs, their inputs and outputs, and their results.
#pragma once

#include <atomic>
#include <string_view>
#include <type_traits>
#include <vector>

#include "ascon/host/bytes.hpp"

namespace ascon::host {

constexpr size_t nonce_bytes = 16;
constexpr size_t full_tag_bytes = 16;
constexpr size_t digest_bytes = 32;

enum class Kind : uint8_t { Encrypt, Decrypt, Hash, Mac };

// The code of a name such as "Ascon-AEAD128", in any letter case, with or without "Ascon-". Both throw
// JobError.
uint8_t variant_code(std::string_view name);
std::string_view variant_name(unsigned code);

// Input of any length.
class Source {
public:
    virtual ~Source() = default;
    // Returns how many bytes it stored. It may store fewer than asked for; 0 means the end.
    virtual size_t read(MutableBytes into) = 0;

private:
    friend class Reader;
    bool has_given_ = false;  // To any job.
};

// Output of any length. Plaintext arrives before its tag is checked: keep it private until the job has ended.
class Sink {
public:
    virtual ~Sink() = default;
    virtual void write(Bytes piece) = 0;
    // The job has failed, so destroy all that was written.
    virtual void discard() noexcept = 0;
};

// A message or associated data: a copy of some bytes, bytes that are borrowed, or a stream.
class Input {
public:
    Input() = default;
    Input(Source& stream) : source_(&stream), spent_(std::make_shared<std::atomic<bool>>(false)) {}

    template <typename Range, typename = std::enable_if_t<std::is_convertible_v<Range, Bytes>>>
    Input(Range&& range) : bytes_(Bytes(std::forward<Range>(range)).copy()) {}

private:
    friend class Job;
    friend class SealedFile;
    friend class Submission;
    friend Input borrow(Bytes bytes);

    Bytes bytes_;
    Source* source_ = nullptr;
    std::shared_ptr<std::atomic<bool>> spent_;  // A job has been submitted with this stream.
};

// Spares a job its copy. The bytes must last, unchanged, until the result is there.
Input borrow(Bytes bytes);

struct JobView;

// A job copies all the bytes that it is given, and wipes the copies when it ends. Streams, and memory for the
// output, must last until the result is there.
class Job {
public:
    static Job encrypt(Bytes key, Bytes nonce, Input associated_data, Input plaintext);
    static Job decrypt(Bytes key, Bytes nonce, Input associated_data, Input ciphertext_and_tag);
    static Job hash(Input message);
    static Job mac(Bytes key, Input message);

    // The defaults are Ascon-AEAD128, Ascon-Hash256 and Ascon-Mac. An unknown name throws JobError.
    Job& variant(std::string_view name);
    // Of the tag (16 by default) or the digest (32).
    Job& length(uint64_t bytes);
    Job& nonce_mask(Bytes second_key);
    Job& customization(Bytes text);

    // Sends the output here instead of into the Result. The memory may be the message's own.
    Job& into(void* memory, size_t size);
    Job& into(Sink& sink);

    // A streamed message counts as empty.
    uint64_t output_size() const;

private:
    friend class Device;
    friend class Submission;
    Job(Kind kind, std::string_view variant, Input message);

    // Valid while this job lasts and stays in its place.
    JobView view() const;

    Kind kind_;
    uint8_t variant_;
    uint64_t length_ = full_tag_bytes;
    detail::Secret key_;
    detail::Secret nonce_;
    detail::Secret nonce_mask_;
    Input associated_;
    Input message_;
    MutableBytes output_;
    Sink* sink_ = nullptr;
    bool has_memory_ = false;
};

// Whether two encryptions of one call may have the same key and nonce, which reveals their plaintext.
enum class Repeats : bool { Refused, Allowed };
// For test vectors.
constexpr Repeats allow_repeated_nonces = Repeats::Allowed;

class Result {
public:
    // False only for a decryption whose tag is wrong.
    bool authentic() const { return authentic_; }

    // The output, which is empty if the job named another place for it. Throws InvalidTag.
    const std::vector<uint8_t>& bytes() const&;
    std::vector<uint8_t> bytes() &&;

private:
    friend class Submission;

    std::vector<uint8_t> bytes_;
    bool authentic_ = false;
};

}  // namespace ascon::host
