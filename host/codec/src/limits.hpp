// The largest builds that the codec can drive.
#pragma once

namespace ascon::codec {

constexpr unsigned max_slots = 8;
constexpr unsigned max_shares = 6;
constexpr unsigned interleavable_variants = 0xf;  // Those of SP 800-232.

}  // namespace ascon::codec
