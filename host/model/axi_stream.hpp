// The two ends of an AXI-Stream: one that offers packets from memory, and one that stores and checks them.
#pragma once

#include <algorithm>
#include <cstring>

#include "ports.hpp"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "beats are copied to words in the host's byte order");

namespace ascon_model_detail {

constexpr size_t data_bytes = 16;

// The forward signals of one port. Where a port has no TKEEP, that counts as full.
template <size_t Bytes>
struct Beat {
    static constexpr uint32_t full = static_cast<uint32_t>((uint64_t{1} << Bytes) - 1);

    uint64_t data[Bytes / 8];
    uint32_t keep;
    bool last;
    bool valid;

    size_t size() const { return keep == full ? Bytes : __builtin_popcount(keep); }
};

template <size_t Bytes>
class InputPort {
public:
    // A beat that is on offer stays so until it is taken, and so does the junk outside its TKEEP.
    void offer(const ascon_stream& stream, bool stalls, uint64_t clock, Beat<Bytes>& beat) {
        if (!offering_) junk_ = junk_at(clock);
        beat.valid = !rests(stream) && (offering_ || !stalls);
        size_t left = 0;
        if (beat.valid) {
            const size_t end = stream.ends != nullptr ? stream.ends[stream.packets_done] : stream.size;
            left = end - std::min(stream.done, end);
        }
        beat.last = beat.valid ? left <= Bytes : (junk_ >> 31 & 1) != 0;
        if (left >= Bytes) {
            std::memcpy(beat.data, stream.data + stream.done, Bytes);
            beat.keep = beat.full;
            return;
        }
        uint64_t junk = junk_;
        for (uint64_t& word : beat.data) word = junk = ~junk * golden_ratio;
        if (left != 0) std::memcpy(beat.data, stream.data + stream.done, left);
        beat.keep = beat.valid ? (1U << left) - 1 : static_cast<uint32_t>(junk >> 32) & beat.full;
    }

    void advance(ascon_stream& stream, const Beat<Bytes>& beat, bool ready) {
        offering_ = beat.valid && !ready;
        if (!beat.valid || !ready) return;
        stream.done += beat.size();
        stream.packets_done += beat.last;
    }

private:
    bool offering_ = false;
    uint64_t junk_ = 0;
};

template <size_t Bytes>
class OutputPort {
public:
    static bool has_room(const ascon_stream& stream) {
        return !rests(stream) && stream.done + Bytes <= stream.size;
    }

    bool waiting() const { return waiting_.valid; }

    // Returns the AXI-Stream rule that the beat breaks, or null.
    const char* advance(ascon_stream& stream, const Beat<Bytes>& beat, bool ready) {
        if (const char* rule = broken_rule(beat)) return rule;
        waiting_.valid = false;
        if (!beat.valid) return nullptr;
        if (!ready) {
            waiting_ = beat;
            return nullptr;
        }
        std::memcpy(stream.data + stream.done, beat.data, Bytes);
        stream.done += beat.size();
        if (beat.last && stream.ends != nullptr) stream.ends[stream.packets_done] = stream.done;
        stream.packets_done += beat.last;
        return nullptr;
    }

private:
    const char* broken_rule(const Beat<Bytes>& beat) const {
        if (waiting_.valid) {
            if (!beat.valid) return "TVALID fell before the beat was taken";
            if (std::memcmp(beat.data, waiting_.data, Bytes) != 0)
                return "TDATA changed before the beat was taken";
            if (beat.last != waiting_.last) return "TLAST changed before the beat was taken";
            if (beat.keep != waiting_.keep) return "TKEEP changed before the beat was taken";
        }
        if (!beat.valid || beat.keep == beat.full) return nullptr;
        if (!beat.last) return "TKEEP is not full before TLAST";
        return (beat.keep & (beat.keep + 1)) != 0 ? "TKEEP has a gap" : nullptr;
    }

    Beat<Bytes> waiting_{};
};

}  // namespace ascon_model_detail
