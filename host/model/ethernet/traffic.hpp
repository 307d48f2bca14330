// What lies around one direction of a model: a source of frames and a sink for them, each paced as a MAC is.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <random>
#include <stdexcept>
#include <vector>

namespace ascon {
namespace traffic {

struct Beat {
    bool valid = false;
    bool last = false;
    bool bad = false;
    uint64_t keep = 0;
    std::array<uint8_t, 64> bytes{};
};

struct Frame {
    std::vector<uint8_t> bytes;
    bool bad = false;
    uint64_t clock = 0;  // Of its first beat.
};

struct Pace {
    // The line carries `bytes` in `clocks`. Without bytes, nothing but the port limits the rate.
    uint32_t bytes;
    uint32_t clocks;
    uint32_t growth;  // What a frame gains on its way to that line.
    uint32_t stalls;  // Of 256 clocks, at random.
};

// When the line is free, in steps of which a byte has `clocks` and a clock has `bytes`.
class Line {
public:
    Pace pace{};

    bool is_free(uint64_t clock) {
        const bool stalls = pace.stalls != 0 && dice_() % 256 < pace.stalls;
        return !stalls && (pace.bytes == 0 || free_at_ < (clock + 1) * pace.bytes);
    }

    // A MAC has a beat in hand, so the line loses no time if the next one comes a clock late.
    void carry(uint64_t clock, size_t bytes) {
        free_at_ = std::max(free_at_ + pace.bytes, clock * pace.bytes) - pace.bytes + bytes * pace.clocks;
    }

    // The padding, the FCS, the gap and the next preamble.
    void end_frame(size_t bytes) {
        free_at_ += (std::max<size_t>(bytes + pace.growth, 60) + 24 - bytes) * pace.clocks;
    }

    void set(const Pace& wanted) {
        pace = wanted;
        free_at_ = 0;
    }

private:
    uint64_t free_at_ = 0;
    std::minstd_rand dice_{1};  // NOLINT(bugprone-random-generator-seed): runs have to repeat.
};

class Source {
public:
    Line line;
    std::deque<Frame> frames;
    std::vector<uint64_t> starts;  // The clock of each frame's first beat.

    const Beat& offer(uint64_t clock, size_t width) {
        if (beat_.valid || frames.empty() || !line.is_free(clock)) return beat_;
        const Frame& frame = frames.front();
        count_ = std::min(width, frame.bytes.size() - sent_);
        beat_.valid = true;
        beat_.last = sent_ + count_ == frame.bytes.size();
        beat_.bad = beat_.last && frame.bad;
        beat_.keep = count_ == 64 ? ~uint64_t{0} : (uint64_t{1} << count_) - 1;
        beat_.bytes.fill(0xA5);  // What lies beyond TKEEP must not matter.
        std::copy_n(frame.bytes.data() + sent_, count_, beat_.bytes.begin());
        return beat_;
    }

    void taken(uint64_t clock) {
        if (sent_ == 0) starts.push_back(clock);
        line.carry(clock, count_);
        sent_ += count_;
        beat_.valid = false;
        if (!beat_.last) return;
        line.end_frame(sent_);
        frames.pop_front();
        sent_ = 0;
    }

    void reset() {
        frames.clear();
        sent_ = 0;
        beat_.valid = false;
    }

private:
    Beat beat_;
    size_t sent_ = 0;
    size_t count_ = 0;
};

// It refuses all that a MAC would, and any data on the wires that is no part of a frame.
class Sink {
public:
    Line line;
    std::deque<Frame> frames;

    bool take(uint64_t clock, const Beat& beat, size_t width) {
        const bool changed =
            beat.bytes != earlier_.bytes || beat.keep != earlier_.keep || beat.last != earlier_.last;
        if (waiting_ && (changed || !beat.valid))
            throw std::runtime_error("a beat changed before it was taken");
        if (!beat.valid && !frame_.bytes.empty()) throw std::runtime_error("a frame has a gap");
        if (!beat.valid && changed && knows_wires_)
            throw std::runtime_error("the output changed without TVALID");
        const bool ready = line.is_free(clock);
        earlier_ = beat;
        knows_wires_ = true;
        waiting_ = beat.valid && !ready;
        if (beat.valid && ready) store(clock, beat, width);
        return ready;
    }

    void reset() {
        frame_ = {};
        waiting_ = knows_wires_ = false;
    }

private:
    void store(uint64_t clock, const Beat& beat, size_t width) {
        const auto count = static_cast<size_t>(__builtin_popcountll(beat.keep));
        if (count == 0 || (beat.keep & (beat.keep + 1)) != 0 || (count < width && !beat.last))
            throw std::runtime_error("TKEEP has a hole");
        if (std::any_of(beat.bytes.data() + count, beat.bytes.data() + width,
                        [](uint8_t b) { return b != 0; }))
            throw std::runtime_error("a byte beyond TKEEP is not zero");
        if (frame_.bytes.empty()) frame_.clock = clock;
        frame_.bytes.insert(frame_.bytes.end(), beat.bytes.data(), beat.bytes.data() + count);
        line.carry(clock, count);
        if (!beat.last) return;
        line.end_frame(frame_.bytes.size());
        frames.push_back(std::move(frame_));
        frame_ = {};
    }

    Frame frame_;
    Beat earlier_;
    bool waiting_ = false;
    bool knows_wires_ = false;
};

}  // namespace traffic
}  // namespace ascon
