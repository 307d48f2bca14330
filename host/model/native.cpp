// The kernel as native code, behind the output register and the stall rule of the lowered module.
#include <new>

#include "ascon/core.hpp"
#include "driver.hpp"

namespace ascon_model_detail {

class NativeCore {
public:
    // The state holds keys, and a plain store before the memory is freed would be optimized away.
    ~NativeCore() {
        volatile unsigned char* bytes = reinterpret_cast<unsigned char*>(this);
        for (size_t i = 0; i < sizeof *this; ++i) bytes[i] = 0;
    }

    // As in hardware, the registers without a reset keep running meanwhile.
    void reset() {
        for (unsigned i = 0; i < reset_clocks; ++i) {
            Stream ignored;
            clock(Stream{}, false, ignored);
            state_.control = ascon::Control{};
            output_.valid = false;
        }
    }

    bool clock(const Stream& input, bool output_ready, Stream& output) {
        output = output_;
        if (output_.valid && !output_ready) return false;

        const ascon::Core now = state_;
        const bool input_ready = ascon::wants_input(now);
        ascon::Input in{};
        in.valid = input_ready && input.valid;
        in.abort = input.keep >> (beat_bytes - 1) == 0;
        in.beat = {input.data[0], input.data[1]};

        const ascon::Output out = ascon::step(now, in, state_);
        output_.valid = out.valid;
        if (out.valid) output_ = {{out.beat.low, out.beat.high}, full_keep, out.last, true};
        return input_ready;
    }

    static const char* violation() { return nullptr; }

private:
    ascon::Core state_{};
    Stream output_{};
};

}  // namespace ascon_model_detail

struct ascon_model : ascon_model_detail::Driver<ascon_model_detail::NativeCore> {};

#include "exports.inc"
