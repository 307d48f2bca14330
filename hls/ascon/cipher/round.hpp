// The Ascon round (SP 800-232, section 3), in the pieces that the datapaths put registers between.
#pragma once

#include <stdint.h>

#include "variants.hpp"

namespace ascon {

constexpr unsigned state_words = 5;

struct State {
    uint64_t x[state_words];
};

inline State operator^(const State& a, const State& b) {
    return {{a.x[0] ^ b.x[0], a.x[1] ^ b.x[1], a.x[2] ^ b.x[2], a.x[3] ^ b.x[3], a.x[4] ^ b.x[4]}};
}

inline State operator&(const State& a, const State& b) {
    return {{a.x[0] & b.x[0], a.x[1] & b.x[1], a.x[2] & b.x[2], a.x[3] & b.x[3], a.x[4] & b.x[4]}};
}

inline State operator~(const State& s) { return {{~s.x[0], ~s.x[1], ~s.x[2], ~s.x[3], ~s.x[4]}}; }

inline uint64_t rotate_right(uint64_t word, unsigned bits) {
    return word >> bits | word << ((64 - bits) % 64);
}

// Rounds are numbered so that every permutation ends with round 11.
inline uint8_t round_constant(unsigned round) {
    return static_cast<uint8_t>((~round & 15) << 4 | (round & 15));
}

inline State add_constant(State s, uint64_t constant) {
    s.x[2] ^= constant;
    return s;
}

// The S-box is mix_in, chi, mix_out and invert. Only chi is not linear.
inline State mix_in(State s) {
    s.x[0] ^= s.x[4];
    s.x[4] ^= s.x[3];
    s.x[2] ^= s.x[1];
    return s;
}

// Row i of the result is row i + 1 of `s`.
inline State next_row(const State& s) { return {{s.x[1], s.x[2], s.x[3], s.x[4], s.x[0]}}; }

inline State chi(const State& s) { return s ^ (~next_row(s) & next_row(next_row(s))); }

inline State mix_out(State s) {
    s.x[1] ^= s.x[0];
    s.x[0] ^= s.x[4];
    s.x[3] ^= s.x[2];
    return s;
}

inline State invert(State s) {
    s.x[2] = ~s.x[2];
    return s;
}

inline State substitute(const State& s) { return invert(mix_out(chi(mix_in(s)))); }

inline State diffuse(const State& s) {
    return {{s.x[0] ^ rotate_right(s.x[0], 19) ^ rotate_right(s.x[0], 28),
             s.x[1] ^ rotate_right(s.x[1], 61) ^ rotate_right(s.x[1], 39),
             s.x[2] ^ rotate_right(s.x[2], 1) ^ rotate_right(s.x[2], 6),
             s.x[3] ^ rotate_right(s.x[3], 10) ^ rotate_right(s.x[3], 17),
             s.x[4] ^ rotate_right(s.x[4], 7) ^ rotate_right(s.x[4], 41)}};
}

inline State round(const State& s, uint8_t constant) {
    return diffuse(substitute(add_constant(s, constant)));
}

// The same state. A LUT mapper that sees across the layers of several rounds merges them, and then needs half
// as many LUTs again as with one LUT for each bit of each layer.
inline State behind_boundary(State s) {
#pragma ascon_hls boundary variable = s
    return s;
}

inline State layered_round(const State& s, uint8_t constant) {
    return diffuse(behind_boundary(substitute(add_constant(s, constant))));
}

}  // namespace ascon
