// Runs the threshold core's S-box on every sharing of every column, and its tag comparison likewise. Prints
// the cases, the wrong ones, the sharings of a result that are not as likely as the others, and the
// comparison's telling views: with fresh bits, and then without.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "ascon/datapath/word/ti_serial.hpp"

namespace {

using Core = ascon::WordTiSerial;
constexpr unsigned rows = ascon::state_words;
constexpr unsigned bits = Core::lanes * rows;

unsigned joined(unsigned shares) { return (shares ^ shares >> rows ^ shares >> 2 * rows) & 31; }

unsigned substituted(unsigned column) {
    ascon::State state{};
    for (unsigned row = 0; row < rows; ++row) state.x[row] = column >> row & 1;
    state = ascon::substitute(state);
    unsigned result = 0;
    for (unsigned row = 0; row < rows; ++row) result |= (state.x[row] & 1) << row;
    return result;
}

unsigned substituted_shares(unsigned shares, unsigned fresh) {
    constexpr unsigned column_without_constant = 8;
    Core::Data data{}, next{};
    for (unsigned bit = 0; bit < bits; ++bit) data.lane[bit / rows].state.x[bit % rows] = shares >> bit & 1;
    ascon::WordCommand command{};
    command.round = true;
    Core::Control next_control{};
    Core::step({Core::primed | column_without_constant}, data, command, true, fresh, next_control, next);
    unsigned result = 0;
    for (unsigned bit = 0; bit < bits; ++bit)
        result |= next.lane[bit / rows].state.x[bit % rows] >> 63 << bit;
    return result;
}

unsigned parity(unsigned three) { return (three ^ three >> 1 ^ three >> 2) & 1; }

unsigned compared_shares(unsigned mismatch, unsigned difference, unsigned fresh) {
    Core::Data data{}, next{};
    for (unsigned s = 0; s < Core::lanes; ++s) {
        data.mismatch[s] = (mismatch >> s & 1) != 0;
        data.lane[s].state.x[0] = difference >> s & 1;
    }
    ascon::WordCommand command{};
    command.compare = command.show = true;
    command.bytes = ascon::whole_word;
    Core::Control next_control{};
    Core::step({Core::primed}, data, command, true, fresh, next_control, next);
    return (next.mismatch[0] ? 1 : 0) | (next.mismatch[1] ? 2 : 0) | (next.mismatch[2] ? 4 : 0);
}

// A share's gate sees two of the shares and two of the fresh bits, and a clock later two of the results.
// Counts how often the odds of that view depend on the unmasked operands.
unsigned telling_views(unsigned draws) {
    unsigned telling = 0;
    for (const unsigned seen : {3U, 6U, 5U}) {
        std::vector<std::vector<unsigned>> odds(4, std::vector<unsigned>(1U << 12));
        for (unsigned i = 0; i < 64 * draws; ++i) {
            const unsigned result = compared_shares(i & 7, i >> 3 & 7, i >> 6);
            ++odds[2 * parity(i) + parity(i >> 3)][((i & 0777) | result << 9) & seen * 01111];
        }
        telling += odds.size() - std::count(odds.begin(), odds.end(), odds[0]);
    }
    return telling;
}

}  // namespace

int main() {
    for (const unsigned draws : {16U, 1U}) {
        std::vector<unsigned> counts(1U << bits);
        unsigned wrong = 0;
        for (unsigned i = 0; i < draws << bits; ++i) {
            const unsigned result = substituted_shares(i / draws, i % draws);
            wrong += joined(result) != substituted(joined(i / draws)) ? 1 : 0;
            ++counts[result];
        }
        const size_t even = std::count(counts.begin(), counts.end(), draws);
        std::printf("%u %u %zu %u\n", draws << bits, wrong, counts.size() - even, telling_views(draws));
    }
}
