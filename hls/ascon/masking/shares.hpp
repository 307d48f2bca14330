// Values in shares, and the register that a masked key and nonce arrive and stay in.
#pragma once

#include "../mode/block/command.hpp"

namespace ascon {

constexpr unsigned shares = config::shares;
constexpr unsigned share_pairs = shares * (shares - 1) / 2;

// The value is the XOR of the shares. Only share 0 gets constants and inversions.
template <typename T>
struct Shared {
    T share[shares];
};

// Assigning `Shared<T>{}` would make a loop over pointers, behind which Vitis HLS cannot split an array.
template <typename T>
void clear(Shared<T>& value) {
    for (unsigned s = 0; s < shares; ++s) {
#pragma HLS UNROLL
        value.share[s] = T{};
    }
}

// Numbers the unordered pairs of different shares.
constexpr unsigned pair_index(unsigned s, unsigned t) {
    return s > t ? s * (s - 1) / 2 + t : t * (t - 1) / 2 + s;
}

// Joins the shares. Its input must be a register that is zero whenever the value is not public.
template <typename T>
T unmask(const Shared<T>& value) {
    T sum = value.share[0];
    for (unsigned s = 1; s < shares; ++s) {
#pragma HLS UNROLL
        sum = sum ^ value.share[s];
    }
    return sum;
}

// One share of key and nonce, in wire order. It fills from the top, two bytes at a time.
struct Secrets {
    uint32_t key_head;
    Block key;
    Block nonce;
};

inline Secrets shift_in(const Secrets& s, uint16_t lane) {
    return {static_cast<uint32_t>(s.key_head >> 16 | s.key.word[0] << 16),
            {{s.key.word[0] >> 16 | s.key.word[1] << 48, s.key.word[1] >> 16 | s.nonce.word[0] << 48}},
            {{s.nonce.word[0] >> 16 | s.nonce.word[1] << 48, s.nonce.word[1] >> 16 | uint64_t{lane} << 48}}};
}

inline Operands secret_operands(const Command& command, const Secrets& s) {
    const Key key{reorder(s.key, command.big_endian), static_cast<uint32_t>(reverse_bytes(s.key_head) >> 32)};
    Operands o = key_operands(command, key);
    o.nonce = reorder(s.nonce, command.big_endian);
    return o;
}

}  // namespace ascon
