// Cuts one job into the frames of docs/cores/frames.md.
#pragma once

#include <array>

#include "protocol/frames/beats.hpp"
#include "protocol/job.hpp"
#include "protocol/streams.hpp"

namespace ascon::host::frames {

struct Frame {
    wire::Header header;
    const uint8_t* data;  // Null for a payload of zeros.
    Run run;              // Of the payload, and of its answer.
    uint64_t offset;      // Where the answer goes in the job's result.
};

using wire::Opcode;

inline Frame make_frame(Opcode opcode, const uint8_t* data, Run run, bool final, uint64_t offset = 0) {
    wire::Header header = blank_header(opcode);
    header.tail = static_cast<uint8_t>(final ? run.last_bytes : beat_bytes);
    header.extra_beats = static_cast<uint16_t>(run.beats - 1);
    header.final = final;
    return {header, data, run, offset};
}

inline Frame start_frame(unsigned variant, const uint8_t* payload, uint32_t beats, size_t tail) {
    Frame frame = make_frame(Opcode::Start, payload, {beats, beat_bytes, beat_bytes}, true);
    frame.header.variant = static_cast<uint8_t>(variant);
    frame.header.tail = static_cast<uint8_t>(tail);
    return frame;
}

// Widths are 8 or 16, and a shift is much quicker than a division.
inline uint64_t whole_beats(uint64_t bytes, unsigned width) {
    return bytes >> (width == beat_bytes ? 4U : 3U);
}

inline Beat masked_nonce(const JobView& job) {
    if (job.nonce.size == 0) return {};
    const Beat nonce = load_beat(job.nonce.data);
    const Beat mask = job.nonce_mask.size != 0 ? load_beat(job.nonce_mask.data) : Beat{};
    return {nonce.low ^ mask.low, nonce.high ^ mask.high};
}

// The most beats that a job with no stream takes, its final Status included.
uint64_t most_beats(const JobView& job, bool masked);

class Frames {
public:
    // A Start frame, which cannot be split, has at most this many payload beats.
    static constexpr uint32_t max_start_beats = 19;

    Frames() = default;
    Frames(const Frames&) = delete;
    Frames& operator=(const Frames&) = delete;
    ~Frames() { wipe({scratch_.data(), scratch_.size()}); }

    // Both return the Start frame.
    Frame begin(const JobView& job, unsigned shares, bool more);
    Frame begin_seed();

    // Only the final Status is left.
    bool ended() const { return stage_ == Stage::End; }
    // Passes the next frame, with 1 to `room` payload beats, to `emit`. Its data is valid until the next
    // call.
    template <typename Emit>
    void next(uint32_t room, Emit emit);

    const Variant& variant() const { return *variant_; }
    // The ciphertext was shorter than a tag, so the job fails whatever the core says.
    bool truncated() const { return truncated_; }

private:
    enum class Stage : uint8_t { Length, FirstAssociate, Associate, Message, Squeeze, Tag, End };

    uint32_t write_plain_start();
    uint32_t write_shared_start(unsigned shares);
    void open_message();
    Frame data_frame(wire::Opcode opcode, ByteView piece, uint32_t room) const;
    Frame squeeze_frame(uint32_t room);
    Frame tag_frame();

