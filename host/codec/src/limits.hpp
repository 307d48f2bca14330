// The largest builds that the codec can drive.
#pragma once

namespace ascon::codec {

constexpr unsigned max_slots = 8;
constexpr unsigned max_shares = 6;

}  // namespace ascon::codec
