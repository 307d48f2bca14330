// Feeds the beats on standard input to a core that holds a key and a state, as a reset in a job leaves it.
// Writes the beats that it answers to standard output.
#include <cstdio>
#include <cstring>

#include "ascon/front/frames/core.hpp"

int main() {
    static ascon::Core core;
    std::memset(&core.data.datapath, 1, sizeof core.data.datapath);  // Ones are also valid as flags.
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
