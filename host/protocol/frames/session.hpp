// What the host remembers of one core: its build, the age of its seed, and the next sequence number.
#pragma once

#include "ascon/front/frames/wire.hpp"
#include "ascon/host/bytes.hpp"

namespace ascon::host::frames {

class Session {
public:
    Session();

    // Returns the size of the request.
    size_t pack_abort(MutableBytes request);
    // Whether the packet ends in the answer to the latest abort, which identifies the core. Throws
    // SetupError.
    bool accept_abort(ByteView packet);
    const wire::Identity& identity() const { return identity_; }

    uint16_t next_sequence() { return ++sequence_; }

    bool lacks_seed() const { return identity_.masking != 0 && !seeded_; }
    bool seed_is_due() const {
        return lacks_seed() || (identity_.masking != 0 && beats_since_seed_ >= beats_per_seed);
    }
    void count_seed() {
        seeded_ = true;
        beats_since_seed_ = 0;
    }
    void count_beats(size_t sent) { beats_since_seed_ += sent; }

private:
    // 1 MiB of requests, or about 2,300 short jobs.
    static constexpr size_t beats_per_seed = size_t{1} << 16;

    wire::Identity identity_;
    uint16_t sequence_ = 0;  // Of the latest transfer.
    bool seeded_ = false;
    size_t beats_since_seed_ = 0;
};

}  // namespace ascon::host::frames
