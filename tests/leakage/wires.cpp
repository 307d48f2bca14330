// Follows each bit of a draw into the products of the kernel's own DOM datapath.
// Prints the products that get a mask, and the generator's wires that carry masks of several pairs of shares.
#include <cstdio>
#include <set>

#include "ascon/datapath/block/dom.hpp"
#include "ascon/datapath/block/masked.hpp"

using namespace ascon;

namespace {

using Gates = Masked<Dom>::GateGenerator;

Products products_of_zero(unsigned set_bit) {
    Gates::Random random{};
    random.put(set_bit, 1, 1);
    Dom::Control control{}, next_control{};
    control.multiplying = true;
    Dom::Data next{};
    Dom::step(control, Dom::Data{}, Order{}, random, next_control, next);
    return next.products;
}

unsigned ones(const State& s) {
    unsigned count = 0;
    for (const uint64_t row : s.x) count += __builtin_popcountll(row);
    return count;
}

}  // namespace

int main() {
    unsigned masked = 0, mixed_wires = 0;
    for (unsigned wire = 0; wire < Gates::per_clock; ++wire) {
        std::set<unsigned> pairs;
        for (unsigned clock = 0; clock < Dom::clocks_per_draw; ++clock) {
            const Products products = products_of_zero(clock * Gates::per_clock + wire);
            for (unsigned s = 0; s < shares; ++s) {
                for (unsigned t = 0; t < s; ++t) {
                    masked += ones(products.term[s][t]);
                    if (ones(products.term[s][t]) != 0) pairs.insert(pair_index(s, t));
                }
            }
        }
        mixed_wires += pairs.size() > 1;
    }
    std::printf("%u %u\n", masked, mixed_wires);
}
