#include "protocol/packet/batch.hpp"

#include <algorithm>
#include <string>

#include "protocol/streams.hpp"

namespace ascon::host::packet {
namespace {

using format::record_bytes;
using format::Verdict;

// All that the core is told of a job, and will answer, apart from its key, nonce and data.
struct Shape {
    bool overlong;  // A ciphertext that the core cannot take goes as an empty packet, and so fails.
    size_t header;
    size_t input;
    size_t passed_header;  // A customization string does not come out again.
    size_t output;
    bool keyed;
    bool decrypts;
    bool lacks_its_tag;
    format::Record descriptor;  // With the nonce mask for its nonce.

    Shape(const JobView& job, size_t max_packet)
        : overlong(packet_size(job) > max_packet),
          header(overlong ? 0 : job.associated.bytes.size),
          input(overlong ? 0 : header + job.message.bytes.size),
          passed_header(job.kind == Kind::Hash ? 0 : header),
          output(job.kind == Kind::Encrypt   ? input + job.length
                 : job.kind == Kind::Decrypt ? input - std::min<size_t>(input, job.length)
                                             : job.length),
          keyed(job.kind != Kind::Hash),
          decrypts(job.kind == Kind::Decrypt),
          lacks_its_tag(decrypts && input - header < job.length) {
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

void copy(uint8_t* to, ByteView from) {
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

// The fourth word of every result.
uint64_t signature_of(const Core& core) {
    format::Report report{};
    report.identity = {core.identity.algorithms,
                       static_cast<uint16_t>(core.max_packet),
                       static_cast<uint8_t>(core.key_slots - 1),
                       core.identity.unroll,
                       core.identity.interleave,
                       0};
    return format::encode(report).word[3];
}

[[noreturn, gnu::noinline]] void refuse_result(const uint8_t* result, size_t index, const Core& core) {
    const format::Record record = load_record(result);
    const format::Report report = format::decode_report(record);
    const std::string which = "the result of packet " + std::to_string(index);
    if (report.magic != format::magic) throw DeviceError(which + " is missing or damaged");
    if (record.word[3] != signature_of(core))
        throw DeviceError(which + " comes from another build of the core");
    if (report.verdict == Verdict::NoKey)
        throw DeviceError("the core has lost its keys, as it does in a reset");
    if (report.verdict == Verdict::NotAllowed)
        throw DeviceError("the core does not let the key of packet " + std::to_string(index) +
                          " encrypt: something else has written its key table");
    throw DeviceError(which + " does not answer it: it has verdict " +
                      std::to_string(static_cast<unsigned>(report.verdict)) + " and " +
                      std::to_string(report.length) + " bytes, for packet " +
                      std::to_string(report.label.user));
}

[[gnu::noinline]] void require_zeros(ByteView row, size_t index) {
    if (std::any_of(row.data, row.data + row.size, [](uint8_t byte) { return byte != 0; }))
        throw DeviceError("packet " + std::to_string(index) + " has failed, but did not come out as zeros");
}

// The next transfer's packets: at their home if they have one, or else in the room.
Span place(const Home& home, const Span& room) {
    return home.buffer != nullptr ? Span{home.buffer, home.start, 0} : Span{room.buffer, room.start, 0};
}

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

PacketBatch::PacketBatch(const JobTable& jobs, const Core& core, KeyCache& keys)
    : table_(jobs), core_(core), keys_(keys) {
    table_.list != nullptr ? read_streams() : find_homes();
}

// A packet is small, so its streams are simply held in memory.
void PacketBatch::read_streams() {
    list_.assign(table_.list, table_.list + table_.count);
    table_.list = list_.data();
    Reader reader;
    for (size_t index = 0; index < list_.size(); ++index) {
        JobView& job = list_[index];
        for (InputView* input : {&job.associated, &job.message}) {
            if (input->source == nullptr) continue;
            const size_t too_much = core_.max_packet + full_tag_bytes + 1;
            reader.open(*input, 0);
            const ByteView content = reader.take(too_much);
            *input = {contents_.emplace_back(Bytes(content.data, content.size).copy())};
            if (packet_size(job) <= core_.max_packet) continue;
            const std::string size = std::to_string(packet_size(job));
            refuse_overlong(table_.locate(index) + "the input has at least " + size + " bytes", core_);
        }
    }
}

void PacketBatch::find_homes() {
    if (table_.messages.home.buffer == nullptr && table_.out.home.buffer == nullptr) return;
    const bool even = table_.is_even();
    const size_t times = even ? table_.count : 1;
    Walk input(table_.messages.home), output(table_.out.home);
    for (size_t index = 0; index < table_.count; index += times) {
        const JobView job = table_.row(index);
        const Shape shape(job, core_.max_packet);
        input.expect(job.message.bytes.data, shape.header, shape.input, times);
        input.require(!shape.overlong &&
                      (times == 1 || table_.messages.stride == in_whole_beats(shape.input)));
        output.expect(job.output.data, shape.passed_header, shape.output, times);
        output.require(!shape.overlong && (times == 1 || table_.out.stride == in_whole_beats(shape.output)));
    }
    input_ = input.home();
    // Within one buffer, a header written for the next transfer could share a cache line with this one's
    // output.
    output.require(!input.shares_memory_with(output));
    output_ = output.home();
}

template <bool Even>
[[gnu::flatten]] Transfer PacketBatch::pack_jobs(const Room& room) {
    // Local copies stay in registers: a store through a byte pointer could change anything else.
    const JobTable table = table_;
    Transfer transfer{place(input_, room.input), place(output_, room.output), room.keys, room.descriptors,
                      room.results};
    uint8_t* const packets = transfer.input.data();
    uint8_t* record = room.descriptors.data();
    const bool copies = input_.buffer == nullptr;
    const size_t input_room = copies ? room.input.size : room.in_place;
    const size_t output_room = output_.buffer == nullptr ? room.output.size : room.in_place;
    const size_t end = std::min(table.count, packed_ + room.descriptors.size / record_bytes);

    keys_.begin_transfer(room.keys.data());
    const uint8_t* key = nullptr;
    uint8_t slot = 0;
    const Shape first_shape(table[packed_], core_.max_packet);
    size_t index = packed_, in = 0, out = 0;
    for (; index < end; ++index, record += record_bytes) {
        const JobView job = Even ? table.row(index) : table[index];
        const Shape shape = Even ? first_shape : Shape(job, core_.max_packet);
        const size_t next_in = in + in_whole_beats(shape.input),
                     next_out = out + in_whole_beats(shape.output);
        if (next_in > input_room || next_out > output_room) break;
        if (shape.keyed && job.key.data != key) {
            const std::optional<uint8_t> found = keys_.slot_for(job.key.data);
            if (!found) break;
            key = job.key.data;
            slot = *found;
        }
        store_record(record, describe(shape, job.nonce.data, index, slot));
        copy(packets + in, {job.associated.bytes.data, shape.header});
        if (copies) copy(packets + in + shape.header, {job.message.bytes.data, shape.input - shape.header});
        in = next_in;
        out = next_out;
    }
    mark_last(record - record_bytes);

    transfer.keys.size = keys_.bytes_written();
    transfer.descriptors.size = transfer.results.size = (index - packed_) * record_bytes;
    transfer.input.size = in;
    transfer.output.size = out;
    packed_ = index;
    input_.start += in;
    output_.start += out;
    return transfer;
}

template <bool Even>
[[gnu::flatten]] void PacketBatch::parse_jobs(const Transfer& transfer) {
    const JobTable table = table_;
    const size_t first = parsed_, end = first + transfer.results.size / record_bytes;
    const uint64_t signature = signature_of(core_);
    const auto version = static_cast<uint8_t>(core_.version);
    const Shape first_shape(table[first], core_.max_packet);
    const uint8_t* descriptor = transfer.descriptors.data();
    const uint8_t* result = transfer.results.data();
    for (size_t index = first; index < end; ++index, descriptor += record_bytes, result += record_bytes) {
        const Shape shape = Even ? first_shape : Shape(table[index], core_.max_packet);
        const format::Record asked = load_record(descriptor), answer = load_record(result);
        const Verdict failure = shape.lacks_its_tag ? Verdict::TooShort : Verdict::BadTag;
        const bool passed =
            !shape.lacks_its_tag && answer.word[2] == outcome(version, index, Verdict::Ok, shape.output);
        const bool answers =
            passed || (shape.decrypts && answer.word[2] == outcome(version, index, failure, 0));
        const uint64_t differences = (answer.word[0] ^ asked.word[0]) | (answer.word[1] ^ asked.word[1]) |
                                     (answer.word[3] ^ signature);
        if (!answers || differences != 0) refuse_result(result, index, core_);
        if (!passed) table.ok[index] = 0;
    }
    parsed_ = end;

    const bool copies = output_.buffer == nullptr;
    if (!copies && std::memchr(table.ok + first, 0, end - first) == nullptr) return;
    const uint8_t* packet = transfer.output.data();
    for (size_t index = first; index < end; ++index) {
        const JobView job = Even ? table.row(index) : table[index];
        const Shape shape = Even ? first_shape : Shape(job, core_.max_packet);
        const ByteView output{packet + shape.passed_header, shape.output - shape.passed_header};
        if (table.ok[index] == 0) {
            // In place, a failed row is only read: a store could dirty a cache line that the next transfer is
            // filling.
            copies ? wipe(job.output) : require_zeros(job.output, index);
        } else if (job.sink != nullptr) {
            if (output.size != 0) job.sink->write({output.data, output.size});
        } else if (copies) {
            copy(job.output.data, output);
        }
        packet += in_whole_beats(shape.output);
    }
}

Transfer PacketBatch::pack(const Room& room) {
    return table_.is_even() ? pack_jobs<true>(room) : pack_jobs<false>(room);
}

void PacketBatch::parse(const Transfer& transfer) {
    table_.is_even() ? parse_jobs<true>(transfer) : parse_jobs<false>(transfer);
}

}  // namespace ascon::host::packet
