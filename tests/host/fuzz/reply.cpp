// Fuzzes the codec's reply parser. A real core answers a batch that the input describes, and the input then
// damages the replies. The parser must stay in bounds, refuse a damaged status and release no unverified
// plaintext.
#include <algorithm>
#include <cstring>
#include <deque>

#include "ascon/cipher/variants.hpp"
#include "harness.hpp"

namespace {

// Every piece of memory has its exact size, so that ASan sees any access past it.
class Jobs {
public:
    Jobs(Choices& choices, const wire::Identity& core) {
        for (unsigned count = 1 + choices.byte() % 10; count != 0; --count) {
            unsigned code = choices.byte() % variant_count;
            while ((core.algorithms >> code & 1) == 0) code = (code + 1) % variant_count;
            all.push_back(draw(choices, code));
        }
    }

    std::vector<codec::Job> all;

private:
    codec::MutableBytes memory(size_t size, uint8_t fill) { return view(memory_.emplace_back(size, fill)); }

    codec::Job draw(Choices& choices, unsigned code) {
        const Variant chosen = variant(code);
        codec::Job job;
        job.variant = code;
        job.key = memory(chosen.key_bytes, 1);
        job.message.bytes =
            memory(chosen.mode == Mode::ShortPrf ? choices.byte() % 17 : 3 * choices.byte(), 2);
        const uint8_t detail = choices.byte();
        if (chosen.mode == Mode::Aead) {
            job.kind = (detail & 1) != 0 ? codec::Kind::Encrypt : codec::Kind::Decrypt;
            job.nonce = memory(codec::nonce_bytes, 3);
            job.associated.bytes = memory(detail >> 2, 4);
        } else {
            job.kind = chosen.key_bytes == 0 ? codec::Kind::Hash : codec::Kind::Mac;
            const bool fixed = chosen.mode == Mode::Mac || chosen.mode == Mode::ShortPrf;
            job.length = chosen.mode == Mode::Hash ? codec::digest_bytes : fixed ? 16 : 1 + 3 * detail;
        }
        job.output = memory(codec::output_size(job), 0);
        return job;
    }

    std::deque<Data> memory_;
};

struct Damage {
    bool fatal = false;  // The parser has to refuse the reply.
    bool any = false;
};

bool is_status(const Data& reply, size_t beat) {
    Beat status{};
    std::memcpy(&status, &reply[beat * sizeof status], sizeof status);
    Beat final{};
    std::memcpy(&final, &reply[reply.size() - sizeof final], sizeof final);
    return status.high == final.high && wire::decode_status(status).magic == wire::magic;
}

Damage damage(Data& reply, Choices& choices) {
    const Data original = reply;
    for (unsigned edits = choices.byte() % 4; edits != 0; --edits) {
        const size_t beat = choices.byte();
        const size_t from_end = (beat * sizeof(Beat) + choices.byte() % sizeof(Beat)) % reply.size();
        reply[reply.size() - 1 - from_end] ^= choices.byte();
    }
    if (choices.byte() == 0xFF) reply.resize(choices.byte() * 4);
    Damage done{reply.size() != original.size(), reply != original};
    for (size_t at = 0; !done.fatal && at < reply.size(); ++at) {
        // Only the core can tell Ok from BadTag.
        const auto verdict = [&](const Data& bytes) {
            const auto code = static_cast<wire::Code>(bytes[at]);
            return at % sizeof(Beat) == 0 && (code == wire::Code::Ok || code == wire::Code::BadTag);
        };
        done.fatal = reply[at] != original[at] && is_status(original, at / sizeof(Beat)) &&
                     !(verdict(reply) && verdict(original));
    }
    return done;
}

// Returns which jobs ended well.
std::vector<bool> run(const Jobs& jobs, Core& core, codec::Session& session, Choices& choices) {
    Data request(codec::min_buffer_bytes + 16 * choices.byte());
    Data reply(request.size());
    codec::Batch batch(session, jobs.all.data(), jobs.all.size());
    for (bool refused = false; !refused && !batch.packed();) {
        Data answer = core.exchange(batch.pack(view(request), view(reply)).request);
        const Damage done = damage(answer, choices);
        std::copy_n(answer.begin(), std::min(answer.size(), reply.size()), reply.begin());
        try {
            batch.parse(answer.size());
        } catch (const codec::ReplyError&) {
            refused = true;
        }
        require(!refused || done.any, "a true reply is accepted");
        require(refused || !done.fatal, "a damaged status is refused");
    }
    std::vector<bool> authentic(jobs.all.size());
    for (size_t i = 0; i < authentic.size(); ++i) authentic[i] = batch.authentic(i);
    return authentic;
}

// Raw bytes as the answer to identify. A session that accepts them must still be able to pack.
void identify_from(const uint8_t* data, size_t size) {
    codec::Session session;
    Data request(4096);
    session.pack_abort(view(request));
    Data answer(data, data + std::min<size_t>(size, wire::beat_bytes));
    if (answer.size() > 5) std::copy_n(&request[4], 2, &answer[4]);
    try {
        if (!session.accept_abort(view(answer))) session.accept_identify(view(answer));
    } catch (const std::runtime_error&) {
        return;
    }
    Choices choices(data + answer.size(), size - answer.size());
    const Jobs jobs(choices, session.identity());
    Data reply(request.size());
    codec::Batch(session, jobs.all.data(), jobs.all.size()).pack(view(request), view(reply));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    identify_from(data, size);

    Choices choices(data, size);
    Core core;
    codec::Session session;
    core.abort_after({}, session);
    const Jobs jobs(choices, session.identity());
    const std::vector<bool> authentic = run(jobs, core, session, choices);
    for (size_t i = 0; i < jobs.all.size(); ++i) {
        const codec::MutableBytes output = jobs.all[i].output;
        const bool blank =
            std::all_of(output.data, output.data + output.size, [](uint8_t byte) { return byte == 0; });
        require(jobs.all[i].kind != codec::Kind::Decrypt || authentic[i] || blank,
                "no unverified plaintext is left");
    }
    return 0;
}
