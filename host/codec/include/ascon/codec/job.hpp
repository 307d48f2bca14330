// One operation for the core, and the rules that it must obey.
#pragma once

#include <string_view>

#include "ascon/codec/bytes.hpp"
#include "ascon/front/frames/wire.hpp"

namespace ascon::codec {

constexpr size_t nonce_bytes = 16;
constexpr size_t full_tag_bytes = 16;
constexpr size_t digest_bytes = 32;
constexpr size_t max_customization_bytes = 256;

// Input of unknown length.
class Source {
public:
    virtual ~Source() = default;
    // Returns how many bytes it stored. It may store fewer than asked for; 0 means the end.
    virtual size_t read(MutableBytes into) = 0;
};

// Output, piece by piece. Plaintext arrives before its tag is checked, so keep it private until then.
class Sink {
public:
    virtual ~Sink() = default;
    virtual void write(Bytes piece) = 0;
};

// Bytes in memory or, if `source` is set, a stream.
struct Input {
    Bytes bytes;
    Source* source = nullptr;
};

enum class Kind : uint8_t { Encrypt, Decrypt, Hash, Mac };

// A job owns nothing: what it points to must last as long as its Batch.
struct Job {
    Kind kind = Kind::Encrypt;
    uint8_t variant = 0;  // See variant_code.
    Bytes key;
    Bytes nonce;
    Bytes nonce_mask;  // AEAD128's second key. Null data means none.
    Input associated;  // Associated data, or CXOF128's customization string, which cannot be a stream.
    Input message;     // To decrypt: the ciphertext followed by its tag.
    uint64_t length = full_tag_bytes;  // Of the tag or the digest.

    // The result goes to `sink` if that is set, or else to `output`, which holds output_size() bytes and may
    // be the message's own memory. A streamed message to encrypt or decrypt needs a sink.
    MutableBytes output;
    Sink* sink = nullptr;
};

// The wire code of a name such as "Ascon-AEAD128", in any letter case, with or without "Ascon-".
// Throws JobError.
uint8_t variant_code(std::string_view name);
std::string_view variant_name(unsigned code);

// Throws a JobError that names the cause unless that core can run the job. The output is not looked at.
void validate(const Job& job, const wire::Identity& core);

// Ciphertext and tag, plaintext, digest or tag. A streamed message counts as empty.
uint64_t output_size(const Job& job);

}  // namespace ascon::codec
