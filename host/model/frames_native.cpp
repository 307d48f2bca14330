// The kernel as native code, behind the output register and the stall rule of the lowered module.
#include <utility>

#include "ascon/front/frames/core.hpp"
#include "exports.hpp"
#include "frames_ports.hpp"

namespace ascon_model_detail {

class NativeCore {
public:
    NativeCore() = default;
    NativeCore(const NativeCore&) = delete;
    NativeCore& operator=(const NativeCore&) = delete;

    // The state holds keys, and a plain store before the memory is freed would be optimized away.
    ~NativeCore() {
        volatile unsigned char* bytes = reinterpret_cast<unsigned char*>(this);
        for (size_t i = 0; i < sizeof *this; ++i) bytes[i] = 0;
    }

    // As in hardware, the registers without a reset keep running meanwhile.
    void reset() {
        for (unsigned i = 0; i < reset_clocks; ++i) {
            DataBeat ignored;
            clock(DataBeat{}, false, ignored);
            now_->control = ascon::Control{};
            output_.valid = false;
        }
    }

    bool clock(const DataBeat& input, bool output_ready, DataBeat& output) {
        output.valid = output_.valid;
        if (output_.valid) {
            output = output_;
            if (!output_ready) return false;
        }
        const ascon::Core& now = *now_;
        ascon::Core& next = *next_;
        std::swap(now_, next_);
        if (!ascon::wants_input(now)) {
            step_without_input(now, next, output_);
            return false;
        }
        if (expects_payload(now)) {
            step_with_input<true>(now, input, next, output_);
        } else {
            step_with_input<false>(now, input, next, output_);
        }
        return true;
    }

private:
    static bool expects_payload(const ascon::Core& now) { return now.control.sequencer.slots[0].frame.open; }

    // Two states take turns behind restricted references, so that a clock reads only the registers that it
    // uses. Given a local copy, GCC loads and spills them all, which takes twice as long.
    static void step(const ascon::Core& now, const ascon::Input& in, ascon::Core& next, DataBeat& output) {
        // In pieces, as GCC copies a whole struct with a slow string instruction.
        auto* to = reinterpret_cast<unsigned char*>(&next);
        const auto* from = reinterpret_cast<const unsigned char*>(&now);
#pragma GCC unroll 32
        for (size_t at = 0; at < sizeof now; at += 16) {
            std::memcpy(to + at, from + at, std::min<size_t>(16, sizeof now - at));
        }
        const ascon::Output out = ascon::step(now, in, next);
        output.valid = out.valid;
        if (out.valid) output = {{out.beat.low, out.beat.high}, DataBeat::full, out.last, true};
    }

    // Most clocks take no beat, and this copy of `step` is compiled without the logic for one.
    __attribute__((flatten, noinline)) static void step_without_input(const ascon::Core& __restrict now,
                                                                      ascon::Core& __restrict next,
                                                                      DataBeat& __restrict output) {
        if (ascon::wants_input(now)) __builtin_unreachable();
        step(now, ascon::Input{}, next, output);
    }

    // The copy for payload is compiled without the grammar of headers, where data would branch at random.
    template <bool Payload>
    __attribute__((flatten, noinline)) static void step_with_input(const ascon::Core& __restrict now,
                                                                   const DataBeat& input,
                                                                   ascon::Core& __restrict next,
                                                                   DataBeat& __restrict output) {
        if (expects_payload(now) != Payload) __builtin_unreachable();
        ascon::Input in{};
        in.valid = input.valid;
        in.abort = input.keep >> (data_bytes - 1) == 0;
        in.beat = {input.data[0], input.data[1]};
        step(now, in, next, output);
    }

    ascon::Core states_[2]{};
    ascon::Core* now_ = &states_[0];
    ascon::Core* next_ = &states_[1];
    DataBeat output_{};
};

}  // namespace ascon_model_detail

const ascon_model_functions* ascon_model_library() {
    using namespace ascon_model_detail;
    return functions_of<FramesPorts<NativeCore>>();
}
