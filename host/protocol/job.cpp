#include "protocol/job.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include "ascon/front/frames/wire.hpp"

namespace ascon::host {
namespace {

constexpr std::string_view family = "Ascon-";
constexpr unsigned every_variant = (1U << variant_count) - 1;

bool same_letters(std::string_view a, std::string_view b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

bool has_variant(unsigned mask, unsigned code) { return (mask >> code & 1U) != 0; }

std::string list_names(unsigned mask) {
    std::string list;
    for (unsigned code = 0; code < variant_count; ++code) {
        if (has_variant(mask, code)) list.append(list.empty() ? "" : ", ").append(variant_names[code]);
    }
    return list;
}

bool serves(Mode mode, Kind kind) {
    switch (mode) {
        case Mode::Aead:
            return kind == Kind::Encrypt || kind == Kind::Decrypt;
        case Mode::Hash:
        case Mode::Xof:
        case Mode::CustomXof:
            return kind == Kind::Hash;
        default:
            return kind == Kind::Mac;
    }
}

// The messages are built out of line, since every job of a batch passes through the checks.
[[noreturn, gnu::noinline]] void refuse(const JobView& job, std::string_view reason) {
    throw JobError(std::string(variant_names[job.variant]).append(" ").append(reason));
}

[[noreturn, gnu::noinline]] void refuse_code(unsigned code) {
    throw JobError("unknown variant code " + std::to_string(code));
}

[[noreturn, gnu::noinline]] void refuse_absent(const JobView& job, const wire::Identity& core) {
    refuse(job, "is not in this build, which has " + list_names(core.algorithms));
}

[[noreturn, gnu::noinline]] void refuse_kind(const JobView& job) {
    unsigned able = 0;
    for (unsigned code = 0; code < variant_count; ++code) {
        if (serves(variant(code).mode, job.kind)) able |= 1U << code;
    }
    const char* verb = job.kind == Kind::Encrypt   ? "encrypt"
                       : job.kind == Kind::Decrypt ? "decrypt"
                       : job.kind == Kind::Hash    ? "hash"
                                                   : "compute a MAC";
    refuse(job, std::string("cannot ") + verb + "; use one of " + list_names(able));
}

[[noreturn, gnu::noinline]] void refuse_size(const JobView& job, const char* what, uint64_t size,
                                             uint64_t least, uint64_t most) {
    const std::string range = least == most ? std::to_string(least) + " bytes"
                              : least == 0  ? "at most " + std::to_string(most) + " bytes"
                              : most == UINT64_MAX
                                  ? "at least " + std::to_string(least) + " byte"
                                  : std::to_string(least) + " to " + std::to_string(most) + " bytes";
    refuse(job, std::string("needs a ") + what + " of " + range + ", not " + std::to_string(size));
}

inline void require_size(const JobView& job, const char* what, uint64_t size, uint64_t least, uint64_t most) {
    if (size < least || size > most) refuse_size(job, what, size, least, most);
}

void validate_aead(const JobView& job, const Variant& v) {
    const bool standard = !v.big_endian;
    require_size(job, "nonce", job.nonce.size, nonce_bytes, nonce_bytes);
    require_size(job, "tag length", job.length, standard ? wire::min_tag_bytes : full_tag_bytes,
                 full_tag_bytes);
    if (job.nonce_mask.data == nullptr) return;
    if (!standard) refuse(job, "has no nonce masking; only Ascon-AEAD128 has");
    require_size(job, "nonce mask", job.nonce_mask.size, nonce_bytes, nonce_bytes);
}

void validate_digest(const JobView& job, const Variant& v) {
    if (job.nonce.size != 0 || job.nonce_mask.size != 0) refuse(job, "takes no nonce");
    if (v.mode == Mode::CustomXof) {
        if (job.associated.source != nullptr)
            refuse(job, "cannot take its customization string from a stream");
        require_size(job, "customization string", job.associated.bytes.size, 0,
                     wire::max_customization_bytes);
    } else if (job.associated.source != nullptr || job.associated.bytes.size != 0) {
        refuse(job, "takes no customization string; only Ascon-CXOF128 does");
    }
    const char* what = job.kind == Kind::Hash ? "hash length" : "tag length";
    switch (v.mode) {
        case Mode::Hash:
            return require_size(job, what, job.length, digest_bytes, digest_bytes);
        case Mode::Mac:
            return require_size(job, what, job.length, 1, full_tag_bytes);
        case Mode::ShortPrf:
            require_size(job, "message", job.message.bytes.size, 0, v.rate);
            return require_size(job, what, job.length, full_tag_bytes, full_tag_bytes);
        default:
            return require_size(job, what, job.length, 1, UINT64_MAX);
    }
}

[[noreturn, gnu::noinline]] void refuse_packet(const JobView& job, const Core& core) {
    const char* what = job.associated.bytes.size == 0 ? "the message has "
                       : job.kind == Kind::Hash       ? "the customization string and the message have "
                                                      : "the associated data and the message have ";
    refuse_overlong(what + std::to_string(packet_size(job)) + " bytes", core);
}

}  // namespace

void refuse_overlong(const std::string& facts, const Core& core) {
    throw JobError(facts + ", but this core's max_packet is " + std::to_string(core.max_packet) +
                   "; split the message, or use a preset with no limit: compact, fast or line-rate");
}

uint8_t variant_code(std::string_view name) {
    for (unsigned code = 0; code < variant_count; ++code) {
        const std::string_view known = variant_names[code];
        if (same_letters(name, known) || same_letters(name, known.substr(family.size()))) {
            return static_cast<uint8_t>(code);
        }
    }
    throw JobError("unknown variant '" + std::string(name) + "'; choose from " + list_names(every_variant));
}

std::string_view variant_name(unsigned code) {
    if (code >= variant_count) refuse_code(code);
    return variant_names[code];
}

[[gnu::flatten]] void validate(const JobView& job, const Core& core, Overlong overlong) {
    if (job.variant >= variant_count) refuse_code(job.variant);
    const Variant& v = variant_table[job.variant];
    if (!serves(v.mode, job.kind)) refuse_kind(job);
    if (!has_variant(core.identity.algorithms, job.variant)) refuse_absent(job, core.identity);
    if (v.key_bytes == 0 && job.key.size != 0) refuse(job, "takes no key");
    require_size(job, "key", job.key.size, v.key_bytes, v.key_bytes);
    if (v.mode == Mode::Aead) {
        validate_aead(job, v);
    } else {
        validate_digest(job, v);
    }
    if (core.max_packet == 0 || (job.kind == Kind::Decrypt && overlong == Overlong::FailsAlone)) return;
    if (packet_size(job) > core.max_packet) refuse_packet(job, core);
    if (job.kind == Kind::Hash && job.length > core.max_packet)
        refuse_overlong("the digest has " + std::to_string(job.length) + " bytes", core);
}

}  // namespace ascon::host