    const JobView* job_ = nullptr;
    const Variant* variant_ = nullptr;
    Stage stage_ = Stage::End;
    uint32_t width_ = 0;
    bool truncated_ = false;
    uint64_t produced_ = 0;  // Bytes of the result that earlier frames ask for.
    Reader reader_;
    std::array<uint8_t, max_start_beats * beat_bytes> scratch_{};
};

// The rest is inline so that a Frame stays in registers, which halves the cost of a short job.

inline Frame Frames::begin(const JobView& job, unsigned shares, bool more) {
    job_ = &job;
    variant_ = &variant_table[job.variant];
    width_ = bytes_per_beat(*variant_);
    truncated_ = false;
    produced_ = 0;

    const uint32_t beats = shares > 1 ? write_shared_start(shares) : write_plain_start();
    size_t tail = 0;
    switch (variant_->mode) {
        case Mode::Aead:
            tail = shares > 1 ? 0 : nonce_bytes;
            reader_.open(job.associated, 0);
            stage_ = Stage::FirstAssociate;
            break;
        case Mode::CustomXof:
            reader_.open(job.associated, 0);
            stage_ = Stage::Length;
            break;
        case Mode::ShortPrf: {
            reader_.open(job.message, 0);
            const ByteView message = reader_.take(beat_bytes + 1);
            if (message.size > beat_bytes)
                throw JobError("Ascon-PrfShort needs a message of at most 16 bytes");
            tail = message.size;
            std::copy_n(message.data, tail, &scratch_[beat_bytes]);
            stage_ = Stage::Tag;
            break;
        }
        default:
            open_message();
    }
    Frame frame = start_frame(job.variant, scratch_.data(), beats, tail);
    frame.header.decrypt = job.kind == Kind::Decrypt;
    frame.header.more = more;
    return frame;
}

// The key, aligned to the end of its beats, and then the nonce or an empty beat.
inline uint32_t Frames::write_plain_start() {
    const ByteView key = job_->key;
    uint8_t* at = scratch_.data();
    if (key.size > beat_bytes) {
        const size_t extra = key.size - beat_bytes;
        store_beat(at, {});
        at += beat_bytes;
        std::memcpy(at - extra, key.data, extra);
    }
    if (key.size != 0) {
        std::memcpy(at, key.data + key.size - beat_bytes, beat_bytes);
        at += beat_bytes;
    }
    store_beat(at, masked_nonce(*job_));
    return static_cast<uint32_t>(at - scratch_.data()) / beat_bytes + 1;
}

inline void Frames::open_message() {
    reader_.open(job_->message, job_->kind == Kind::Decrypt ? job_->length : 0);
    stage_ = Stage::Message;
}

template <typename Emit>
void Frames::next(uint32_t room, Emit emit) {
    room = std::min(room, wire::max_frame_beats);
    const size_t most_bytes = size_t{room} * width_;
    if (stage_ == Stage::Length) {
        store_beat(scratch_.data(), {job_->associated.bytes.size * 8, 0});
        stage_ = Stage::Associate;
        return emit(make_frame(Opcode::Associate, scratch_.data(), {1, width_, width_}, false));
    }
    if (stage_ == Stage::FirstAssociate || stage_ == Stage::Associate) {
        const ByteView piece = reader_.take(most_bytes);
        const bool absent = piece.size == 0 && stage_ == Stage::FirstAssociate;
        stage_ = Stage::Associate;
        if (piece.size < most_bytes) open_message();
        if (!absent) return emit(data_frame(Opcode::Associate, piece, room));
    }
    if (stage_ == Stage::Message) {
        const bool aead = variant_->mode == Mode::Aead;
        const ByteView piece = reader_.take(most_bytes);
        emit(data_frame(aead ? Opcode::Crypt : Opcode::Absorb, piece, room));
        if (aead) produced_ += piece.size;
        if (piece.size < most_bytes) stage_ = aead ? Stage::Tag : Stage::Squeeze;
    } else if (stage_ == Stage::Squeeze) {
        emit(squeeze_frame(room));
    } else {
        emit(tag_frame());
    }
}

// A piece that does not fill the room is the last of its phase, and ends in a beat that is not full.
inline Frame Frames::data_frame(Opcode opcode, ByteView piece, uint32_t room) const {
    const auto full = static_cast<uint32_t>(whole_beats(piece.size, width_));
    const bool final = full < room;
    const auto last_bytes = static_cast<uint32_t>(final ? piece.size - size_t{full} * width_ : width_);
    return make_frame(opcode, piece.data, {final ? full + 1 : full, width_, last_bytes}, final, produced_);
}

inline Frame Frames::squeeze_frame(uint32_t room) {
    const uint64_t offset = produced_;
    const uint64_t bytes = std::min(job_->length - offset, uint64_t{room} * width_);
    const auto beats = static_cast<uint32_t>(whole_beats(bytes - 1, width_) + 1);
    produced_ += bytes;
    if (produced_ == job_->length) stage_ = Stage::End;
    const auto last_bytes = static_cast<uint32_t>(bytes - uint64_t{beats - 1} * width_);
    return make_frame(Opcode::Squeeze, nullptr, {beats, width_, last_bytes}, ended(), offset);
}

inline Frame Frames::tag_frame() {
    stage_ = Stage::End;
    Run run{1, beat_bytes, static_cast<uint32_t>(job_->length)};
    if (job_->kind != Kind::Decrypt) return make_frame(Opcode::Tag, nullptr, run, true, produced_);
    const ByteView tag = reader_.trailer();
    truncated_ = tag.size < job_->length;
    return make_frame(Opcode::Verify, truncated_ ? nullptr : tag.data, run, true);
}

}  // namespace ascon::host::frames
