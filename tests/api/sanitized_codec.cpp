// Runs jobs through the codec and the native kernel, for a build with sanitizers. Every piece of memory is
// exactly as large as it has to be and starts at an odd address.
//
// Each line of standard input is: kind variant length key nonce mask associated message result, with "-" for
// no bytes and "!" for a tag that must fail.
#include <algorithm>
#include <cstring>
#include <deque>
#include <iostream>
#include <random>
#include <sstream>
#include <vector>

#include "ascon/codec/batch.hpp"
#include "model.h"

namespace {

using namespace ascon::codec;
using Data = std::vector<uint8_t>;

void require(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

class OddMemory {
public:
    explicit OddMemory(size_t size) : block_(size + 1) {}
    explicit OddMemory(const Data& data) : OddMemory(data.size()) {
        std::copy(data.begin(), data.end(), block_.begin() + 1);
    }
    MutableBytes bytes() { return {block_.data() + 1, block_.size() - 1}; }
    Data data() const { return {block_.begin() + 1, block_.end()}; }
    bool wiped() const { return data() == Data(block_.size() - 1); }

private:
    Data block_;
};

struct Stream : Source, Sink {
    size_t read(MutableBytes into) override {
        const size_t size = std::min({into.size, data.size() - at, at % 97 + 1});
        std::copy_n(data.data() + at, size, into.data);
        at += size;
        return size;
    }
    void write(Bytes piece) override { data.insert(data.end(), piece.data, piece.data + piece.size); }

    Data data;
    size_t at = 0;
};

struct Case {
    unsigned kind = 0, variant = 0;
    uint64_t length = 0;
    Data key, nonce, mask, associated, message, result;
    bool authentic = true;
};

Case read_case(const std::string& line) {
    std::istringstream words(line);
    Case c;
    words >> c.kind >> c.variant >> c.length;
    for (Data* data : {&c.key, &c.nonce, &c.mask, &c.associated, &c.message, &c.result}) {
        std::string hex;
        words >> hex;
        c.authentic = hex != "!";
        for (size_t at = 0; at + 1 < hex.size(); at += 2) {
            data->push_back(static_cast<uint8_t>(std::stoul(hex.substr(at, 2), nullptr, 16)));
        }
    }
    return c;
}

// The jobs of some cases, with their memory. Every `stream_every`th one uses a source and a sink.
struct Work {
    Work(const std::vector<Case>& cases, size_t stream_every) {
        for (const Case& c : cases) {
            Job job;
            job.kind = static_cast<Kind>(c.kind);
            job.variant = static_cast<uint8_t>(c.variant);
            job.length = c.length;
            job.key = inputs.emplace_back(c.key).bytes();
            job.nonce = inputs.emplace_back(c.nonce).bytes();
            if (!c.mask.empty()) job.nonce_mask = inputs.emplace_back(c.mask).bytes();
            job.associated.bytes = inputs.emplace_back(c.associated).bytes();
            job.message.bytes = inputs.emplace_back(c.message).bytes();
            job.output = outputs.emplace_back(output_size(job)).bytes();
            sinks.emplace_back();
            if ((jobs.size() + 1) % stream_every == 0) {
                sources.emplace_back().data = c.message;
                job.message = {{}, &sources.back()};
                job.sink = &sinks.back();
            }
            jobs.push_back(job);
        }
    }

    std::deque<OddMemory> inputs, outputs;
    std::deque<Stream> sources, sinks;
    std::vector<Job> jobs;
};

class Core {
public:
    Core() : model_(ascon_model_create(), ascon_model_destroy) { recover(); }

    void recover() {
        OddMemory request(ascon::wire::abort_bytes), reply(ascon::wire::beat_bytes);
        session.pack_abort(request.bytes());
        require(session.accept_abort({reply.bytes().data, exchange({request.bytes(), reply.bytes()})}),
                "abort");
    }

    size_t exchange(const Transfer& transfer) {
        ascon_model_io io{
            transfer.request.data, transfer.request.size, 0, transfer.reply.data, transfer.reply.size, 0, 0};
        require(ascon_model_run(model_.get(), &io, 10'000'000) == ASCON_MODEL_DONE,
                "the transfer did not end");
        return io.output_done;
    }

    Session session;

private:
    std::unique_ptr<ascon_model, void (*)(ascon_model*)> model_;
};

void check_results(Core& core, const std::vector<Case>& cases, size_t capacity, size_t stream_every) {
    Work work(cases, stream_every);
    Batch batch(core.session, work.jobs.data(), work.jobs.size());
    // Everything is packed before anything is parsed, which is as far ahead as packing can run.
    std::deque<OddMemory> buffers;
    std::vector<Transfer> transfers;
    while (!batch.packed()) {
        const MutableBytes request = buffers.emplace_back(capacity + transfers.size() % 2 * 100).bytes();
        transfers.push_back(batch.pack(request, buffers.emplace_back(capacity).bytes()));
    }
    for (const Transfer& transfer : transfers) batch.parse(core.exchange(transfer));
    require(batch.finished(), "the batch is not finished");
    for (const OddMemory& buffer : buffers) require(buffer.wiped(), "a buffer was not wiped");
    for (size_t i = 0; i < cases.size(); ++i) {
        require(batch.authentic(i) == cases[i].authentic, "wrong verdict");
        const Data result = work.jobs[i].sink != nullptr ? work.sinks[i].data : work.outputs[i].data();
        require(cases[i].authentic ? result == cases[i].result : work.outputs[i].wiped(), "wrong result");
    }
}

// Damages one reply. The batch has to stop there, and leave no unverified plaintext.
void check_hostile_reply(Core& core, const std::vector<Case>& cases, uint32_t seed) {
    std::mt19937 random(seed);
    Work work(cases, cases.size() + 1);
    OddMemory request(min_buffer_bytes), reply(min_buffer_bytes);
    std::vector<bool> verified;
    {
        Batch batch(core.session, work.jobs.data(), work.jobs.size());
        for (size_t good = random() % 10; good != 0; --good) {
            batch.parse(core.exchange(batch.pack(request.bytes(), reply.bytes())));
        }
        size_t size = core.exchange(batch.pack(request.bytes(), reply.bytes()));
        uint8_t* bytes = reply.bytes().data;
        if (seed % 3 == 0) std::generate_n(bytes, size, [&] { return static_cast<uint8_t>(random()); });
        if (seed % 3 == 1) bytes[size - 1 - random() % 15] ^= 1U << random() % 8;
        if (seed % 3 == 2) size ^= size_t{1} << random() % 64;
        bool refused = false;
        try {
            batch.parse(size);
        } catch (const ReplyError&) {
            refused = true;
        }
        require(refused, "a damaged reply was accepted");
        for (size_t i = 0; i < cases.size(); ++i) verified.push_back(batch.authentic(i));
    }
    require(request.wiped() && reply.wiped(), "a buffer was not wiped");
    for (size_t i = 0; i < cases.size(); ++i) {
        require(work.jobs[i].kind != Kind::Decrypt || verified[i] || work.outputs[i].wiped(),
                "plaintext was left");
    }
    core.recover();
}

}  // namespace

int main() try {
    std::vector<Case> cases;
    for (std::string line; std::getline(std::cin, line);) cases.push_back(read_case(line));
    Core core;
    for (uint32_t seed = 0; seed < 60; ++seed) check_hostile_reply(core, cases, seed);
    for (const size_t capacity : {512, 531, 800, 2048, 16383, 1048576}) {
        for (const size_t stream_every : {1, 5, 1000}) check_results(core, cases, capacity, stream_every);
    }
    std::cout << cases.size() << " cases passed\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
