// A round in first-order domain-oriented masking, on a state that is stored as the standard writes it.
//
//     clock 1   the products of one share with the other, under masks -> `CrossTerms`
//     clock 2   each share's own S-box, plus its cross terms, through the linear layer -> the state
//
// The state stands still in between, so the terms within one share need no register.
#pragma once

#include "../../cipher/round.hpp"
#include "../../masking/two_shares.hpp"

namespace ascon {

// No term may read one row in both shares. Four of the S-box's outputs have one product, of different rows.
// Output 1 has x1 x2 + x1 x3 + x2 x3, which takes three terms: x1, x2 or x3 of share 0, times the other two
// of share 1.
struct CrossTerms {
    TwoShares<State> of;
    uint64_t third;  // For output 1 of share 0.
};

inline State one_sided_products(const State& a, const State& b, uint64_t output_1) {
    return {{a.x[1] & (b.x[0] ^ b.x[4] ^ b.x[2]), output_1, a.x[3] & b.x[4], a.x[0] & (b.x[3] ^ b.x[4]),
             a.x[1] & (b.x[0] ^ b.x[4])}};
}

// `a` and `b` are the shares, after the round constant. The third term borrows the mask of row 2, which no
// logic reads together with it.
inline CrossTerms cross_terms(const State& a, const State& b, const State& masks) {
    const uint64_t borrowed = masks.x[2];
    return {{{one_sided_products(a, b, a.x[1] & (b.x[2] ^ b.x[3])) ^ masks,
              one_sided_products(b, a, (a.x[2] & (b.x[1] ^ b.x[3])) ^ borrowed) ^ masks}},
            (a.x[3] & (b.x[1] ^ b.x[2])) ^ borrowed};
}

// Share `s` after the round. Only share 0 keeps the S-box's inversion.
inline State finish_round(unsigned s, const State& share, const CrossTerms& terms) {
    State sum = substitute(share) ^ terms.of.share[s];
    if (s == 0) sum.x[1] ^= terms.third;
    return diffuse(choose(s == 0, sum, invert(sum)));
}

}  // namespace ascon
