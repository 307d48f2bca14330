#include "core.hpp"

#include "ascon/front/packet/format.hpp"

namespace test_board {

unsigned Core::count_keys() {
    namespace format = ascon::packet;
    const auto port = [](format::Record& beat, size_t size) {
        return ascon_stream{reinterpret_cast<uint8_t*>(&beat), size, 0, 1, 0, nullptr};
    };
    unsigned count = 0;
    for (uint8_t slot = 0; slot < 16; ++slot) {
        format::Descriptor empty{};
        empty.slot = slot;
        empty.request.sized = empty.request.last = true;
        format::Record descriptor = format::encode(empty), packet{}, output{}, result{};
        ascon_streams io{port(packet, 16), port(output, 16), {}, port(descriptor, 32), port(result, 32)};
        run(io, 1000);
        count += format::decode_report(result).verdict != format::Verdict::NoKey ? 1 : 0;
    }
    return count;
}

}  // namespace test_board
