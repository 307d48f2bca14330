#include "mover_runs.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "movers/record_movers.hpp"

namespace test_board {
namespace {

// The movers get exactly the words that their run names, so ASan sees any access past them.
template <typename Word>
std::vector<Word> load_words(const Place& place, size_t bytes) {
    std::vector<Word> words((bytes + sizeof(Word) - 1) / sizeof(Word));
    if (place.offset % sizeof(Word) != 0) throw std::invalid_argument("a run starts inside a word");
    if (place.offset + words.size() * sizeof(Word) > place.buffer->device.size())
        throw std::out_of_range("a run exceeds its buffer");
    std::memcpy(words.data(), &place.buffer->device[place.offset], words.size() * sizeof(Word));
    return words;
}

template <typename Word>
void store_words(const std::vector<Word>& words, const Place& place) {
    std::memcpy(&place.buffer->device[place.offset], words.data(), words.size() * sizeof(Word));
}

template <typename Word, typename Beat>
std::vector<uint8_t> send(void (*mover)(const Word*, uint32_t, hls::stream<Beat>&), const Place& memory,
                          uint32_t bytes) {
    hls::stream<Beat> beats;
    mover(load_words<Word>(memory, bytes).data(), bytes, beats);
    std::vector<uint8_t> packet;
    while (!beats.empty()) {
        const Beat beat = beats.read();
        const auto* const first = reinterpret_cast<const uint8_t*>(beat.data.words);
        packet.insert(packet.end(), first, first + __builtin_popcountll(beat.keep.to_uint64()));
    }
    return packet;
}

template <typename Word, typename Beat>
void receive(void (*mover)(Word*, Word*, uint32_t, uint32_t, hls::stream<Beat>&), const Place& memory,
             const Place* report, uint32_t capacity, const std::vector<uint8_t>& packet, bool ended) {
    hls::stream<Beat> beats;
    for (size_t at = 0; at < packet.size(); at += sizeof(Word)) {
        const size_t size = std::min(sizeof(Word), packet.size() - at);
        Beat beat{};
        std::memcpy(beat.data.words, &packet[at], size);
        beat.keep = beat.strb = (uint64_t{1} << size) - 1;
        beat.last = ended && at + size == packet.size();
        beats.write(beat);
    }
    std::vector<Word> words = load_words<Word>(memory, capacity);
    std::vector<Word> summary = report != nullptr ? load_words<Word>(*report, 1) : std::vector<Word>(1);
    // Any idle time has already passed.
    mover(words.data(), summary.data(), capacity, 1, beats);
    store_words(words, memory);
    if (report != nullptr) store_words(summary, *report);
}

}  // namespace

std::vector<uint8_t> run_sender(Mover mover, const Place& memory, uint32_t bytes) {
    if (mover == Mover::Mm2s) return send(ascon_mm2s, memory, bytes);
    return send(mover == Mover::Keys ? ascon_keys : ascon_descriptors, memory, bytes);
}

void run_receiver(Mover mover, const Place& memory, const Place* report, uint32_t capacity,
                  const std::vector<uint8_t>& packet, bool ended) {
    mover == Mover::S2mm ? receive(ascon_s2mm, memory, report, capacity, packet, ended)
                         : receive(ascon_results, memory, report, capacity, packet, ended);
}

}  // namespace test_board
