// The packet engine's Verilog, from the open flow or from Vitis, as simulated by Verilator.

#include "exports.hpp"
#include "packet_ports.hpp"
#include "simulation.hpp"

namespace ascon_model_detail {

class VerilatedPacketCore : Simulation {
public:
    void clock(const PacketInputs& in, bool reset, PacketOutputs& out) {
        top_.ap_rst_n = !reset;
        std::memcpy(&top_.s_key_TDATA[0], in.key.data, record_bytes);
        top_.s_key_TVALID = in.key.valid;
        std::memcpy(&top_.s_descriptor_TDATA[0], in.descriptor.data, record_bytes);
        top_.s_descriptor_TVALID = in.descriptor.valid;
        std::memcpy(&top_.s_axis_TDATA[0], in.data.data, data_bytes);
        top_.s_axis_TKEEP = static_cast<uint16_t>(in.data.keep);
        top_.s_axis_TLAST = in.data.last;
        top_.s_axis_TVALID = in.data.valid;
        top_.m_axis_TREADY = in.data_ready;
        top_.m_result_TREADY = in.result_ready;
        settle();

        out.key_ready = top_.s_key_TREADY != 0;
        out.descriptor_ready = top_.s_descriptor_TREADY != 0;
        out.data_ready = top_.s_axis_TREADY != 0;
        out.data = {{}, top_.m_axis_TKEEP, top_.m_axis_TLAST != 0, top_.m_axis_TVALID != 0};
        std::memcpy(out.data.data, &top_.m_axis_TDATA[0], data_bytes);
        out.result = {{}, Beat<record_bytes>::full, top_.m_result_TLAST != 0, top_.m_result_TVALID != 0};
        std::memcpy(out.result.data, &top_.m_result_TDATA[0], record_bytes);
        rise();
    }
};

}  // namespace ascon_model_detail

const ascon_model_functions* ascon_model_library() {
    using namespace ascon_model_detail;
    return functions_of<PacketPorts<VerilatedPacketCore>>();
}
