// APB in front of the peripheral. A transfer cannot be withdrawn, so work may begin in its setup clock, which
// saves a wait state. But some bridges have no setup clock: they hold PSEL high while idle, and mark a
// transfer by PENABLE alone. So work waits for PENABLE until the master has shown that it is not one of them.
#pragma once

#include "registers.hpp"

namespace ascon {
namespace mmio {

struct ApbRequest {
    bool select;
    bool enable;
    bool write;
    uint8_t address;
    uint32_t data;
    uint8_t strobes;
};

struct Apb {
    bool has_deselected;
    // PSEL can also be decoded from such a bridge's idle address. That looks like the setup of a read.
    bool has_set_up_write;
};

inline Apb next_state(const Apb& bus, const ApbRequest& r) {
    return {bus.has_deselected || !r.select,
            bus.has_set_up_write || (bus.has_deselected && r.select && r.write && !r.enable)};
}

inline Access access_of(const Apb& bus, const ApbRequest& r) {
    const bool valid = r.select && (r.enable || next_state(bus, r).has_set_up_write);
    return {valid, r.write, r.address, r.data, r.strobes};
}

}  // namespace mmio
}  // namespace ascon
