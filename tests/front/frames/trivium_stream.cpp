// Prints Trivium's key stream, and then the draws of two generators, for the seed 80 00 ... 00.
#include <cstdio>

#include "ascon/masking/generator.hpp"

namespace {

const ascon::Block seed{{0x80, 0}};

void print_bits(uint64_t bits, unsigned count) {
    for (unsigned i = 0; i < count; ++i) std::putchar((bits >> i & 1) != 0 ? '1' : '0');
}

void print_stream(uint16_t iv, unsigned steps_at_a_time) {
    ascon::Trivium trivium = ascon::Trivium::seeded(seed, iv);
    for (unsigned done = 0; done < 8000; done += steps_at_a_time) {
        print_bits(trivium.advance(steps_at_a_time), steps_at_a_time);
    }
    std::putchar('\n');
}

// Draws at uneven times, as stalls and waits would.
template <unsigned Size, unsigned Clocks>
void print_draws() {
    using Generator = ascon::Generator<Size, Clocks, 1>;
    typename Generator::Control control{};
    typename Generator::Data data{};
    Generator::seed(seed, control, data);
    for (unsigned clock = 0, draws = 0; draws < 12; ++clock) {
        const bool draw = !control.warming && Generator::full(control) && clock % 7 < 3;
        for (unsigned at = 0; draw && at < Size; ++at) print_bits(data.random.get(at, 1), 1);
        draws += draw ? 1 : 0;
        Generator::step(typename Generator::Control{control}, typename Generator::Data{data}, draw, control,
                        data);
    }
    std::putchar('\n');
}

}  // namespace

int main() {
    print_stream(0, 64);
    print_stream(0, 5);
    print_stream(1, 64);
    print_stream(2, 64);
    print_draws<320, 2>();
    print_draws<320, 1>();
}
