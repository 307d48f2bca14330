// The Ethernet encryptor's Verilog, with its wrapper, for the engine "rtl". A clock runs only when it is
// needed.
#include <cstring>

#include "Vcore.h"
#include "traffic.hpp"

namespace ascon {
namespace traffic {

class Encryptor {
public:
    static constexpr size_t width = sizeof(Vcore::s_plain_TDATA);

    Encryptor() {
        top_.tx_rst_n = top_.rx_rst_n = top_.s_axi_BREADY = top_.s_axi_RREADY = 1;
        top_.s_axi_WSTRB = 0xF;
        tick(top_.s_axi_aclk);
        top_.s_axi_aresetn = 1;
    }

    Beat output(unsigned direction) const {
        return direction == 0
                   ? read(top_.m_line_TVALID, top_.m_line_TLAST, top_.m_line_TKEEP, &top_.m_line_TDATA)
                   : read(top_.m_plain_TVALID, top_.m_plain_TLAST, top_.m_plain_TKEEP, &top_.m_plain_TDATA);
    }

    bool is_ready() const { return top_.s_plain_TREADY != 0; }

    void clock(unsigned direction, const Beat& beat, bool ready) {
        const bool sends = direction == 0;
        (sends ? top_.s_plain_TVALID : top_.s_line_TVALID) = beat.valid;
        (sends ? top_.s_plain_TLAST : top_.s_line_TLAST) = beat.last;
        (sends ? top_.s_plain_TUSER : top_.s_line_TUSER) = beat.bad;
        (sends ? top_.s_plain_TKEEP : top_.s_line_TKEEP) = beat.keep;
        std::memcpy(sends ? &top_.s_plain_TDATA : &top_.s_line_TDATA, beat.bytes.data(), width);
        (sends ? top_.m_line_TREADY : top_.m_plain_TREADY) = ready;
        tick(sends ? top_.tx_clk : top_.rx_clk);
    }

    void begin_access(uint32_t address, bool write, uint32_t data) {
        top_.s_axi_AWADDR = top_.s_axi_ARADDR = address % 512;
        top_.s_axi_WDATA = data;
        top_.s_axi_AWVALID = top_.s_axi_WVALID = write;
        top_.s_axi_ARVALID = !write;
        answered_ = false;
    }

    void clock_bus() {
        const bool accepted = top_.s_axi_AWREADY || top_.s_axi_ARREADY;
        answered_ = top_.s_axi_BVALID || top_.s_axi_RVALID;
        tick(top_.s_axi_aclk);
        if (accepted) top_.s_axi_AWVALID = top_.s_axi_WVALID = top_.s_axi_ARVALID = top_.s_axi_WDATA = 0;
    }

    bool has_answered() const { return answered_; }
    uint32_t answer() const { return top_.s_axi_RDATA; }

    // For one clock, which the wrapper's register delays by another.
    void reset() {
        for (unsigned clocks = 0; clocks < 2; ++clocks) {
            top_.tx_rst_n = top_.rx_rst_n = clocks;
            for (unsigned direction = 0; direction < 2; ++direction) clock(direction, {}, false);
        }
    }

private:
    static Beat read(bool valid, bool last, uint64_t keep, const void* data) {
        Beat beat{valid, last, false, keep, {}};
        std::memcpy(beat.bytes.data(), data, width);
        return beat;
    }

    void tick(CData& wire) {
        for (const CData level : {0, 1}) {
            wire = level;
            top_.eval();
        }
    }

    VerilatedContext context_;
    Vcore top_{&context_};
    bool answered_ = false;
};

}  // namespace traffic
}  // namespace ascon

#include "exports.hpp"
