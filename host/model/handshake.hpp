// Checks the AXI-Stream rules on a core's output port.
#pragma once

#include "driver.hpp"

namespace ascon_model_detail {

class HandshakeChecker {
public:
    // Takes the port as it is just before each clock edge.
    void observe(const Stream& port, bool ready) {
        if (!violation_) violation_ = broken_rule(port);
        previous_ = port;
        stalled_ = port.valid && !ready;
    }

    const char* violation() const { return violation_; }

private:
    const char* broken_rule(const Stream& port) const {
        if (stalled_) {
            if (!port.valid) return "m_axis_TVALID fell before the beat was taken";
            if (port.data[0] != previous_.data[0] || port.data[1] != previous_.data[1]) {
                return "m_axis_TDATA changed before the beat was taken";
            }
            if (port.last != previous_.last) return "m_axis_TLAST changed before the beat was taken";
            if (port.keep != previous_.keep) return "m_axis_TKEEP changed before the beat was taken";
        }
        return port.valid && port.keep != full_keep ? "m_axis_TKEEP is not full" : nullptr;
    }

    Stream previous_{};
    bool stalled_ = false;
    const char* violation_ = nullptr;
};

}  // namespace ascon_model_detail
