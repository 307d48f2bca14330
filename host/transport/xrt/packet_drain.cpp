// A fault or a killed host can leave descriptors without their packets, or packets without their descriptors.
// Every later packet would then be encrypted from the wrong bytes, and pass. So a drain proves that both
// inputs are empty, with probes, which are descriptors that take one packet up to its TLAST:
//
// 1. It sends a probe, and filler until that is answered. No older descriptor is left then.
// 2. It sends a random token, and one probe at a time until the token comes out. No older packet is left
// then.
//
// Time only decides when to start again, and never that the core is empty.
#include <optional>

#include "protocol/packet/records.hpp"
#include "transport/xrt/movers.hpp"

namespace ascon::host {
namespace {

namespace format = ascon::packet;

class Drain {
public:
    Drain(Movers& movers, std::chrono::milliseconds timeout)
        : movers_(movers), records_(*movers.records), timeout_(timeout) {}

    void run() {
        do {
            // With no key, the core encrypts no filler under a nonce of the user's.
            write_keys(false);
            input_ = Input::Filler;
            echoed_ = false;
            while (!ask()) continue;
            // A packet comes out only if its slot has a key.
            write_keys(true);
            input_ = Input::Token;
        } while (!find_token());
        write_keys(false);
        for (MoverRun* run : movers_.runs()) await(*run);
    }

private:
    enum class Input { Filler, Token, Nothing };

    static constexpr unsigned most_key_slots = 256;
    static constexpr size_t tag_bytes = 16;
    // All of it is header, which comes out as it went in. It fits the least `max_packet`, and is no whole
    // beat, as filler and sized packets are. A probe refuses what is shorter.
    static constexpr size_t token_bytes = 23;
    // A working core is not late just because this thread was kept off the CPU.
    static constexpr unsigned usual_turns = 100;

    template <typename T>
    static void randomize(T& value) {
        fill_random({reinterpret_cast<uint8_t*>(&value), sizeof value});
    }

    static void store(const DeviceBuffer& buffer, size_t index, const format::Record& record) {
        std::memcpy(buffer.memory().data + index * sizeof record, &record, sizeof record);
    }

    // Erases every slot, or gives the first a key that nobody knows.
    void write_keys(bool stores) {
        const unsigned count = stores ? 1 : most_key_slots;
        await(records_.keys.run);
        for (unsigned slot = 0; slot < count; ++slot) {
            uint64_t key[2]{};
            if (stores) randomize(key);
            store(records_.spare_keys, slot, stores ? packet::key_record(slot, key) : packet::erasure(slot));
        }
        do {
            keep_waiting();
            records_.keys.start(records_.spare_keys.part(0, size_t{count} * format::record_bytes));
            await(records_.keys.run);
        } while (records_.keys.run.failed());
    }

    // Whether the token has come out. If not, something was lost.
    bool find_token() {
        while (const std::optional<format::Report> answer = ask()) {
            if (answer->length != token_bytes + tag_bytes) continue;
            // It may also be the token of an earlier drain.
            for (output_silent_ = false; !echoed_ && !output_silent_;) turn(movers_.output.run);
            if (echoed_) return true;
        }
        return false;
    }

    // Sends a probe, and gives its answer unless the results fall silent.
    std::optional<format::Report> ask() {
        Receiver& results = records_.results;
        format::Descriptor probe{};
        randomize(probe.label.nonce);
        probe.request.header_bytes = token_bytes;
        probe.request.last = true;
        for (bool sent = false;;) {
            if (records_.descriptors.run.ended() && (!sent || records_.descriptors.run.failed())) {
                store(records_.spare_descriptors, 0, format::encode(probe));
                records_.descriptors.start(records_.spare_descriptors.part(0, format::record_bytes));
                sent = true;
            }
            if (!results.run.live()) results.start(records_.spare_results, drain_idle_time);
            turn(results.run);
            if (results.run.live()) continue;
            const Ending ending = take(results, format::record_bytes);
            if (ending.tail != nullptr) {
                format::Record record{};
                std::memcpy(&record, ending.tail, sizeof record);
                const format::Report answer = format::decode_report(record);
                if (answer.magic == format::magic) packet::require_format_version(answer.version);
                if (std::memcmp(answer.label.nonce, probe.label.nonce, sizeof probe.label.nonce) == 0)
                    return answer;
            }
            if (ending.silent && sent) return std::nullopt;
        }
    }

    // Keeps the packets' two streams moving for a moment, or until `awaited` ends.
    void turn(MoverRun& awaited) {
        keep_waiting();
        if (input_ != Input::Nothing && movers_.input.run.ended()) feed();
        Receiver& output = movers_.output;
        if (!echoed_ && !output.run.live()) output.start(movers_.spare_output, drain_idle_time);
        awaited.wait({});
        if (echoed_ || !output.run.ended()) return;
        const Ending ending = take(output, token_bytes + tag_bytes);
        output_silent_ = ending.silent;
        echoed_ = input_ == Input::Nothing && ending.tail != nullptr &&
                  std::memcmp(ending.tail, token_.data(), token_bytes) == 0;
    }

    void feed() {
        const DeviceBuffer& spare = movers_.spare_input;
        if (input_ == Input::Filler) {
            movers_.input.start(spare);
            return;
        }
        randomize(token_);
        std::memcpy(spare.memory().data, token_.data(), token_bytes);
        movers_.input.start(spare.part(0, token_bytes));
        input_ = Input::Nothing;
    }

    struct Ending {
        const uint8_t* tail;  // The last bytes before a TLAST, or null.
        bool silent;
    };

    static Ending take(Receiver& receiver, size_t tail_bytes) {
        if (receiver.run.failed()) return {nullptr, true};
        const mover::Report report = receiver.fetch();
        const bool has_tail = report.end == mover::End::Last && report.bytes >= tail_bytes;
        return {has_tail ? receiver.target.memory().data + report.bytes - tail_bytes : nullptr,
                report.end == mover::End::Idle};
    }

    void await(MoverRun& run) {
        while (!run.wait({})) keep_waiting();
    }

    void keep_waiting() {
        if (++turns_ <= usual_turns || std::chrono::steady_clock::now() - start_ < timeout_) return;
        throw DeviceTimeout("TIMEOUT: the core could not be emptied within " +
                            std::to_string(timeout_.count()) + " ms; if this lasts, load the firmware again");
    }

    Movers& movers_;
    Movers::Records& records_;
    std::chrono::milliseconds timeout_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    unsigned turns_ = 0;
    Input input_ = Input::Nothing;  // What ascon_mm2s sends when it is next free.
    std::array<uint8_t, token_bytes> token_{};
    bool echoed_ = false;
    bool output_silent_ = false;
};

}  // namespace

void drain_packet_core(Movers& movers, std::chrono::milliseconds timeout) { Drain(movers, timeout).run(); }

}  // namespace ascon::host
