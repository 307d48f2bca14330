// A bus master for the peripheral. `Core` has `pins()`, whose members are named as the module's ports,
// `settle()`, after which the outputs can be read, and `rise()`.
#pragma once

#include <cstring>
#include <type_traits>

#include "ports.hpp"

namespace ascon_model_detail {

template <typename Pins>
constexpr auto has_axi(const Pins* pins)
    -> decltype(static_cast<void>(pins->s_axi_AWVALID), std::true_type{}) {
    return {};
}
constexpr std::false_type has_axi(const void* /*pins*/) { return {}; }

template <typename Pins>
auto set_fresh(Pins* pins, uint64_t& dice) -> decltype(static_cast<void>(pins->fresh)) {
    pins->fresh = draw(dice) & 15;
}
inline void set_fresh(void* /*pins*/, uint64_t& /*dice*/) {}

template <typename Core>
class MmioPorts : public Ports {
public:
    static const char* front() { return "mmio"; }
    static const char* bus() { return HasAxi::value ? "axi-lite" : "apb"; }

    void reset() {
        release(core_.pins(), HasAxi{});
        core_.pins().ap_rst_n = 0;
        settle();
        core_.rise();
        core_.pins().ap_rst_n = 1;
        // The peripheral has to see PSEL low once, before it trusts a setup clock.
        settle();
        core_.rise();
        error_.clear();
    }

    int run(ascon_streams& streams, uint64_t max_clocks) {
        ascon_stream &in = streams.input, &out = streams.output;
        ascon_access access;
        for (const uint64_t start = clocks_; error_.empty() && !rests(in) && clocks_ - start < max_clocks;) {
            if (input_stalls() || in.done + sizeof access > in.size || out.done + sizeof access > out.size) {
                idle();
                continue;
            }
            std::memcpy(&access, in.data + in.done, sizeof access);
            deadline_ = clocks_ + longest_wait;
            access.refused = transfer(core_.pins(), access.address, access.write != 0, access.word, HasAxi{});
            if (access.write != 0) access.word = 0;
            std::memcpy(out.data + out.done, &access, sizeof access);
            in.done += sizeof access;
            out.done += sizeof access;
            in.packets_done = out.packets_done = in.done == in.size ? 1 : 0;
        }
        return result(rests(in));
    }

private:
    using HasAxi = decltype(has_axi(&std::declval<Core&>().pins()));

    // Several permutations of the slowest datapath.
    static constexpr uint64_t longest_wait = 50000;

    // An access that never ended has left its signals up.
    template <typename Pins>
    static void release(Pins& p, std::false_type /*apb*/) {
        p.s_apb_PSEL = p.s_apb_PENABLE = 0;
    }

    template <typename Pins>
    static void release(Pins& p, std::true_type /*axi*/) {
        p.s_axi_AWVALID = p.s_axi_WVALID = p.s_axi_ARVALID = 0;
    }

    void settle() {
        set_fresh(&core_.pins(), masks_);
        core_.settle();
    }

    void rise() {
        core_.rise();
        ++clocks_;
    }

    void idle() {
        settle();
        rise();
    }

    // Runs the next clock up to its outputs, unless time is up.
    bool in_time() {
        if (clocks_ >= deadline_) error_ = "an access did not end within 50,000 clocks";
        settle();
        return error_.empty();
    }

    // Each returns whether the access was refused.
    template <typename Pins>
    bool transfer(Pins& p, uint8_t address, bool write, uint32_t& word, std::false_type /*apb*/) {
        p.s_apb_PSEL = 1;
        p.s_apb_PWRITE = write;
        p.s_apb_PADDR = address;
        p.s_apb_PWDATA = write ? word : static_cast<uint32_t>(junk_at(clocks_));
        p.s_apb_PSTRB = write ? 0xF : 0;
        idle();
        p.s_apb_PENABLE = 1;
        for (; in_time() && p.s_apb_PREADY == 0; rise()) {
            if (p.s_apb_PRDATA != 0) error_ = "PRDATA is not zero in a wait state";
        }
        if (!write) word = p.s_apb_PRDATA;
        const bool refused = p.s_apb_PSLVERR != 0;
        rise();
        release(p, HasAxi{});
        return refused;
    }

    template <typename Pins>
    bool transfer(Pins& p, uint8_t address, bool write, uint32_t& word, std::true_type /*axi*/) {
        p.s_axi_AWADDR = p.s_axi_ARADDR = address;
        p.s_axi_WDATA = write ? word : static_cast<uint32_t>(junk_at(clocks_));
        p.s_axi_WSTRB = 0xF;
        p.s_axi_AWVALID = p.s_axi_WVALID = write;
        p.s_axi_ARVALID = !write;
        bool refused = false;
        for (bool ended = false; !ended;) {
            p.s_axi_BREADY = p.s_axi_RREADY = !output_stalls();
            if (!in_time()) break;
            const bool address_taken = (write ? p.s_axi_AWREADY : p.s_axi_ARREADY) != 0;
            const bool data_taken = p.s_axi_WREADY != 0;
            ended = (write ? p.s_axi_BVALID : p.s_axi_RVALID) != 0 && p.s_axi_BREADY != 0;
            refused = (write ? p.s_axi_BRESP : p.s_axi_RRESP) != 0;
            if (!write) word = p.s_axi_RDATA;
            rise();
            if (address_taken) p.s_axi_AWVALID = p.s_axi_ARVALID = 0;
            if (data_taken) p.s_axi_WVALID = 0;
        }
        return refused;
    }

    Core core_;
    uint64_t deadline_ = 0;
    uint64_t masks_ = 0;  // A model hides nothing, so these need not be secret.
};

}  // namespace ascon_model_detail
