// What ascon_s2mm tells the host. This header needs none of AMD's.
#pragma once

#include <stdint.h>

namespace ascon {
namespace mover {

constexpr unsigned word_bytes = 16;

// No value is zero, so a wiped buffer never reads as a report.
enum class End : uint32_t { Last = 1, Full, Idle };

// One little-endian memory word.
struct Report {
    uint32_t bytes;  // Stored, counting the final beat by its TKEEP.
    End end;
    uint64_t reserved;
};

}  // namespace mover
}  // namespace ascon
