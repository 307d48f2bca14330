// Masked forms of the S-box.
#pragma once

#include "bits.hpp"
#include "guard_table.hpp"
#include "shares.hpp"

namespace ascon {

// Domain-oriented masking (Gross, Mangard and Korak). term[s][t] multiplies share s by share t.
// The terms must pass through a register before they are summed, or glitches join the shares.
struct Products {
    State term[shares][shares];
};

inline void clear(Products& products) {
    for (unsigned i = 0; i < shares * shares; ++i) {
#pragma HLS UNROLL
        products.term[i / shares][i % shares] = State{};
    }
}

// One mask per row, column and pair of shares.
struct Masks {
    State pair[larger(share_pairs, 1)];
};

// A draw is made in `Clocks` parts, which pass over the same wires in turn. A row takes the same wires of
// every part: one that carried the masks of two pairs would let a single probe do the work of two.
template <unsigned Width, unsigned Clocks, unsigned Size>
uint64_t mask_row(const Bits<Size>& random, unsigned row) {
    constexpr unsigned wires = Width / Clocks;
    uint64_t bits = 0;
    for (unsigned part = 0; part < Clocks; ++part) {
#pragma HLS UNROLL
        bits |= random.get(part * (Size / Clocks) + row * wires, wires) << part * wires;
    }
    return bits;
}

template <unsigned Width, unsigned Clocks, unsigned Size>
Masks fresh_masks(const Bits<Size>& random) {
    Masks masks{};
    for (unsigned i = 0; i < share_pairs * state_words; ++i) {
#pragma HLS UNROLL
        masks.pair[i / state_words].x[i % state_words] = mask_row<Width, Clocks>(random, i);
    }
    return masks;
}

// Each output of the S-box is one product plus linear terms. With x1 added to x2 in front of the register,
// no stored row is in both factors of a product, so no cone sees a row in two shares. It is its own inverse.
inline State separate_factors(State s) {
    s.x[2] ^= s.x[1];
    return s;
}

inline State left_factors(const State& a) { return {{a.x[1], a.x[2], a.x[3], a.x[3] ^ a.x[4], a.x[1]}}; }

inline State right_factors(const State& a) {
    return {{a.x[0] ^ a.x[2] ^ a.x[4], a.x[1] ^ a.x[3], a.x[4], a.x[0], a.x[0] ^ a.x[4]}};
}

// Within one domain the term is the plain S-box.
inline State inner_term(const State& a) { return substitute(separate_factors(a)); }

inline Products multiply(const Shared<State>& a, const Masks& masks) {
    Products p{};
    for (unsigned s = 0; s < shares; ++s) {
#pragma HLS UNROLL
        for (unsigned t = 0; t < shares; ++t) {
#pragma HLS UNROLL
            if (s == t) p.term[s][t] = inner_term(a.share[s]);
            if (s != t)
                p.term[s][t] =
                    (left_factors(a.share[s]) & right_factors(a.share[t])) ^ masks.pair[pair_index(s, t)];
        }
    }
    return p;
}

// Share s of the S-box's output. Only share 0 keeps the inversion that its inner term made.
inline State integrate(const Products& p, unsigned s) {
    State sum{};
    for (unsigned t = 0; t < shares; ++t) {
#pragma HLS UNROLL
        sum = sum ^ p.term[s][t];
    }
    return choose(s == 0, sum, invert(sum));
}

// With zero operands the products are a fresh sharing of the S-box's output for zero. Adding this to one
// of them makes it a fresh sharing of `substituted`.
inline State remasking_term(const State& substituted) { return invert(substituted); }

// Changing of the guards (Daemen): the mask of a column is share 0 of a column `guard_offset` further on.
constexpr unsigned guard_offset = 11;

// The inputs of an S-box are sums over parts of these sets of columns. A guard must not link two of them.
constexpr bool links_one_sum(unsigned offset) {
    constexpr unsigned sets = 3;
    constexpr unsigned size = 5;
    const unsigned columns[sets][size] = {{0, 19, 28, 7, 41}, {0, 1, 6, 61, 39}, {0, 7, 41, 10, 17}};
    // GCC 8, which Vitis HLS simulates with, cannot evaluate nested range-for loops at compile time.
    for (unsigned set = 0; set < sets; ++set) {
        for (unsigned pair = 0; pair < size * size; ++pair) {
            if ((columns[set][pair / size] + offset) % 64 == columns[set][pair % size]) return true;
        }
    }
    return false;
}

static_assert(!links_one_sum(guard_offset), "the guard offset joins two columns of one diffused bit");

inline Masks second_order_guards(const Shared<State>& a) {
    Masks masks{};
    for (unsigned i = 0; i < share_pairs * state_words; ++i) {
#pragma HLS UNROLL
        const Guard guard = second_order_guard(i / state_words, i % state_words);
        masks.pair[i / state_words].x[i % state_words] =
            rotate_right(a.share[guard.share].x[guard.row], guard.offset);
    }
    return masks;
}

inline Masks guards(const Shared<State>& a) {
    if (shares == 3) return second_order_guards(a);
    Masks masks{};
    for (unsigned row = 0; row < state_words; ++row) {
#pragma HLS UNROLL
        masks.pair[0].x[row] = rotate_right(a.share[0].x[row], guard_offset);
    }
    return masks;
}

// A slice of 32 columns takes its guards from itself, so they lie either 14 columns on or 18 back.
constexpr unsigned half_guard_offset = 14;

static_assert(!links_one_sum(half_guard_offset) && !links_one_sum(half_guard_offset + 32),
              "the guard offset of a slice joins two columns of one diffused bit");

inline Masks guards_of_lower_half(const Shared<State>& a) {
    Masks masks{};
    for (unsigned row = 0; row < state_words; ++row) {
#pragma HLS UNROLL
        const uint64_t half = low_bits(a.share[0].x[row], 32);
        masks.pair[0].x[row] = half >> half_guard_offset | half << (32 - half_guard_offset);
    }
    return masks;
}

// One output share of the threshold implementation (Bilgin et al.). It never sees the third input share.
inline State threshold_term(const State& u, const State& v) {
    const State u1 = next_row(u);
    const State v1 = next_row(v);
    return chi(u) ^ (u1 & next_row(v1)) ^ (next_row(u1) & v1);
}

// Rows 3 and 4 of those shares are not uniform. They are refreshed from the column before, and column 0
// from two fresh bits.
inline State previous_column(const State& s, uint64_t fresh) {
    return {{0, 0, 0, s.x[3] << 1 | (fresh & 1), s.x[4] << 1 | (fresh >> 1 & 1)}};
}

}  // namespace ascon
