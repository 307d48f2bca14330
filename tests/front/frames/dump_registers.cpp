// Feeds the beats on standard input to a core, then writes all its data registers to standard output.
// A short last beat is an abort. An argument asks for a reset that many clocks after the last beat.
// Build it with -fpack-struct=1, so that there are no padding bytes.
#include <cstdio>
#include <cstdlib>

#include "ascon/front/frames/core.hpp"

int main(int argc, char** argv) {
    static ascon::Core core;
    constexpr unsigned clocks_to_settle = 5000;
    long until_reset = argc > 1 ? std::strtol(argv[1], nullptr, 10) : -1;
    for (unsigned idle = 0; idle < clocks_to_settle;) {
        ascon::Input in{};
        if (ascon::wants_input(core)) {
            const size_t bytes = std::fread(&in.beat, 1, sizeof in.beat, stdin);
            in.valid = bytes != 0;
            in.abort = bytes < sizeof in.beat;
            idle += in.valid ? 0 : 1;
        }
        const ascon::Core now = core;
        ascon::step(now, in, core);
        if (std::feof(stdin) != 0 && until_reset-- == 0) core.control = ascon::Control{};
    }
    return std::fwrite(&core.data, sizeof core.data, 1, stdout) == 1 ? 0 : 1;
}
