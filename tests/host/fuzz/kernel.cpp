// Fuzzes the kernel's job parser. Whatever beats it gets, it answers as many as their opcodes say, reaches
// an abort that follows them, and then runs a job correctly.
#include <cstring>
#include <numeric>

#include "harness.hpp"
#include "protocol/frames/batch.hpp"

namespace {

using host::frames::Session;

class Core {
public:
    // Sends one packet, and returns the answers up to the TLAST that `is_end` takes for the final one.
    template <typename IsEnd>
    Data exchange(host::MutableBytes request, const IsEnd& is_end) {
        constexpr uint64_t patience = 1 << 14;  // In clocks.
        // Each beat gets at most one answer, and this leaves room to notice one more.
        Data reply(request.size + 2 * wire::beat_bytes);
        ascon_streams streams{};
        ascon_stream &in = streams.input, &out = streams.output;
        in = {request.data, request.size, 0, 1, 0, nullptr};
        out = {reply.data(), reply.size(), 0, 1, 0, nullptr};
        while (in.done < in.size || out.packets_done == 0 ||
               !is_end(host::ByteView{reply.data(), out.done})) {
            const size_t moved = in.done + out.done;
            out.packets_done = 0;
            // Short runs, because the core stalls from a TLAST until the run ends.
            for (uint64_t clocks = 0; in.done + out.done == moved; clocks += 64) {
                require(clocks < patience, "the core takes all input and ends its answer");
                model_.run(streams, 64);
            }
        }
        require(out.done < request.size + wire::beat_bytes, "each beat gets at most one answer");
        return {reply.data(), reply.data() + out.done};
    }

    // Sends the beats and then an abort, and returns what came before the abort's answer.
    Data abort_after(Data beats, Session& session) {
        const size_t size = beats.size();
        beats.resize(size + wire::abort_bytes);
        session.pack_abort({&beats[size], wire::abort_bytes});
        Data reply =
            exchange(view(beats), [&](host::ByteView packet) { return session.accept_abort(packet); });
        reply.resize(reply.size() - wire::beat_bytes);
        return reply;
    }

private:
    host::Model model_ = new_model();
};

void append(Data& stream, const Beat& beat) {
    stream.resize(stream.size() + sizeof beat);
    std::memcpy(&stream[stream.size() - sizeof beat], &beat, sizeof beat);
}

// Random bytes would mostly be headers of very long frames, so the input picks fields instead.
Data draw_beats(Choices& choices) {
    Data stream;
    while (!choices.empty()) {
        const uint8_t kind = choices.byte();
        const uint8_t flags = choices.byte();
        const uint8_t beats = choices.byte();
        const wire::Header header{static_cast<wire::Opcode>(kind & 15),
                                  static_cast<uint8_t>(kind >> 4),
                                  static_cast<uint8_t>(flags & 31),
                                  static_cast<uint16_t>(beats & 31),
                                  (flags & 32) != 0,
                                  (flags & 64) != 0,
                                  (flags & 128) != 0,
                                  (beats & 32) != 0,
                                  kind};
        append(stream, wire::encode(header));
        // A frame may lack its payload, which makes payload of the headers that follow.
        if (!wire::has_payload(header.opcode) || beats >> 6 == 3) continue;
        const uint64_t fill = uint64_t{0x0101010101010101} * choices.byte();
        for (unsigned i = 0; i <= header.extra_beats; ++i) append(stream, {fill, ~fill});
    }
    return stream;
}

size_t answers_due(const Data& stream) {
    const size_t beats = stream.size() / sizeof(Beat);
    size_t answers = 0;
    for (size_t at = 0; at < beats;) {
        Beat beat{};
        std::memcpy(&beat, &stream[at++ * sizeof beat], sizeof beat);
        const wire::Header header = wire::decode_header(beat);
        const size_t payload = wire::has_payload(header.opcode) ? header.extra_beats + 1 : 0;
        if (header.opcode == wire::Opcode::Status) ++answers;
        if (wire::is_answered(header.opcode)) answers += std::min(payload, beats - at);
        at += payload;
    }
    return answers;
}

bool gives_known_answer(Core& core, Session& session) {
    Data inputs(0x31);
    std::iota(inputs.begin(), inputs.end(), 0);
    Data output(17);
    host::JobView job;
    job.key = {&inputs[0], 16};
    job.nonce = {&inputs[0x10], 16};
    job.message.bytes = {&inputs[0x20], 1};
    job.associated.bytes = {&inputs[0x30], 1};
    job.output = view(output);

    uint8_t ok = 1;
    host::JobTable table;
    table.count = 1;
    table.list = &job;
    table.ok = &ok;
    const auto request = host::allocate_plain(1024), reply = host::allocate_plain(1024);
    host::Room room;
    room.input = {request.get(), 0, 1024};
    room.output = {reply.get(), 0, 1024};
    host::frames::JobBatch batch(session, table, session.identity());
    const host::Transfer transfer = batch.pack(room);
    const Data answer = core.exchange(transfer.input.bytes(), [](host::ByteView) { return true; });
    std::copy(answer.begin(), answer.end(), transfer.output.data());
    batch.parse(transfer);
    return output == Data{0x96, 0x2B, 0x80, 0x16, 0x83, 0x6C, 0x75, 0xA7, 0xD8,
                          0x68, 0x66, 0x58, 0x8C, 0xA2, 0x45, 0xD8, 0x86};
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    Choices choices(data, size);
    const Data stream = draw_beats(choices);
    Core core;
    Session session;
    const Data answers = core.abort_after(stream, session);
    // On an interleaved core, whose frame a beat belongs to depends on the turns.
    if (session.identity().interleave == 1) {
        require(answers.size() == answers_due(stream) * sizeof(Beat),
                "the opcodes give the size of the output");
    }
    require(gives_known_answer(core, session), "an abort restores the core");
    return 0;
}
