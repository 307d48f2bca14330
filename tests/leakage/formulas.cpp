// Builds an XOR from two gates, so that the net between them is too large to write out.
// Prints how many random cases were that large, gave the formula of one plain XOR, and told an OR from it.
#include <cstdio>
#include <random>

#include "../../python/ascon_hls/leakage/native/polynomials.hpp"

using namespace leakage;

namespace {

constexpr unsigned registers = 30, products = 80;
// Truth tables, which repeat over the unused inputs.
constexpr uint64_t a = 0xAAAAAAAAAAAAAAAA, b = 0xCCCCCCCCCCCCCCCC, c = 0xF0F0F0F0F0F0F0F0;

Id add_gate(Circuit& circuit, uint64_t truth, const std::array<Id, gate_inputs>& inputs) {
    circuit.gates.push_back({inputs, truth});
    return circuit.nets() - 1;
}

Id add_quadratic_form(Circuit& circuit, std::mt19937& random, Id first, Id count) {
    const auto any = [&] { return static_cast<Id>(net::first_register + first + random() % count); };
    Id sum = net::one;
    for (unsigned i = 0; i < products; ++i) sum = add_gate(circuit, a ^ (b & c), {sum, any(), any()});
    return sum;
}

}  // namespace

int main() {
    unsigned large = 0, equal = 0, different = 0;
    for (unsigned seed = 0; seed < 20; ++seed) {
        std::mt19937 random(seed);
        Circuit circuit;
        circuit.next.resize(registers);
        const Id x = add_quadratic_form(circuit, random, 0, 16),
                 y = add_quadratic_form(circuit, random, 14, 16);
        const Id plain = add_gate(circuit, a ^ b, {x, y});
        const Id neither = add_gate(circuit, ~(a | b), {x, y});
        const Id built = add_gate(circuit, ~((a & b) | c), {x, y, neither});
        const Id either = add_gate(circuit, ~a, {neither});

        Polynomials polynomials(circuit);
        Ids values(circuit.sources(), net::one + 1);
        values[net::zero] = net::zero;
        values[net::one] = net::one;
        polynomials.evaluate(values);
        large += polynomials[polynomials.of_all_nets()[built]].opaque;
        equal += polynomials.of(built) == polynomials.of(plain);
        const Id other = polynomials.of(either);
        different += polynomials[other].degree > 2;
    }
    std::printf("%u %u %u\n", large, equal, different);
}
