// Cuts one job into the frames of docs/wire-format.md.
#pragma once

#include <array>

#include "ascon/variants.hpp"
#include "beats.hpp"
#include "reader.hpp"

namespace ascon::codec {

struct Frame {
    wire::Header header;
    const uint8_t* data;  // Null for a payload of zeros.
    Run run;              // Of the payload, and of its answer.
    uint64_t offset;      // Where the answer goes in the job's result.
};

// The most beats that a job with no stream takes on an unmasked core, its final Status included.
uint64_t most_beats(const Job& job);

class Frames {
public:
    // A Start frame, which cannot be split, has at most this many payload beats.
    static constexpr uint32_t max_start_beats = 19;

    Frames() = default;
    Frames(const Frames&) = delete;
    Frames& operator=(const Frames&) = delete;
    ~Frames() { wipe({scratch_.data(), scratch_.size()}); }

    // Both return the Start frame.
    Frame begin(const Job& job, unsigned shares, bool more);
    Frame begin_seed();

    // Only the final Status is left.
    bool ended() const { return stage_ == Stage::End; }
    // The next frame, with 1 to `room` payload beats. Its data is valid until the next call.
    Frame next(uint32_t room);

    const Variant& variant() const { return *variant_; }
    // The ciphertext was shorter than a tag, so the job fails whatever the core says.
    bool truncated() const { return truncated_; }

private:
    enum class Stage : uint8_t { Length, FirstAssociate, Associate, Message, Squeeze, Tag, End };

    uint32_t write_plain_start();
    uint32_t write_shared_start(unsigned shares);
    Beat masked_nonce() const;
    void open_message();
    Frame data_frame(wire::Opcode opcode, Bytes piece, uint32_t room) const;
    Frame squeeze_frame(uint32_t room);
    Frame tag_frame();

    const Job* job_ = nullptr;
    const Variant* variant_ = nullptr;
    Stage stage_ = Stage::End;
    uint8_t width_ = 0;
    bool truncated_ = false;
    uint64_t produced_ = 0;  // Bytes of the result that earlier frames ask for.
    Reader reader_;
    std::array<uint8_t, max_start_beats * beat_bytes> scratch_{};
};

}  // namespace ascon::codec
