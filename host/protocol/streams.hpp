// A job's input and output, piece by piece, whether they are memory or streams.
#pragma once

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "protocol/job.hpp"

namespace ascon::host {

constexpr size_t max_piece_bytes = size_t{64} * 1024;

// Room for a piece and a tag, which is made when it is first needed, and wiped as far as it was used.
class Staging {
public:
    Staging() = default;
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    ~Staging() { wipe({memory_.get(), used_}); }

    uint8_t* take(size_t size) {
        if (!memory_) memory_.reset(new uint8_t[max_piece_bytes + full_tag_bytes]);
        used_ = std::max(used_, size);
        return memory_.get();
    }

private:
    std::unique_ptr<uint8_t[]> memory_;
    size_t used_ = 0;
};

// Hands out an input, and keeps back its last bytes if they are a tag.
class Reader {
public:
    void open(const InputView& input, size_t trailer_bytes) {
        source_ = input.source;
        rest_ = input.bytes;
        trailer_bytes_ = trailer_bytes;
        has_read_ = false;
    }

    // The next `size` bytes, or fewer at the end. They are valid until the next call.
    ByteView take(size_t size) {
        if (source_ != nullptr) refill(size + trailer_bytes_);
        const ByteView piece{rest_.data, std::min(size, rest_.size - std::min(rest_.size, trailer_bytes_))};
        rest_ = {rest_.data + piece.size, rest_.size - piece.size};
        return piece;
    }

    // What has been kept back, once `take` has come up short. It is short too if the whole input was.
    ByteView trailer() const { return rest_; }

    // One read. `has_read` says whether this use of the source has had bytes from it.
    static size_t pull(Source& source, MutableBytes into, bool& has_read) {
        const size_t count = source.read(into);
        if (count > into.size) throw std::length_error("a source returned more than was asked for");
        if (count == 0 && !has_read && source.has_given_)
            throw JobError("the stream is spent: an earlier job has read it to its end");
        if (count != 0) has_read = source.has_given_ = true;
        return count;
    }

private:
    [[gnu::noinline]] void refill(size_t size) {
        uint8_t* const memory = staging_.take(size);
        size_t held = rest_.size;
        if (held != 0) std::memmove(memory, rest_.data, held);
        while (source_ != nullptr && held < size) {
            const size_t count = pull(*source_, {memory + held, size - held}, has_read_);
            if (count == 0) source_ = nullptr;
            held += count;
        }
        rest_ = {memory, held};
    }

    Source* source_ = nullptr;  // Null once it has ended.
    bool has_read_ = false;
    ByteView rest_;
    size_t trailer_bytes_ = 0;
    Staging staging_;
};

// Has `copy(to)` write `size` bytes of a job's result, which start at `offset`.
template <typename Copy>
void deliver(const JobView& job, uint64_t offset, size_t size, Staging& staging, const Copy& copy) {
    if (size == 0) return;
    if (job.sink == nullptr) return copy(job.output.data + offset);
    uint8_t* const piece = staging.take(size);
    copy(piece);
    job.sink->write({piece, size});
}

}  // namespace ascon::host
