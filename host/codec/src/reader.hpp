// Hands out an Input piece by piece, and keeps back its last bytes if they are a tag.
#pragma once

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "ascon/codec/job.hpp"

namespace ascon::codec {

class Reader {
public:
    Reader() = default;
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader() { wipe({staging_.data(), staging_.size()}); }

    void open(const Input& input, size_t trailer_bytes) {
        source_ = input.source;
        rest_ = source_ != nullptr ? Bytes{} : input.bytes;
        trailer_bytes_ = trailer_bytes;
    }

    // The next `size` bytes, or fewer at the end. They are valid until the next call.
    Bytes take(size_t size) {
        if (source_ != nullptr) refill(size + trailer_bytes_);
        const Bytes piece{rest_.data, std::min(size, rest_.size - std::min(rest_.size, trailer_bytes_))};
        rest_ = {rest_.data + piece.size, rest_.size - piece.size};
        return piece;
    }

    // What has been kept back, once `take` has come up short. It is short too if the whole input was.
    Bytes trailer() const { return rest_; }

private:
    static constexpr size_t staging_bytes = wire::max_frame_beats * wire::beat_bytes + full_tag_bytes;

    [[gnu::noinline]] void refill(size_t size) {
        staging_.resize(staging_bytes);
        size_t held = rest_.size;
        if (held != 0) std::memmove(staging_.data(), rest_.data, held);
        while (source_ != nullptr && held < size) {
            const size_t count = source_->read({staging_.data() + held, size - held});
            if (count > size - held) throw std::length_error("a source returned more than was asked for");
            if (count == 0) source_ = nullptr;
            held += count;
        }
        rest_ = {staging_.data(), held};
    }

    Source* source_ = nullptr;  // Null once it has ended.
    Bytes rest_;
    size_t trailer_bytes_ = 0;
    std::vector<uint8_t> staging_;
};

}  // namespace ascon::codec
