// The peripheral's Verilog, from the open flow or from Vitis, as simulated by Verilator.

#include "exports.hpp"
#include "mmio_ports.hpp"
#include "simulation.hpp"

namespace ascon_model_detail {

struct VerilatedMmioCore : Simulation {
    Vcore& pins() { return top_; }
    using Simulation::rise;
    using Simulation::settle;
};

}  // namespace ascon_model_detail

const ascon_model_functions* ascon_model_library() {
    using namespace ascon_model_detail;
    return functions_of<MmioPorts<VerilatedMmioCore>>();
}
