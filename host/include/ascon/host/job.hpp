// Jobs, the memory and streams that they refer to, and their results.
#pragma once

#include <iterator>
#include <string_view>
#include <type_traits>
#include <vector>

#include "ascon/codec/job.hpp"

namespace ascon::host {

// A view of someone else's bytes: a vector, array, string or span, or a pointer and a size.
// A bare string literal is refused, because its size would count the closing zero.
struct Bytes : codec::Bytes {
    Bytes() = default;
    Bytes(const void* start, size_t count) : codec::Bytes{static_cast<const uint8_t*>(start), count} {}

    template <typename Range,
              typename = std::enable_if_t<sizeof(*std::data(std::declval<const Range&>())) == 1 &&
                                          !std::is_same_v<std::decay_t<Range>, char*>>>
    Bytes(const Range& range) : Bytes(std::data(range), std::size(range)) {}
};

// Input of any length. `size_t read(MutableBytes)` stores some bytes and returns their count, 0 at the end.
using Source = codec::Source;
using MutableBytes = codec::MutableBytes;

// Output of any length. Plaintext arrives before its tag is checked: keep it private until the job has ended.
class Sink : private codec::Sink {
public:
    virtual void write(Bytes piece) = 0;
    // The job has failed, so destroy all that was written.
    virtual void discard() noexcept = 0;

private:
    friend class Job;
    void write(codec::Bytes piece) final { write(Bytes(piece.data, piece.size)); }
};

// Bytes in memory, or a stream.
struct Input : codec::Input {
    Input() = default;
    Input(Source& stream) : codec::Input{{}, &stream} {}

    template <typename Range, typename = std::enable_if_t<std::is_convertible_v<const Range&, Bytes>>>
    Input(const Range& range) : codec::Input{Bytes(range), nullptr} {}
};

// A job owns nothing: what it refers to must last until its result is there.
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
    uint64_t output_size() const { return codec::output_size(job_); }

private:
    friend class Device;
    friend class Submission;
    Job(codec::Kind kind, std::string_view variant, Input message);

    codec::Job job_;
    Sink* sink_ = nullptr;
    bool has_memory_ = false;
};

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
