// Feeds the beats on standard input to a core whose key register holds a key, as a reset in a job leaves it.
// Writes the beats that it answers to standard output.
#include <cstdio>

#include "ascon/front/frames/core.hpp"

int main() {
    static ascon::Core core;
    core.data.datapath.key = {{{0x0123456789ABCDEF, 0xFEDCBA9876543210}}, 0x55AA55AA};
    constexpr unsigned clocks_to_settle = 100;
    for (unsigned idle = 0; idle < clocks_to_settle;) {
        ascon::Input in{};
        if (ascon::wants_input(core)) {
            in.valid = std::fread(&in.beat, sizeof in.beat, 1, stdin) == 1;
            idle += in.valid ? 0 : 1;
        }
        const ascon::Core now = core;
        const ascon::Output out = ascon::step(now, in, core);
        if (out.valid && std::fwrite(&out.beat, sizeof out.beat, 1, stdout) != 1) return 1;
    }
    return 0;
}
