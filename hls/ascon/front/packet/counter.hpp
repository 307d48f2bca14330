// The one counter from which all counting keys take their nonces.
// It only rises, and no reset reaches it, so no count is given twice while the core has power.
#pragma once

#include <stdint.h>

namespace ascon {
namespace packet {

struct NonceCounter {
    uint64_t unused;  // The lowest count that may still be given.
    bool spent;       // The last count is used once, and never wraps round to the first.

    // Leaves behind all that is below `count`, and `count` itself if it is `used`.
    NonceCounter move_to(uint64_t count, bool used) const {
        return {count + (used ? 1 : 0), spent || (used && count == ~uint64_t{0})};
    }
};

}  // namespace packet
}  // namespace ascon
