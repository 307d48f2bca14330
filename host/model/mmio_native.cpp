// The peripheral as native code. Its top keeps the registers in statics, so each model wires up its own.

#include "ascon/front/mmio/apb.hpp"
#include "ascon/front/mmio/axi_lite.hpp"
#include "ascon/front/mmio/peripheral.hpp"
#include "exports.hpp"
#include "mmio_ports.hpp"

namespace ascon_model_detail {

namespace mmio = ascon::mmio;

class NativeMmioCore {
public:
    struct Pins {
        uint32_t ap_rst_n;
#ifdef ASCON_AXI_LITE
        uint8_t s_axi_AWADDR, s_axi_WSTRB, s_axi_BRESP, s_axi_ARADDR, s_axi_RRESP;
        bool s_axi_AWVALID, s_axi_AWREADY, s_axi_WVALID, s_axi_WREADY, s_axi_BVALID, s_axi_BREADY;
        bool s_axi_ARVALID, s_axi_ARREADY, s_axi_RVALID, s_axi_RREADY;
        uint32_t s_axi_WDATA, s_axi_RDATA;
#else
        uint8_t s_apb_PADDR, s_apb_PSTRB;
        bool s_apb_PSEL, s_apb_PENABLE, s_apb_PWRITE, s_apb_PREADY, s_apb_PSLVERR;
        uint32_t s_apb_PWDATA, s_apb_PRDATA;
#endif
#ifdef ASCON_FRESH_PORT
        uint8_t fresh;
#endif
    };

    // The state holds keys, and a plain store before the memory is freed would be optimized away.
    ~NativeMmioCore() {
        volatile unsigned char* bytes = reinterpret_cast<unsigned char*>(this);
        for (size_t i = 0; i < sizeof *this; ++i) bytes[i] = 0;
    }

    Pins& pins() { return p_; }

    void settle() {
        const mmio::Answer answer = mmio::answer(control_, data_);
#ifdef ASCON_AXI_LITE
        const mmio::AxiResponse response = mmio::response_of(bus_, answer);
        p_.s_axi_AWREADY = p_.s_axi_WREADY = response.write_ready;
        p_.s_axi_BVALID = response.write_response_valid;
        p_.s_axi_ARREADY = response.read_address_ready;
        p_.s_axi_RVALID = response.read_response_valid;
        p_.s_axi_RDATA = response.read_data;
        p_.s_axi_BRESP = p_.s_axi_RRESP = response.code;
#else
        p_.s_apb_PREADY = answer.valid;
        p_.s_apb_PSLVERR = answer.refused;
        p_.s_apb_PRDATA = answer.data;
#endif
    }

    __attribute__((flatten)) void rise() {
#ifdef ASCON_AXI_LITE
        const mmio::AxiRequest request{p_.s_axi_AWADDR, p_.s_axi_AWVALID, p_.s_axi_WDATA,
                                       p_.s_axi_WSTRB,  p_.s_axi_WVALID,  p_.s_axi_BREADY,
                                       p_.s_axi_ARADDR, p_.s_axi_ARVALID, p_.s_axi_RREADY};
        const mmio::Access access = mmio::access_of(bus_, request);
        bus_ = p_.ap_rst_n == 0 ? mmio::AxiLite{}
                                : mmio::next_state(bus_, request, mmio::answer(control_, data_));
#else
        const mmio::ApbRequest request{p_.s_apb_PSEL,  p_.s_apb_PENABLE, p_.s_apb_PWRITE,
                                       p_.s_apb_PADDR, p_.s_apb_PWDATA,  p_.s_apb_PSTRB};
        const mmio::Access access = mmio::access_of(bus_, request);
        bus_ = p_.ap_rst_n == 0 ? mmio::Apb{} : mmio::next_state(bus_, request);
#endif
#ifdef ASCON_FRESH_PORT
        const uint8_t fresh = p_.fresh;
#else
        const uint8_t fresh = 0;
#endif
        const mmio::Control control = control_;
        const mmio::Data data = data_;
        mmio::step(control, data, access, fresh, control_, data_);
        if (p_.ap_rst_n == 0) control_ = {};
    }

private:
    Pins p_{};
    mmio::Control control_{};
    mmio::Data data_{};
#ifdef ASCON_AXI_LITE
    mmio::AxiLite bus_{};
#else
    mmio::Apb bus_{};
#endif
};

}  // namespace ascon_model_detail

const ascon_model_functions* ascon_model_library() {
    using namespace ascon_model_detail;
    return functions_of<MmioPorts<NativeMmioCore>>();
}
