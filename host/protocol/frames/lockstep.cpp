// A group has one job for each slot. Its request holds every job's first turn, then every job's second, and
// so on.
#include "protocol/frames/lockstep.hpp"

#include "protocol/frames/limits.hpp"
#include "protocol/frames/reply.hpp"
#include "protocol/frames/whole_job.hpp"

namespace ascon::host::frames {
namespace {

constexpr size_t start_beats = 3;  // Header, key and nonce.
constexpr size_t end_beats = 3;    // The tag's header, the tag and Status.

// What all the jobs have in common.
struct Shape {
    explicit Shape(const JobView& job)
        : decrypts(job.kind == Kind::Decrypt),
          associated(whole_phase(Opcode::Associate, job.associated.bytes)),
          message(
              whole_phase(Opcode::Crypt, {nullptr, job.message.bytes.size - (decrypts ? job.length : 0)})),
          tag(make_frame(decrypts ? Opcode::Verify : Opcode::Tag, nullptr,
                         {1, beat_bytes, static_cast<uint32_t>(job.length)}, true)),
          associated_beats(job.associated.bytes.size != 0 ? 1 + associated.run.beats : 0),
          request_beats(start_beats + associated_beats + 1 + message.run.beats + end_beats),
          last_answers(decrypts ? 1 : 2),
          reply_beats(message.run.beats + last_answers) {}

    bool decrypts;
    Frame associated, message, tag;
    size_t associated_beats, request_beats;
    size_t last_answers;  // In a job's last turn: the tag, unless it decrypts, and the status.
    size_t reply_beats;
};

// A header shares a turn with the first beat of its frame, and each later beat has a turn of its own.
void write_phase(uint8_t* turns, size_t jobs, size_t slot, const Frame& frame, const uint8_t* data) {
    uint8_t* header = turns + 2 * slot * beat_bytes;
    store_beat(header, wire::encode(frame.header));
    if (frame.run.beats == 1) return scatter(header + beat_bytes, 1, data, frame.run);
    store_beat(header + beat_bytes, load_beat(data));
    scatter(turns + (2 * jobs + slot) * beat_bytes, jobs, data + beat_bytes,
            {frame.run.beats - 1, beat_bytes, frame.run.last_bytes});
}

}  // namespace

bool Lockstep::suits(const JobTable& jobs, const wire::Identity& core, const Room& room) {
    return core.masking == 0 && jobs.is_even() && is_whole_job(jobs.row(0), beats_in(room.input.size));
}

Transfer Lockstep::pack(const Room& room) {
    const Shape shape(table_.row(0));
    const size_t slots = core_.interleave;
    size_t most = beats_in(room.input.size) / shape.request_beats;
    if (most > slots) most -= most % slots;
    const size_t count = std::min(most, table_.count - next_);
    write(in_flight_.emplace_back(Sent{next_, count, session_.next_sequence()}), room.input.data());
    next_ += count;
    return part_of(room, count * shape.request_beats, count * shape.reply_beats);
}

[[gnu::flatten]] void Lockstep::write(const Sent& sent, uint8_t* group) const {
    // Local copies stay in registers: a store through a byte pointer could change anything else.
    const JobTable table = table_;
    JobView job = table.row(0);
    const Shape shape(job);
    const size_t slots = core_.interleave;
    const size_t end = sent.first + sent.count;
    wire::Header start = start_frame(job.variant, nullptr, 2, nonce_bytes).header;
    start.decrypt = shape.decrypts;
    uint16_t sequence = sent.sequence;
    for (size_t index = sent.first; index < end;) {
        const size_t jobs = std::min(slots, end - index);
        uint8_t* associated = group + jobs * start_beats * beat_bytes;
        uint8_t* message = associated + jobs * shape.associated_beats * beat_bytes;
        uint8_t* endings = group + jobs * (shape.request_beats - end_beats) * beat_bytes;
        for (size_t slot = 0; slot < jobs; ++slot, ++index, sequence += Writer::sequence_step) {
            const bool last = index + 1 == end;
            const uint8_t* data = job.message.bytes.data + index * table.messages.stride;
            job.nonce.data = table.nonces.data + index * table.nonces.stride;
            start.more = slots > 1 && !last;

            uint8_t* at = group + slot * start_beats * beat_bytes;
            store_beat(at, wire::encode(start));
            store_beat(at + beat_bytes, load_beat(job.key.data + index * table.keys.stride));
            store_beat(at + size_t{2} * beat_bytes, masked_nonce(job));
            if (shape.associated_beats != 0) {
                write_phase(associated, jobs, slot, shape.associated,
                            job.associated.bytes.data + index * table.associated.stride);
            }
            write_phase(message, jobs, slot, shape.message, data);

            at = endings + slot * end_beats * beat_bytes;
            store_beat(at, wire::encode(shape.tag.header));
            scatter(at + beat_bytes, 1, shape.decrypts ? data + shape.message.run.bytes() : nullptr,
                    shape.tag.run);
            store_beat(at + size_t{2} * beat_bytes,
                       wire::encode(Writer::status_header(Expect::Ok, sequence, last)));
        }
        group += jobs * shape.request_beats * beat_bytes;
    }
}

[[gnu::flatten]] void Lockstep::parse(const Transfer& transfer) {
    const Sent sent = in_flight_.front();
    in_flight_.pop_front();
    const Shape shape(table_.row(0));
    const wire::Identity core = core_;
    const Column out = table_.out;
    const Expect expect = shape.decrypts ? Expect::Verdict : Expect::Ok;
    const size_t end = sent.first + sent.count;
    uint16_t sequence = sent.sequence;
    const uint8_t* group = transfer.output.data();
    for (size_t index = sent.first; index < end;) {
        const size_t jobs = std::min<size_t>(core.interleave, end - index);
        for (size_t slot = 0; slot < jobs; ++slot, ++index, sequence += Writer::sequence_step) {
            const auto last_turn =
                static_cast<uint32_t>(jobs * shape.message.run.beats + slot * shape.last_answers);
            const auto status = static_cast<uint32_t>(last_turn + shape.last_answers - 1);
            uint8_t* output = out.data + index * out.stride;
            if (!passes({index, status, sequence, expect}, group, core)) {
                table_.ok[index] = 0;
                wipe({output, out.size});
                continue;
            }
            gather(
                output, [=](size_t beat) { return group + (beat * jobs + slot) * beat_bytes; },
                shape.message.run);
            if (!shape.decrypts) {
                copy_bytes(output + shape.message.run.bytes(), group + size_t{last_turn} * beat_bytes,
                           shape.tag.run.last_bytes);
            }
        }
        group += jobs * shape.reply_beats * beat_bytes;
    }
}

}  // namespace ascon::host::frames
