// One operation as a protocol sees it, and the rules that it must obey.
#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "ascon/cipher/variants.hpp"
#include "ascon/host/errors.hpp"
#include "ascon/host/job.hpp"
#include "ascon/spec/identity.hpp"

namespace ascon::host {

// ascon::variant() as an array, for looking up at run time.
inline constexpr std::array<Variant, variant_count> variant_table = [] {
    std::array<Variant, variant_count> table{};
    for (unsigned code = 0; code < variant_count; ++code) table[code] = variant(code);
    return table;
}();

constexpr unsigned nist_variants = 0xf;  // One bit for each of SP 800-232.

// What a core reports of itself.
struct Core {
    wire::Identity identity;
    unsigned version = 0;  // Of its front end's format.
    // Only for a packet core.
    unsigned max_packet = 0;
    unsigned key_slots = 0;
};

// Bytes in memory or, if `source` is set, a stream.
struct InputView {
    ByteView bytes;
    Source* source = nullptr;
};

// It owns nothing: what it points to must last until its result is there.
struct JobView {
    Kind kind = Kind::Encrypt;
    uint8_t variant = 0;
    ByteView key;
    ByteView nonce;
    ByteView nonce_mask;   // AEAD128's second key. Null data means none.
    InputView associated;  // Associated data, or CXOF128's customization string, which cannot be a stream.
    InputView message;     // To decrypt: the ciphertext followed by its tag.
    uint64_t length = full_tag_bytes;  // Of the tag or the digest.

    // The result goes to `sink` if that is set, or else to `output`, which holds output_size() bytes and may
    // be the message's own memory. A streamed message to encrypt or decrypt needs a sink.
    MutableBytes output;
    Sink* sink = nullptr;
};

// Ciphertext and tag, plaintext, digest or tag. A streamed message counts as empty.
inline uint64_t output_size(const JobView& job) {
    const uint64_t message = job.message.bytes.size;
    if (job.kind == Kind::Encrypt) return message + job.length;
    return job.kind == Kind::Decrypt ? message - std::min(message, job.length) : job.length;
}

// What counts against a packet core's limit.
inline uint64_t packet_size(const JobView& job) {
    return job.associated.bytes.size +
           (job.kind == Kind::Decrypt ? output_size(job) : job.message.bytes.size);
}

// What becomes of a ciphertext that is too long for the core. Among others that were received, it must not
// keep those from being read.
enum class Overlong : bool { Refused, FailsAlone };

// Throws a JobError that names the cause unless that core can run the job. The output is not looked at, and a
// stream counts as empty.
void validate(const JobView& job, const Core& core, Overlong overlong = Overlong::Refused);

// Throws the JobError for what is longer than the core's max_packet.
[[noreturn]] void refuse_overlong(const std::string& facts, const Core& core);

}  // namespace ascon::host
