// The usual job of a batch, written in one go: a cipher on data in memory, with one frame for each phase.
// `Frames` gives the same beats, but its state machine costs as much as copying a kilobyte.
#pragma once

#include "protocol/frames/writer.hpp"

namespace ascon::host::frames {

// Beside the data: four headers, key, nonce, a last beat for each phase, tag and Status.
constexpr uint32_t job_overhead_beats = 10;

inline bool is_whole_job(const JobView& job, uint32_t room) {
    const Variant& v = variant_table[job.variant];
    const size_t associated = job.associated.bytes.size / beat_bytes;
    const size_t message = job.message.bytes.size / beat_bytes;
    return v.mode == Mode::Aead && v.rate == beat_bytes && job.associated.source == nullptr &&
           job.message.source == nullptr && associated < wire::max_frame_beats &&
           message < wire::max_frame_beats && associated + message + job_overhead_beats <= room &&
           (job.kind == Kind::Encrypt || job.message.bytes.size >= job.length);
}

inline Frame whole_phase(Opcode opcode, ByteView data) {
    const Run run{static_cast<uint32_t>(data.size / beat_bytes + 1), beat_bytes,
                  static_cast<uint32_t>(data.size % beat_bytes)};
    return make_frame(opcode, data.data, run, true);
}

// For an unmasked core.
inline void write_whole_job(Writer& writer, size_t index, const JobView& job) {
    const bool decrypts = job.kind == Kind::Decrypt;
    const ByteView associated = job.associated.bytes;
    const ByteView message{job.message.bytes.data, job.message.bytes.size - (decrypts ? job.length : 0)};
    const Run tag{1, beat_bytes, static_cast<uint32_t>(job.length)};

    wire::Header start = start_frame(job.variant, nullptr, 2, nonce_bytes).header;
    start.decrypt = decrypts;
    writer.header(start);
    writer.payload(load_beat(job.key.data));
    writer.payload(masked_nonce(job));
    if (associated.size != 0) writer.frame(index, whole_phase(Opcode::Associate, associated));
    writer.frame(index, whole_phase(Opcode::Crypt, message));
    if (decrypts) {
        writer.frame(index, make_frame(Opcode::Verify, message.data + message.size, tag, true));
    } else {
        writer.frame(index, make_frame(Opcode::Tag, nullptr, tag, true, message.size));
    }
    writer.status(index, decrypts ? Expect::Verdict : Expect::Ok);
}

}  // namespace ascon::host::frames
