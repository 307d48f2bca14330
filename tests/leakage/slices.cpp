// Runs the kernel's own masked S-box on every input of one column.
// Prints the cases, the wrong results, and the sharings that do not come up equally often.
#include <cstdio>
#include <vector>

#include "ascon/datapath/block/ti.hpp"

using namespace ascon;

namespace {

struct Tally {
    uint64_t cases = 0, wrong = 0;
    std::vector<uint32_t> outcomes;  // By the unshared input, and what has to be uniform for it.
};

unsigned column(const State& s, unsigned at) {
    unsigned value = 0;
    for (unsigned row = 0; row < state_words; ++row) value |= (s.x[row] >> at & 1) << row;
    return value;
}

State in_column(unsigned value, unsigned at) {
    State s{};
    for (unsigned row = 0; row < state_words; ++row) s.x[row] = uint64_t{value >> row & 1} << at;
    return s;
}

// Bit `bit` of the numbers from `first` to `first` + 63, one to a column.
uint64_t counting(uint64_t first, unsigned bit) {
    constexpr uint64_t low[] = {0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
                                0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
    return bit < 6 ? low[bit] : 0 - (first >> bit & 1);
}

// The five bits of every eighth column, one to a byte.
uint64_t columns(const State& s, unsigned first) {
    uint64_t bytes = 0;
    for (unsigned row = 0; row < state_words; ++row) bytes |= (s.x[row] >> first & 0x0101010101010101) << row;
    return bytes;
}

Tally dom() {
    Tally tally{uint64_t{1} << 5 * (shares + share_pairs), 0, std::vector<uint32_t>(1 << 5 * shares)};
    for (uint64_t first = 0; first < tally.cases; first += 64) {
        Shared<State> in, out;
        Masks masks;
        for (unsigned bit = 0; bit < 5 * shares; ++bit) in.share[bit / 5].x[bit % 5] = counting(first, bit);
        for (unsigned bit = 0; bit < 5 * share_pairs; ++bit)
            masks.pair[bit / 5].x[bit % 5] = counting(first, 5 * shares + bit);
        const State plain = unmask(in);
        for (State& share : in.share) share = separate_factors(share);
        const Products products = multiply(in, masks);
        for (unsigned s = 0; s < shares; ++s) out.share[s] = integrate(products, s);
        const State errors = unmask(out) ^ substitute(plain);
        tally.wrong +=
            __builtin_popcountll(errors.x[0] | errors.x[1] | errors.x[2] | errors.x[3] | errors.x[4]);
        out.share[0] = plain;
        for (unsigned start = 0; start < 8; ++start) {
            uint64_t bytes[shares];
            for (unsigned s = 0; s < shares; ++s) bytes[s] = columns(out.share[s], start);
            for (unsigned byte = 0; byte < 8; ++byte) {
                unsigned outcome = 0;
                for (const uint64_t share : bytes) outcome = outcome << 5 | (share >> 8 * byte & 31);
                ++tally.outcomes[outcome];
            }
        }
    }
    return tally;
}

// Column 0 takes four fresh bits, and column 1 takes them from column 0. The output shares must be
// uniform together with the four bits that the column hands on.
Tally threshold() {
    Tally tally{2 << 19, 0, std::vector<uint32_t>(2 << 19)};
    for (unsigned i = 0; i < tally.cases; ++i) {
        const unsigned at = i >> 19, guards = i >> 15 & 15;
        Threshold::Data data{};
        for (unsigned s = 0; s < shares; ++s) {
            const unsigned before = at == 1 && s < 2 ? (guards >> 2 * s & 3) << 3 : 0;
            data.state.share[s] = in_column(i >> 5 * s & 31, at) ^ in_column(before, 0);
        }
        const Shared<State> out = Threshold::substitute_shares(data, at == 0 ? guards : 0);
        const State plain = unmask(data.state);
        tally.wrong += column(unmask(out), at) != column(substitute(plain), at);
        unsigned outcome = at << 5 | column(plain, at);
        for (unsigned s = 0; s < 2; ++s) {
            outcome = (outcome << 5 | column(out.share[s], at)) << 2 | column(data.state.share[s], at) >> 3;
        }
        ++tally.outcomes[outcome];
    }
    return tally;
}

}  // namespace

int main() {
    const Tally tally = config::masking == 2 ? threshold() : dom();
    unsigned uneven = 0;
    for (const uint32_t count : tally.outcomes) uneven += count != tally.cases / tally.outcomes.size();
    std::printf("%llu %llu %u\n", static_cast<unsigned long long>(tally.cases),
                static_cast<unsigned long long>(tally.wrong), uneven);
}
