#include "ascon/codec/packet/batch.hpp"

#include <algorithm>
#include <string>

#include "ascon/codec/errors.hpp"
#include "records.hpp"

namespace ascon::codec::packet {
namespace {

using format::record_bytes;
using format::Verdict;

// All that the engine is told of a job, and will answer, apart from its key, nonce and data.
struct Shape {
    size_t header;
    size_t input;
    size_t passed_header;  // A customization string does not come out again.
    size_t output;
    bool keyed;
    bool decrypts;
    bool lacks_its_tag;
    format::Record descriptor;  // With the nonce mask for its nonce.

    explicit Shape(const Job& job)
        : header(job.associated.bytes.size),
          input(header + job.message.bytes.size),
          passed_header(job.kind == Kind::Hash ? 0 : header),
          output(job.kind == Kind::Encrypt   ? input + job.length
                 : job.kind == Kind::Decrypt ? input - std::min<size_t>(input, job.length)
                                             : job.length),
          keyed(job.kind != Kind::Hash),
          decrypts(job.kind == Kind::Decrypt),
          lacks_its_tag(decrypts && job.message.bytes.size < job.length) {
        format::Descriptor fields{};
        if (job.nonce_mask.data != nullptr) std::memcpy(fields.label.nonce, job.nonce_mask.data, nonce_bytes);
        format::Request& request = fields.request;
        request.variant = job.variant;
        request.decrypt = decrypts;
        request.sized = true;
        request.header_bytes = static_cast<uint16_t>(header);
        request.length = static_cast<uint16_t>(input);
        request.tag_cut = keyed ? static_cast<uint8_t>(full_tag_bytes - job.length) : 0;
        request.digest_bytes = keyed ? 0 : static_cast<uint16_t>(job.length);
        descriptor = format::encode(fields);
    }
};

void copy(uint8_t* to, Bytes from) {
    if (from.size != 0) std::memcpy(to, from.data, from.size);
}

format::Record describe(const Shape& shape, const uint8_t* nonce, size_t index, uint8_t slot) {
    format::Descriptor own{};
    if (shape.keyed) std::memcpy(own.label.nonce, nonce, nonce_bytes);
    own.label.user = static_cast<uint16_t>(index);
    own.slot = slot;
    format::Record record = format::encode(own);
    for (size_t i = 0; i < std::size(record.word); ++i) record.word[i] ^= shape.descriptor.word[i];
    return record;
}

void mark_last(uint8_t* record) {
    format::Descriptor descriptor = format::decode_descriptor(load_record(record));
    descriptor.request.last = true;
    store_record(record, format::encode(descriptor));
}

// The third word of a result, which holds all but its nonce and the core's signature.
constexpr uint64_t outcome(uint8_t version, size_t index, Verdict verdict, size_t length) {
    format::Report report{};
    report.label.user = static_cast<uint16_t>(index);
    report.verdict = verdict;
    report.version = version;
    report.length = static_cast<uint16_t>(length);
    report.magic = format::magic;
    return format::encode(report).word[2];
}

[[noreturn, gnu::noinline]] void refuse_result(const uint8_t* result, size_t index, const Core& core) {
    const format::Record record = load_record(result);
    const format::Report report = format::decode_report(record);
    const std::string which = "the result of packet " + std::to_string(index);
    if (report.magic != format::magic) throw ReplyError(which + " is missing or damaged");
    if (record.word[3] != core.signature) throw ReplyError(which + " comes from another build of the core");
    if (report.verdict == Verdict::NoKey)
        throw ReplyError("the core has lost its keys, as it does in a reset");
    throw ReplyError(which + " does not answer it: it has verdict " +
                     std::to_string(static_cast<unsigned>(report.verdict)) + " and " +
                     std::to_string(report.length) + " bytes, for packet " +
                     std::to_string(report.label.user));
}

[[gnu::noinline]] void require_zeros(Bytes row, size_t index) {
    if (std::any_of(row.data, row.data + row.size, [](uint8_t byte) { return byte != 0; }))
        throw ReplyError("packet " + std::to_string(index) + " has failed, but did not come out as zeros");
}

// The next transfer's packets: at their home if they have one, or else in the room.
Span place(const Home& home, const Span& room) {
    return home.buffer != nullptr ? Span{home.buffer, home.start, 0} : Span{room.buffer, room.start, 0};
}

[[noreturn, gnu::noinline]] void refuse_job(const JobError& error, const char* what, size_t index,
                                            size_t count) {
    if (count == 1) throw error;
    throw JobError(what + std::to_string(index) + ": " + error.what());
}

void validate_output(const Job& job) {
    if (job.sink != nullptr) return;
    if (job.message.source != nullptr && job.kind != Kind::Hash)
        throw JobError("a streamed message needs a sink for its result");
    if (job.output.size < output_size(job)) {
        throw JobError("the output needs " + std::to_string(output_size(job)) + " bytes, not " +
                       std::to_string(job.output.size));
    }
}

}  // namespace

// The loops take their jobs by value, so that no store into a buffer can be thought to change them.
template <bool OneShape, typename Jobs>
[[gnu::flatten]] Transfer Batch::pack_jobs(const Jobs jobs, const Room& room, KeyCache& keys) {
    Transfer transfer{room.keys, room.descriptors, place(input_, room.packets), place(output_, room.output),
                      room.results};
    uint8_t* const packets = transfer.packets.data();
    uint8_t* record = room.descriptors.data();
    const bool copies = input_.buffer == nullptr;
    const size_t input_room = copies ? room.packets.size : room.in_place;
    const size_t output_room = output_.buffer == nullptr ? room.output.size : room.in_place;
    const size_t end = std::min(count_, packed_ + room.descriptors.size / record_bytes);

    keys.begin_transfer(room.keys.data());
    const uint8_t* key = nullptr;
    uint8_t slot = 0;
    const Shape first_shape(jobs[packed_]);
    size_t index = packed_, in = 0, out = 0;
    for (; index < end; ++index, record += record_bytes) {
        const Job job = jobs[index];
        const Shape shape = OneShape ? first_shape : Shape(job);
        const size_t next_in = in + in_whole_beats(shape.input),
                     next_out = out + in_whole_beats(shape.output);
        if (next_in > input_room || next_out > output_room) break;
        if (shape.keyed && job.key.data != key) {
            const std::optional<uint8_t> found = keys.slot_for(job.key.data);
            if (!found) break;
            key = job.key.data;
            slot = *found;
        }
        store_record(record, describe(shape, job.nonce.data, index, slot));
        copy(packets + in, job.associated.bytes);
        if (copies) copy(packets + in + shape.header, job.message.bytes);
        in = next_in;
        out = next_out;
    }
    mark_last(record - record_bytes);

    transfer.keys.size = keys.bytes_written();
    transfer.descriptors.size = transfer.results.size = (index - packed_) * record_bytes;
    transfer.packets.size = in;
    transfer.output.size = out;
    packed_ = index;
    input_.start += in;
    output_.start += out;
    return transfer;
}

template <bool OneShape, typename Jobs>
[[gnu::flatten]] void Batch::parse_jobs(const Jobs jobs, const Transfer& transfer, uint8_t* ok) {
    const size_t first = parsed_, end = first + transfer.results.size / record_bytes;
    const uint64_t signature = core_.signature;
    const uint8_t version = core_.version;
    const Shape first_shape(jobs[first]);
    const uint8_t* descriptor = transfer.descriptors.data();
    const uint8_t* result = transfer.results.data();
    for (size_t index = first; index < end; ++index, descriptor += record_bytes, result += record_bytes) {
        const Shape shape = OneShape ? first_shape : Shape(jobs[index]);
        const format::Record asked = load_record(descriptor), answer = load_record(result);
        const Verdict failure = shape.lacks_its_tag ? Verdict::TooShort : Verdict::BadTag;
        const bool passed =
            !shape.lacks_its_tag && answer.word[2] == outcome(version, index, Verdict::Ok, shape.output);
        const bool answers =
            passed || (shape.decrypts && answer.word[2] == outcome(version, index, failure, 0));
        const uint64_t differences = (answer.word[0] ^ asked.word[0]) | (answer.word[1] ^ asked.word[1]) |
                                     (answer.word[3] ^ signature);
        if (!answers || differences != 0) refuse_result(result, index, core_);
        ok[index] = passed;
    }

    const bool copies = output_.buffer == nullptr;
    // In place, a failed row is only read: a store could dirty a cache line that the next transfer is
    // filling.
    if (copies || std::memchr(ok + first, 0, end - first) != nullptr) {
        const uint8_t* packet = transfer.output.data();
        for (size_t index = first; index < end; ++index) {
            const Job job = jobs[index];
            const Shape shape = OneShape ? first_shape : Shape(job);
            if (!copies) {
                if (ok[index] == 0) require_zeros(job.output, index);
            } else if (ok[index] == 0) {
                wipe({job.output.data, static_cast<size_t>(output_size(job))});
            } else {
                copy(job.output.data, {packet + shape.passed_header, shape.output - shape.passed_header});
            }
            packet += in_whole_beats(shape.output);
        }
    }
    parsed_ = end;
}

JobBatch::Scratch::~Scratch() {
    for (std::vector<uint8_t>& bytes : *this) wipe({bytes.data(), bytes.size()});
}

JobBatch::JobBatch(const Core& core, const Job* jobs, size_t count)
    : Batch(core, count), jobs_(jobs, jobs + count), ok_(count) {
    size_t index = 0;
    try {
        for (; index < count; ++index) {
            validate(jobs_[index], core);
            validate_output(jobs_[index]);
        }
        for (index = 0; index < count; ++index) settle_streams(jobs_[index], core);
    } catch (const JobError& error) {
        refuse_job(error, "job ", index, count);
    }
}

// A packet is small, so its streams are simply held in memory.
void JobBatch::settle_streams(Job& job, const Core& core) {
    for (Input* input : {&job.associated, &job.message}) {
        if (input->source == nullptr) continue;
        const bool tagged = job.kind == Kind::Decrypt && input == &job.message;
        std::vector<uint8_t>& memory = scratch_.emplace_back(core.max_packet + (tagged ? job.length : 0) + 1);
        size_t size = 0;
        while (const size_t piece = input->source->read({&memory[size], memory.size() - size})) {
            size += piece;
            if (size == memory.size()) {
                throw JobError(std::string(input == &job.message ? "the message" : "the associated data") +
                               " is longer than this core's max_packet of " +
                               std::to_string(core.max_packet) + " bytes; " + core.advice);
            }
        }
        *input = {{memory.data(), size}, nullptr};
        validate(job, core);
    }
    if (job.sink != nullptr) {
        std::vector<uint8_t>& memory = scratch_.emplace_back(output_size(job));
        job.output = {memory.data(), memory.size()};
    }
}

Transfer JobBatch::pack(const Room& room, KeyCache& keys) {
    return pack_jobs<false>(jobs_.data(), room, keys);
}

void JobBatch::parse(const Transfer& transfer) { parse_jobs<false>(jobs_.data(), transfer, ok_.data()); }

void JobBatch::deliver() {
    for (size_t index = 0; index < jobs_.size(); ++index) {
        const Job& job = jobs_[index];
        if (job.sink != nullptr && authentic(index) && job.output.size != 0) job.sink->write(job.output);
    }
}

namespace {

// Follows rows through their home, for as long as each lies just where its sized packet would.
class Walk {
public:
    explicit Walk(const Home& home) : home_(home), at_(home.start) {
        if (home.buffer != nullptr) memory_ = home.buffer->bytes();
        fits_ = home.buffer != nullptr && home.start % format::beat_bytes == 0;
    }

