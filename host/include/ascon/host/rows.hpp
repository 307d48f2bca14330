// Arrays of equally long packets, for Device::encrypt_many and its relatives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "ascon/host/job.hpp"

namespace ascon::host {

class Buffer;
class Driver;

// A view of `count` rows of `size` bytes. They lie end to end, unless a `stride` from row to row is given.
// With a stride of 0, all rows are the same.
class Rows {
public:
    Rows() = default;
    Rows(const void* data, size_t count, size_t size) : Rows(data, count, size, size) {}
    Rows(const void* data, size_t count, size_t size, size_t stride)
        : data_(static_cast<const uint8_t*>(data)), count_(count), size_(size), stride_(stride) {}

    const uint8_t* operator[](size_t row) const { return data_ + row * stride_; }
    size_t count() const { return count_; }
    size_t size() const { return size_; }
    size_t stride() const { return stride_; }

private:
    friend class ArrayCall;
    friend class Device;
    friend class MutableRows;

    const uint8_t* data_ = nullptr;
    size_t count_ = 0;
    size_t size_ = 0;
    size_t stride_ = 0;
    // Only for rows from Device::allocate.
    std::shared_ptr<Buffer> buffer_;
    std::weak_ptr<Driver> owner_;
    size_t headroom_ = 0;
};

// Those from Device::allocate own their memory, and their copies share it.
class MutableRows : public Rows {
public:
    MutableRows() = default;
    MutableRows(void* data, size_t count, size_t size) : Rows(data, count, size) {}
    MutableRows(void* data, size_t count, size_t size, size_t stride) : Rows(data, count, size, stride) {}

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): it gives the same row, writable.
    uint8_t* operator[](size_t row) const { return const_cast<uint8_t*>(Rows::operator[](row)); }

    // `count` of the rows, from `first` on. Throws std::out_of_range.
    MutableRows slice(size_t first, size_t count) const;
};

// The settings of encrypt_many and decrypt_many. The name of a variant will do as one.
class Cipher {
public:
    Cipher() = default;
    template <typename Name, typename = std::enable_if_t<std::is_convertible_v<Name, std::string_view>>>
    Cipher(const Name& variant) : variant_(variant_code(variant)) {}

    Cipher& tag_length(uint64_t bytes);
    Cipher& nonce_mask(const Bytes& second_key);
    // For test vectors.
    Cipher& allow_repeated_nonces();

    bool names_variant() const { return variant_.has_value(); }
    uint8_t variant() const { return variant_.value_or(variant_code("Ascon-AEAD128")); }
    uint64_t tag_length() const { return tag_length_; }
    ByteView nonce_mask() const { return nonce_mask_.view(); }
    Repeats repeats() const { return repeats_; }

private:
    std::optional<uint8_t> variant_;
    uint64_t tag_length_ = full_tag_bytes;
    detail::Secret nonce_mask_;
    Repeats repeats_ = Repeats::Refused;
};

}  // namespace ascon::host
