// A value in two shares, for logic that is written for first order alone, whatever the build's order is.
#pragma once

namespace ascon {

template <typename T>
struct TwoShares {
    T share[2];
};

}  // namespace ascon
