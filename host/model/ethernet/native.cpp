// Both directions of the Ethernet encryptor as native code, for the engine "sim".
#include <memory>

#include "ascon/front/ethernet/core.hpp"
#include "traffic.hpp"

namespace ascon {
namespace traffic {

class Storage {
public:
    template <unsigned Number, unsigned Rows, typename T>
    void table(const Access<T>& access, T& fetched) {
        struct Ram {
            T words[Rows];
        };
        if (!rams_[Number]) rams_[Number] = std::make_shared<Ram>();
        carry_out(access, static_cast<Ram*>(rams_[Number].get())->words, fetched);
    }

    // A block RAM gives no defined word when it is read and written at once. Here that word is spoiled.
    template <unsigned Number, unsigned Rows, typename T>
    void buffer(const Access<T>& access, T& fetched) {
        table<Number, Rows>(access, fetched);
        if (access.read.enable && access.write.enable && access.read.at % Rows == access.write.at % Rows)
            fetched = T{};
    }

    template <unsigned Number, unsigned Rows, typename T>
    void queue(const Access<T>& access, T& fetched) {
        buffer<Number, Rows>(access, fetched);
    }

private:
    std::shared_ptr<void> rams_[ethernet::ram_count];
};

class Encryptor {
public:
    static constexpr size_t width = ethernet::beat_bytes;

    Beat output(unsigned direction) const {
        const ethernet::Outputs out = ethernet::outputs(cores_[direction]);
        Beat beat{out.output_valid, out.beat.last, false, out.beat.keep, {}};
        std::copy_n(out.beat.bytes.at, size_t{width}, beat.bytes.begin());
        return beat;
    }

    bool is_ready() const { return ethernet::outputs(cores_[0]).input_ready; }

    void clock(unsigned direction, const Beat& beat, bool ready) {
        ethernet::Core& core = cores_[direction];
        ethernet::Inputs in{{beat.valid, beat.last, beat.bad, beat.keep, {}}, ready, requests_[direction]};
        std::copy_n(beat.bytes.begin(), size_t{width}, in.beat.bytes.at);
        const ethernet::Outputs out = ethernet::outputs(core);
        if (in.request.valid && out.answered) {
            requests_[direction] = {};
            answer_ = out.answer;
        }
        const auto d = static_cast<ethernet::Direction>(direction != 0);
        const ethernet::Core now = core;
        ethernet::carry_out(d, ethernet::step(d, now, in, core), core.data.fetched, storage_[direction]);
    }

    void begin_access(uint32_t address, bool write, uint32_t data) {
        requests_[address >> 8 & 1] = {true, write, static_cast<uint8_t>(address), data};
    }
    void clock_bus() {}
    bool has_answered() const { return !requests_[0].valid && !requests_[1].valid; }
    uint32_t answer() const { return answer_; }

    void reset() {
        for (ethernet::Core& core : cores_) core.control = {};
    }

private:
    ethernet::Core cores_[2] = {};
    Storage storage_[2];
    ethernet::Request requests_[2] = {};
    uint32_t answer_ = 0;
};

}  // namespace traffic
}  // namespace ascon

#include "exports.hpp"
