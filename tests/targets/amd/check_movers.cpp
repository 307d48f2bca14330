// Checks the movers on buffers of exact size, so that AddressSanitizer sees any access past them.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <vector>

#include "movers/record_movers.hpp"

namespace {

using ascon::mover::End;
using ascon::mover::Report;
using ascon::mover::word_bytes;
using Bytes = std::vector<uint8_t>;
using Stream = hls::stream<AxisBeat>;

constexpr uint8_t untouched = 0xEE;

void require(bool holds, const char* claim, size_t size) {
    if (holds) return;
    std::printf("not so for %zu bytes: %s\n", size, claim);
    std::exit(1);
}

size_t whole_words(size_t bytes) { return (bytes + word_bytes - 1) / word_bytes; }

// No byte is zero, so that a cleared lane shows.
uint8_t pattern(size_t i) { return static_cast<uint8_t>(1 + i % 251); }

void send(Stream& stream, uint32_t size) {
    Bytes bytes(whole_words(size) * word_bytes);
    for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = pattern(i);
    ascon_mm2s(reinterpret_cast<const MemoryWord*>(bytes.data()), size, stream);
}

struct Received {
    Bytes memory;
    Report report;
};

Received receive(Stream& stream, uint32_t capacity, uint32_t idle_limit = 0) {
    Received got{Bytes(capacity, untouched), {0, End::Idle, 0}};
    MemoryWord report = 0;
    ascon_s2mm(reinterpret_cast<MemoryWord*>(got.memory.data()), &report, capacity, idle_limit, stream);
    std::memcpy(&got.report, &report, sizeof got.report);
    return got;
}

void check_framing(uint32_t size) {
    Stream stream;
    send(stream, size);
    for (size_t at = 0; at < size; at += word_bytes) {
        AxisBeat beat = stream.read();
        const uint64_t keep = (1U << std::min<size_t>(size - at, word_bytes)) - 1;
        require(beat.keep.to_uint64() == keep && beat.strb.to_uint64() == keep, "TKEEP covers the data",
                size);
        require((beat.last.to_uint64() != 0) == (at + word_bytes >= size), "only the end has TLAST", size);
        require(beat.data.range(7, 0).to_uint64() == pattern(at), "byte 0 is TDATA[7:0]", size);
    }
    require(stream.empty(), "there is no further beat", size);
}

void check_round_trip(uint32_t size, uint32_t spare) {
    Stream stream;
    send(stream, size);
    send(stream, 1);
    const size_t stored = whole_words(size) * word_bytes;
    const Received got = receive(stream, stored + spare);
    require(got.report.end == End::Last && got.report.bytes == size, "the report gives the size", size);
    for (size_t i = 0; i < got.memory.size(); ++i) {
        const uint8_t due = i < size ? pattern(i) : i < stored ? 0 : untouched;
        require(got.memory[i] == due, "memory holds the packet, then zeros to the word's end", size);
    }
    require(receive(stream, word_bytes).report.bytes == 1, "the next packet is left for the next run", size);
}

void check_overflow(uint32_t capacity) {
    constexpr uint32_t size = 9000;
    const uint32_t fits = capacity / word_bytes * word_bytes;
    Stream stream;
    send(stream, size);
    const Report first = receive(stream, capacity).report;
    require(first.end == End::Full && first.bytes == fits, "a full buffer ends the run", capacity);
    const Received rest = receive(stream, 2 * size);
    require(rest.report.end == End::Last && rest.report.bytes == size - fits, "the rest follows", capacity);
    require(rest.memory[0] == pattern(fits), "no beat is lost between the runs", capacity);
}

void check_silence(uint32_t size) {
    Stream packet;
    Stream unfinished;
    send(packet, size + word_bytes);
    for (size_t i = 0; i < size / word_bytes; ++i) unfinished.write(packet.read());
    packet.read();
    const Report report = receive(unfinished, 2 * size + word_bytes, 50).report;
    require(report.end == End::Idle && report.bytes == size, "a silent stream ends the run", size);
}

// Both senders of records, into the receiver. `room` is in records.
void check_records(uint32_t count, uint32_t room) {
    constexpr uint32_t record_bytes = 32;
    std::vector<RecordWord> sent(count);
    for (uint32_t i = 0; i < count; ++i) {
        for (unsigned word = 0; word < 4; ++word) sent[i].range(64 * word + 63, 64 * word) = 4 * i + word;
    }
    for (const auto send_records : {ascon_keys, ascon_descriptors}) {
        hls::stream<RecordBeat> stream;
        send_records(sent.data(), count * record_bytes, stream);
        std::vector<RecordWord> stored(room);
        RecordWord report = 0;
        ascon_results(stored.data(), &report, room * record_bytes, 50, stream);
        const uint64_t moved = std::min(count, room);
        const End end = count == 0 ? End::Idle : count <= room ? End::Last : End::Full;
        require(report.range(63, 0).to_uint64() == (static_cast<uint64_t>(end) << 32 | moved * record_bytes),
                "the report counts records", count);
        for (uint32_t i = 0; i < 4 * moved; ++i) {
            require(stored[i / 4].range(i % 4 * 64 + 63, i % 4 * 64).to_uint64() == i, "records come whole",
                    count);
        }
        for (uint64_t i = moved; i < count; ++i) stream.read();
        require(stream.empty(), "no record is added", count);
    }
}

}  // namespace

int main() try {
    check_framing(0);
    for (const uint32_t size : {1, 8, 15, 16, 17, 24, 4080, 4095, 4096, 4097, 8192, 8193, 70001}) {
        check_framing(size);
        check_round_trip(size, 0);
        check_round_trip(size, 40);
    }
    for (const uint32_t capacity : {0, 15, 16, 31, 4096, 4111, 4112, 8192}) check_overflow(capacity);
    for (const uint32_t size : {0, 16, 4096, 4112}) check_silence(size);
    for (const uint32_t count : {0, 1, 256, 257, 600, 601}) check_records(count, 600);
    std::puts("ok");
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
