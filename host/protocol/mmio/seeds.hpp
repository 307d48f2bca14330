// The seeds of a masked peripheral that has a generator of its own.
#pragma once

#include "protocol/mmio/script.hpp"

namespace ascon::host::mmio {

class Seeds {
public:
    // The core has been reset.
    void start(bool has_generator) {
        has_generator_ = has_generator;
        accesses_ = accesses_per_seed;
    }

    void count(size_t accesses) { accesses_ += accesses; }

    // Between jobs. Returns whether a seed was due.
    bool renew(Script& script) {
        if (!has_generator_ || accesses_ < accesses_per_seed) return false;
        accesses_ = 0;
        uint32_t seed[3];
        const MutableBytes bytes{reinterpret_cast<uint8_t*>(seed), sizeof seed};
        // The core refuses a seed of zeros.
        do {
            fill_random(bytes);
        } while ((seed[0] | seed[1]) == 0);
        script.send(map::at::seed, bytes);
        wipe(bytes);
        return true;
    }

private:
    // About 2,300 short jobs.
    static constexpr size_t accesses_per_seed = size_t{1} << 17;

    bool has_generator_ = false;
    size_t accesses_ = 0;
};

}  // namespace ascon::host::mmio
