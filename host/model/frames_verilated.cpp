// The kernel's Verilog, from the open flow or from Vitis, as simulated by Verilator.

#include "exports.hpp"
#include "frames_ports.hpp"
#include "simulation.hpp"

namespace ascon_model_detail {

class VerilatedCore : Simulation {
public:
    void reset() {
        top_.ap_rst_n = 0;
        for (unsigned i = 0; i < reset_clocks; ++i) {
            drive(DataBeat{}, false);
            rise();
        }
        top_.ap_rst_n = 1;
    }

    bool clock(const DataBeat& input, bool output_ready, DataBeat& output) {
        drive(input, output_ready);
        for (unsigned i = 0; i < 2; ++i) {
            output.data[i] = top_.m_axis_TDATA[2 * i] | uint64_t{top_.m_axis_TDATA[2 * i + 1]} << 32;
        }
        output.keep = top_.m_axis_TKEEP;
        output.last = top_.m_axis_TLAST != 0;
        output.valid = top_.m_axis_TVALID != 0;
        const bool input_ready = top_.s_axis_TREADY != 0;
        rise();
        return input_ready;
    }

private:
    void drive(const DataBeat& input, bool output_ready) {
        for (unsigned i = 0; i < 4; ++i) {
            top_.s_axis_TDATA[i] = static_cast<uint32_t>(input.data[i / 2] >> 32 * (i % 2));
        }
        top_.s_axis_TKEEP = top_.s_axis_TSTRB = static_cast<uint16_t>(input.keep);
        top_.s_axis_TLAST = input.last;
        top_.s_axis_TVALID = input.valid;
        top_.m_axis_TREADY = output_ready;
        settle();
    }
};

}  // namespace ascon_model_detail

const ascon_model_functions* ascon_model_library() {
    using namespace ascon_model_detail;
    return functions_of<FramesPorts<VerilatedCore>>();
}
