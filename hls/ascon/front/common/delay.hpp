// A value's last `Length` clocks.
#pragma once

namespace ascon {

template <typename T, unsigned Length>
struct Delay {
    T after[Length];  // `after[n]` went in n + 1 clocks ago.

    const T& out() const { return after[Length - 1]; }

    void shift(const T& in, Delay& next) const {
        next.after[0] = in;
        for (unsigned i = 1; i < Length; ++i) {
#pragma HLS UNROLL
            next.after[i] = after[i - 1];
        }
    }
};

}  // namespace ascon
