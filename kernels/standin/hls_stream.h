// A stand-in for AMD's hls_stream.h: a port during one clock when lowering, and a queue in native code.
#pragma once

#ifdef __SYNTHESIS__

namespace hls {

// The translator sets `offered` and `valid` before the call, and wires the port from what the call left here.
template <typename Beat>
struct stream {
    bool empty() const { return !valid; }
    Beat read() {
        repeated |= taken;
        taken = true;
        return offered;
    }
    void write(const Beat& beat) {
        repeated |= written;
        sent = beat;
        written = true;
    }

    Beat offered;
    Beat sent;
    // A word each, so that no multiplexer is shared between the flags.
    alignas(8) bool valid;
    alignas(8) bool taken;
    alignas(8) bool written;
    alignas(8) bool repeated;
};

}  // namespace hls

#else

#include <deque>
#include <stdexcept>

namespace hls {

template <typename Beat>
class stream {
public:
    bool empty() const { return beats_.empty(); }
    Beat read() {
        if (beats_.empty())
            throw std::underflow_error("a blocking read of an empty stream would never return");
        const Beat beat = beats_.front();
        beats_.pop_front();
        return beat;
    }
    void write(const Beat& beat) { beats_.push_back(beat); }

private:
    std::deque<Beat> beats_;
};

}  // namespace hls

#endif
