#include "frames.hpp"

#include "ascon/codec/errors.hpp"
#include "limits.hpp"
#include "variant_table.hpp"

namespace ascon::codec {
namespace {

using wire::Opcode;

Frame make_frame(Opcode opcode, const uint8_t* data, Run run, bool final, uint64_t offset = 0) {
    wire::Header header{};
    header.opcode = opcode;
    header.tail = final ? run.last_bytes : beat_bytes;
    header.extra_beats = static_cast<uint16_t>(run.beats - 1);
    header.final = final;
    return {header, data, run, offset};
}

Frame start_frame(unsigned variant, const uint8_t* payload, uint32_t beats, size_t tail) {
    Frame frame = make_frame(Opcode::Start, payload, {beats, 1, beat_bytes, beat_bytes}, true);
    frame.header.variant = static_cast<uint8_t>(variant);
    frame.header.tail = static_cast<uint8_t>(tail);
    return frame;
}

// Widths are 8 or 16, and a shift is much quicker than a division.
uint64_t whole_beats(uint64_t bytes, unsigned width) { return bytes >> (width == beat_bytes ? 4 : 3); }

}  // namespace

uint64_t most_beats(const Job& job) {
    const Variant& v = variant_table[job.variant];
    const auto phase = [&](uint64_t bytes) {
        const uint64_t beats = whole_beats(bytes, bytes_per_beat(v)) + 1;
        return beats + beats / wire::max_frame_beats + 1;
    };
    constexpr uint64_t start_length_and_status = 4 + 2 + 1;
    return start_length_and_status + phase(job.associated.bytes.size) + phase(job.message.bytes.size) +
           phase(job.length);
}

Frame Frames::begin(const Job& job, unsigned shares, bool more) {
    job_ = &job;
    variant_ = &variant_table[job.variant];
    width_ = static_cast<uint8_t>(bytes_per_beat(*variant_));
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
            const Bytes message = reader_.take(beat_bytes + 1);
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

Frame Frames::begin_seed() {
    truncated_ = false;
    stage_ = Stage::End;
    store_beat(scratch_.data(), {});
    fill_random({scratch_.data(), wire::seed_bytes});
    return start_frame(wire::seed_variant, scratch_.data(), 1, wire::seed_bytes);
}

Beat Frames::masked_nonce() const {
    if (job_->nonce.size == 0) return {};
    const Beat nonce = load_beat(job_->nonce.data);
    const Beat mask = job_->nonce_mask.size != 0 ? load_beat(job_->nonce_mask.data) : Beat{};
    return {nonce.low ^ mask.low, nonce.high ^ mask.high};
}

// The key, aligned to the end of its beats, and then the nonce or an empty beat.
uint32_t Frames::write_plain_start() {
    const Bytes key = job_->key;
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
    store_beat(at, masked_nonce());
    return static_cast<uint32_t>(at - scratch_.data()) / beat_bytes + 1;
}

uint32_t Frames::write_shared_start(unsigned shares) {
    constexpr size_t most_secret_bytes = (max_start_beats - 1) * wire::lane_bytes;
    const size_t secret_bytes = job_->key.size + nonce_bytes;
    // One share after another. The first starts as the secret, and takes in each of the others.
    std::array<uint8_t, max_shares * most_secret_bytes> split{};
    fill_random({&split[secret_bytes], (shares - 1) * secret_bytes});
    std::memcpy(split.data(), job_->key.data, job_->key.size);
    store_beat(&split[job_->key.size], masked_nonce());
    for (unsigned share = 1; share < shares; ++share) {
        for (size_t i = 0; i < secret_bytes; ++i) split[i] ^= split[share * secret_bytes + i];
    }

    const size_t beats = secret_bytes / wire::lane_bytes;
    scratch_.fill(0);
    for (size_t beat = 0; beat < beats; ++beat) {
        for (unsigned share = 0; share < shares; ++share) {
            std::memcpy(&scratch_[beat * beat_bytes + wire::first_lane_byte + share * wire::lane_bytes],
                        &split[share * secret_bytes + beat * wire::lane_bytes], wire::lane_bytes);
        }
    }
    wipe({split.data(), split.size()});
    return static_cast<uint32_t>(beats + 1);
}

void Frames::open_message() {
    reader_.open(job_->message, job_->kind == Kind::Decrypt ? job_->length : 0);
    stage_ = Stage::Message;
}

Frame Frames::next(uint32_t room) {
    room = std::min(room, wire::max_frame_beats);
    const size_t most_bytes = size_t{room} * width_;
    if (stage_ == Stage::Length) {
        store_beat(scratch_.data(), {job_->associated.bytes.size * 8, 0});
        stage_ = Stage::Associate;
        return make_frame(Opcode::Associate, scratch_.data(), {1, 1, width_, width_}, false);
    }
    if (stage_ == Stage::FirstAssociate || stage_ == Stage::Associate) {
        const Bytes piece = reader_.take(most_bytes);
        const bool absent = piece.size == 0 && stage_ == Stage::FirstAssociate;
        stage_ = Stage::Associate;
        if (piece.size < most_bytes) open_message();
        if (!absent) return data_frame(Opcode::Associate, piece, room);
    }
    if (stage_ == Stage::Message) {
        const bool aead = variant_->mode == Mode::Aead;
        const Bytes piece = reader_.take(most_bytes);
        const Frame frame = data_frame(aead ? Opcode::Crypt : Opcode::Absorb, piece, room);
        if (aead) produced_ += piece.size;
        if (frame.header.final) stage_ = aead ? Stage::Tag : Stage::Squeeze;
        return frame;
    }
    return stage_ == Stage::Squeeze ? squeeze_frame(room) : tag_frame();
}

// A piece that does not fill the room is the last of its phase, and ends in a beat that is not full.
Frame Frames::data_frame(Opcode opcode, Bytes piece, uint32_t room) const {
    const auto full = static_cast<uint32_t>(whole_beats(piece.size, width_));
    const bool final = full < room;
    const auto last_bytes = static_cast<uint8_t>(final ? piece.size - size_t{full} * width_ : width_);
    return make_frame(opcode, piece.data, {final ? full + 1 : full, 1, width_, last_bytes}, final, produced_);
}

Frame Frames::squeeze_frame(uint32_t room) {
    const uint64_t offset = produced_;
    const uint64_t bytes = std::min(job_->length - offset, uint64_t{room} * width_);
    const auto beats = static_cast<uint32_t>(whole_beats(bytes - 1, width_) + 1);
    produced_ += bytes;
    if (produced_ == job_->length) stage_ = Stage::End;
    const auto last_bytes = static_cast<uint8_t>(bytes - uint64_t{beats - 1} * width_);
    return make_frame(Opcode::Squeeze, nullptr, {beats, 1, width_, last_bytes}, ended(), offset);
}

Frame Frames::tag_frame() {
    stage_ = Stage::End;
    const Run run{1, 1, beat_bytes, static_cast<uint8_t>(job_->length)};
    if (job_->kind != Kind::Decrypt) return make_frame(Opcode::Tag, nullptr, run, true, produced_);
    const Bytes tag = reader_.trailer();
    truncated_ = tag.size < job_->length;
    return make_frame(Opcode::Verify, truncated_ ? nullptr : tag.data, run, true);
}

}  // namespace ascon::codec
