// What both fuzzers need: choices drawn from the input, and the core that ASCON_FUZZ_MODEL names.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "ascon/codec/batch.hpp"
#include "transport/model_library.hpp"

using namespace ascon;
using Data = std::vector<uint8_t>;

inline void require(bool holds, const char* rule) {
    if (holds) return;
    std::fprintf(stderr, "broken rule: %s\n", rule);
    std::abort();
}

inline codec::MutableBytes view(Data& data) { return {data.data(), data.size()}; }

class Choices {
public:
    Choices(const uint8_t* data, size_t size) : next_(data), end_(data + size) {}

    bool empty() const { return next_ == end_; }
    uint8_t byte() { return empty() ? 0 : *next_++; }

private:
    const uint8_t* next_;
    const uint8_t* end_;
};

inline const host::ModelLibrary& model_library() {
    const char* const path = std::getenv("ASCON_FUZZ_MODEL");
    require(path != nullptr, "ASCON_FUZZ_MODEL names a model library");
    static const auto& library = *new host::ModelLibrary(host::ModelLibrary::load(path));
    return library;
}

// libFuzzer counts coverage only in libraries that are loaded before it starts.
// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one file.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    model_library();
    return 0;
}

class Core {
public:
    // Sends one packet, and returns the answers up to the TLAST that `is_end` takes for the final one.
    template <typename IsEnd>
    Data exchange(codec::Bytes request, const IsEnd& is_end) {
        constexpr uint64_t patience = 1 << 14;  // In clocks.
        // Each beat gets at most one answer, and this leaves room to notice one more.
        Data reply(request.size + 2 * wire::beat_bytes);
        ascon_model_io io{request.data, request.size, 0, reply.data(), reply.size(), 0, 0};
        while (io.input_done < io.input_size || io.output_ended == 0 ||
               !is_end(codec::Bytes{reply.data(), io.output_done})) {
            const size_t moved = io.input_done + io.output_done;
            io.output_ended = 0;
            // Short runs, because the core stalls from a TLAST until the run ends.
            for (uint64_t clocks = 0; io.input_done + io.output_done == moved; clocks += 64) {
                require(clocks < patience, "the core takes all input and ends its answer");
                require(model_library().run(model_.get(), &io, 64) != ASCON_MODEL_VIOLATION, "AXI-Stream");
            }
        }
        require(io.output_done < request.size + wire::beat_bytes, "each beat gets at most one answer");
        return {reply.data(), reply.data() + io.output_done};
    }

    Data exchange(codec::Bytes request) {
        return exchange(request, [](codec::Bytes) { return true; });
    }

    // Sends the beats and then an abort, and returns what came before the abort's answer.
    Data abort_after(Data beats, codec::Session& session) {
        const size_t size = beats.size();
        beats.resize(size + wire::abort_bytes);
        session.pack_abort({&beats[size], wire::abort_bytes});
        Data reply = exchange(view(beats), [&](codec::Bytes packet) { return session.accept_abort(packet); });
        reply.resize(reply.size() - wire::beat_bytes);
        return reply;
    }

private:
    host::ModelHandle model_ = model_library().make();
};
