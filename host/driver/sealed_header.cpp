#include "driver/sealed_header.hpp"

#include <algorithm>
#include <string>

#include "ascon/cipher/variants.hpp"
#include "ascon/front/frames/wire.hpp"

namespace ascon::host::sealed {
namespace {

constexpr uint8_t format_version = 2;

constexpr size_t version_at = 8;
constexpr size_t variant_at = 9;
constexpr size_t tag_bytes_at = 10;
constexpr size_t flags_at = 11;
constexpr size_t chunk_bytes_at = 12;

void require_field(bool valid, const char* field, uint32_t value) {
    if (!valid)
        throw InvalidTag(std::string("the header is damaged: its ") + field + " is " + std::to_string(value));
}

}  // namespace

Header Header::parse(const Bytes& start) {
    const uint8_t* const at = start.data;
    if (!std::equal(at, at + std::min(start.size, sealed_magic.size()), sealed_magic.begin()))
        throw InvalidTag("this is not a sealed file; one of version 1 opens with `ascon-host decrypt`");
    if (start.size > version_at && at[version_at] != format_version) {
        throw InvalidTag("the file has version " + std::to_string(at[version_at]) +
                         ": it is damaged, or needs a newer ascon-hls");
    }
    if (start.size < bytes)
        throw InvalidTag("the file is cut at byte " + std::to_string(start.size) + ", inside its header");

    Header header;
    header.variant = at[variant_at];
    header.tag_bytes = at[tag_bytes_at];
    header.masked = at[flags_at] == 1;
    header.chunk_bytes = 0;
    for (size_t i = 0; i < sizeof header.chunk_bytes; ++i)
        header.chunk_bytes |= uint32_t{at[chunk_bytes_at + i]} << (8 * i);
    std::copy_n(at + settings_bytes, nonce_bytes, header.salt.begin());

    require_field(header.variant < variant_count && ascon::variant(header.variant).mode == Mode::Aead,
                  "variant", header.variant);
    // Ascon v1.2 has neither short tags nor nonce masking.
    const bool standard = !ascon::variant(header.variant).big_endian;
    const size_t least_tag = standard ? wire::min_tag_bytes : full_tag_bytes;
    require_field(header.tag_bytes >= least_tag && header.tag_bytes <= full_tag_bytes, "tag length",
                  header.tag_bytes);
    require_field(at[flags_at] == 0 || (header.masked && standard), "byte of flags", at[flags_at]);
    require_field(header.chunk_bytes >= min_chunk_bytes && header.chunk_bytes <= max_chunk_bytes,
                  "chunk size", header.chunk_bytes);
    return header;
}

std::array<uint8_t, Header::bytes> Header::pack() const {
    std::array<uint8_t, bytes> packed{};
    std::copy(sealed_magic.begin(), sealed_magic.end(), packed.begin());
    packed[version_at] = format_version;
    packed[variant_at] = variant;
    packed[tag_bytes_at] = tag_bytes;
    packed[flags_at] = masked ? 1 : 0;
    for (size_t i = 0; i < sizeof chunk_bytes; ++i)
        packed[chunk_bytes_at + i] = static_cast<uint8_t>(chunk_bytes >> (8 * i));
    std::copy(salt.begin(), salt.end(), packed.begin() + settings_bytes);
    return packed;
}

Nonce Header::nonce(uint64_t chunk, bool last) const {
    Nonce result = salt;
    for (size_t i = 0; i < sizeof chunk; ++i) result[i] ^= static_cast<uint8_t>(chunk >> (8 * i));
    result.back() ^= last ? 1 : 0;
    return result;
}

}  // namespace ascon::host::sealed
