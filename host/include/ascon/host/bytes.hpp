// Bytes as the calls take them, and what secrets need.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

namespace ascon::host {

struct ByteView {
    const uint8_t* data = nullptr;
    size_t size = 0;
};

struct MutableBytes {
    uint8_t* data = nullptr;
    size_t size = 0;

    operator ByteView() const { return {data, size}; }
};

// Zeroes memory in a way that the compiler cannot leave out.
void wipe(MutableBytes bytes) noexcept;

// Fills memory from the operating system's generator, or throws std::system_error.
void fill_random(MutableBytes bytes);

namespace detail {

template <typename Range>
using Pointer = decltype(std::data(std::declval<Range&>()));

// A vector, string or array takes its bytes with it when it ends. A span or string_view does not.
template <typename Range>
constexpr bool owns_bytes =
    !std::is_trivially_destructible_v<Range> || !std::is_same_v<Pointer<Range>, Pointer<const Range>>;

// A key or a nonce, held by value. Of one that is too long only the size counts, since its job is refused.
class Secret {
public:
    Secret() = default;
    explicit Secret(ByteView bytes);
    Secret(const Secret&) = default;
    Secret& operator=(const Secret&) = default;
    ~Secret() { wipe({bytes_.data(), bytes_.size()}); }

    ByteView view() const { return {size_ != 0 ? bytes_.data() : nullptr, size_}; }

private:
    std::array<uint8_t, 32> bytes_{};
    size_t size_ = 0;
};

}  // namespace detail

// A view of a vector, array, string or span, or of a pointer and a size. A temporary container is copied.
// A bare string literal is refused, because its size would count the closing zero.
struct Bytes : ByteView {
    Bytes() = default;
    Bytes(const void* start, size_t count) : ByteView{static_cast<const uint8_t*>(start), count} {}

    template <typename Given, typename Range = std::remove_cv_t<std::remove_reference_t<Given>>,
              typename = std::enable_if_t<sizeof(*std::data(std::declval<const Range&>())) == 1 &&
                                          !std::is_same_v<std::decay_t<Range>, char*>>>
    Bytes(Given&& range) : Bytes(std::data(std::as_const(range)), std::size(range)) {
        if constexpr (!std::is_lvalue_reference_v<Given> && detail::owns_bytes<Range>) *this = copy();
    }

    // The same bytes in memory that lasts as long as the result and its copies, and is then wiped.
    Bytes copy() const;

    // For `auto [data, size] = bytes`.
    template <size_t Index>
    auto get() const {
        return std::get<Index>(std::pair(data, size));
    }

private:
    std::shared_ptr<const void> owner_;
};

}  // namespace ascon::host

template <>
struct std::tuple_size<ascon::host::Bytes> : std::integral_constant<size_t, 2> {};
template <size_t Index>
struct std::tuple_element<Index, ascon::host::Bytes>
    : std::tuple_element<Index, std::pair<const uint8_t*, size_t>> {};
