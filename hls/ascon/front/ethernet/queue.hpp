// The pointers of a first-in, first-out queue in a RAM. The RAM's output register is the queue's head.
#pragma once

#include "../common/ram.hpp"

namespace ascon {
namespace ethernet {

// Its user sees to it that it is never quite full.
template <unsigned Depth>
struct Queue {
    uint16_t written;
    uint16_t read;
    bool has_head;
    bool half_full;

    template <typename T>
    Access<T> step(bool push, const T& value, bool pop, Queue& next) const {
        const bool fetches = written != read && (pop || !has_head);
        if (push) next.written = (written + 1) % Depth;
        if (fetches) next.read = (read + 1) % Depth;
        next.has_head = fetches || (has_head && !pop);
        next.half_full = ((written - read) & Depth / 2) != 0;
        return {{fetches, read}, {push, written, value}};
    }
};

}  // namespace ethernet
}  // namespace ascon
