// What a front end makes of a command's result: output bytes, or the verdict on a received tag.
#pragma once

#include "command.hpp"

namespace ascon {
namespace mode {

// `enables` and `big_endian` are the command's. The other bytes are key stream or state, and become zero.
inline Block output(const Result& result, ByteEnables enables, bool big_endian) {
    return keep_bytes(reorder(result.words, big_endian), enables);
}

// For a Verify command. A masked datapath gives the verdict with its result. Otherwise it lies in the
// `output` of that result, which must never leave the core: with the received tag it gives the right one.
inline bool tag_is_wrong(const Result& result, const Block& output) {
    return masked ? result.mismatch : (output.word[0] | output.word[1]) != 0;
}

}  // namespace mode
}  // namespace ascon