    void expect(const uint8_t* row, size_t header, size_t packet, size_t times) {
        fits_ = fits_ && header == home_.headroom && at_ <= memory_.size &&
                row == memory_.data + at_ + header && in_whole_beats(packet) <= (memory_.size - at_) / times;
        at_ += in_whole_beats(packet) * times;
    }

    void require(bool condition) { fits_ = fits_ && condition; }
    bool shares_memory_with(const Walk& other) const { return fits_ && memory_.data == other.memory_.data; }
    Home home() const { return fits_ ? home_ : Home{}; }

private:
    Home home_;
    MutableBytes memory_;
    size_t at_;
    bool fits_;
};

}  // namespace

TableBatch::TableBatch(const Core& core, const Table& table) : Batch(core, table.count), table_(table) {
    const auto rows = {&table.keys, &table.nonces, &table.associated, &table.messages, &table.out};
    mixed_ = std::any_of(rows.begin(), rows.end(), [](const Rows* r) { return r->starts != nullptr; });
    // If all rows have one size, the first stands for all of them.
    const size_t distinct = mixed_ ? table.count : std::min<size_t>(table.count, 1);
    const size_t times = mixed_ ? 1 : table.count;
    Walk input(table.messages.home), output(table.out.home);
    for (size_t index = 0; index < distinct; ++index) {
        const Job job = table[index];
        try {
            validate(job, core);
            validate_output(job);
        } catch (const JobError& error) {
            refuse_job(error, "packet ", index, distinct);
        }
        const Shape shape(job);
        input.expect(job.message.bytes.data, shape.header, shape.input, times);
        input.require(times == 1 || table.messages.stride == in_whole_beats(shape.input));
        output.expect(job.output.data, shape.passed_header, shape.output, times);
        output.require(times == 1 || table.out.stride == in_whole_beats(shape.output));
        output.require(job.output.size == output_size(job));
    }
    input_ = input.home();
    // Within one buffer, a header written for the next transfer could share a cache line with this one's
    // output.
    output.require(!input.shares_memory_with(output));
    output_ = output.home();
}

Transfer TableBatch::pack(const Room& room, KeyCache& keys) {
    return mixed_ ? pack_jobs<false>(table_, room, keys) : pack_jobs<true>(table_, room, keys);
}

void TableBatch::parse(const Transfer& transfer) {
    mixed_ ? parse_jobs<false>(table_, transfer, table_.ok) : parse_jobs<true>(table_, transfer, table_.ok);
}

}  // namespace ascon::codec::packet
