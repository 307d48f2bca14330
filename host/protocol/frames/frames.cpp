#include "protocol/frames/frames.hpp"

#include "protocol/shares.hpp"

namespace ascon::host::frames {

uint64_t most_beats(const JobView& job, bool masked) {
    const Variant& v = variant_table[job.variant];
    const auto phase = [&](uint64_t bytes) {
        const uint64_t beats = whole_beats(bytes, bytes_per_beat(v)) + 1;
        return beats + beats / wire::max_frame_beats + 1;
    };
    const uint64_t start_length_and_status = (masked ? 1 + Frames::max_start_beats : 4) + 2 + 1;
    return start_length_and_status + phase(job.associated.bytes.size) + phase(job.message.bytes.size) +
           phase(job.length);
}

Frame Frames::begin_seed() {
    truncated_ = false;
    stage_ = Stage::End;
    store_beat(scratch_.data(), {});
    // A core refuses a seed of zeros.
    do {
        fill_random({scratch_.data(), wire::seed_bytes});
    } while (load_beat(scratch_.data()).low == 0);
    return start_frame(wire::seed_variant, scratch_.data(), 1, wire::seed_bytes);
}

uint32_t Frames::write_shared_start(unsigned shares) {
    const Shares split(*job_, shares);
    const size_t beats = split.size() / wire::lane_bytes;
    scratch_.fill(0);
    for (size_t beat = 0; beat < beats; ++beat) {
        for (unsigned share = 0; share < shares; ++share) {
            std::memcpy(&scratch_[beat * beat_bytes + wire::first_lane_byte + share * wire::lane_bytes],
                        split[share] + beat * wire::lane_bytes, wire::lane_bytes);
        }
    }
    return static_cast<uint32_t>(beats + 1);
}

}  // namespace ascon::host::frames
