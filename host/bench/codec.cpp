// Times the codec, which is the frames protocol's checking, packing and parsing, against memcpy on a batch of
// 256 packets of 1,536 bytes. `--json FILE` also saves the result.
//
// A model answers each batch once. The timed runs then check, pack and parse it, with that answer put in
// place between the two timings. memcpy moves the packets once, from a warm cache, and the codec twice,
// through four buffers. The last row makes those two copies alone, which is about the limit on this
// processor.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "driver/checks.hpp"
#include "protocol/frames/batch.hpp"
#include "transport/model.hpp"

namespace {

using namespace ascon;
using Data = std::vector<uint8_t>;

constexpr size_t packets = 256;
constexpr size_t packet_bytes = 1536;
constexpr size_t payload_bytes = packets * packet_bytes;
constexpr size_t sealed_bytes = packet_bytes + host::full_tag_bytes;
constexpr unsigned repeats = 301;

template <typename Work>
double seconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    asm volatile("" : : : "memory");
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

// Each packet has its own key, nonce and 16 bytes of associated data.
class Workload {
public:
    Workload() {
        host::fill_random({parameters_.data(), parameters_.size()});
        host::fill_random({plaintext_.data(), plaintext_.size()});
    }

    std::vector<host::JobView> jobs(host::Kind kind) {
        std::vector<host::JobView> all(packets);
        for (size_t i = 0; i < packets; ++i) {
            const host::MutableBytes sealed{&sealed_[i * sealed_bytes], sealed_bytes};
            const bool encrypts = kind == host::Kind::Encrypt;
            host::JobView& job = all[i];
            job.kind = kind;
            job.key = {&parameters_[48 * i], 16};
            job.nonce = {&parameters_[48 * i + 16], 16};
            job.associated.bytes = {&parameters_[48 * i + 32], 16};
            job.message.bytes =
                encrypts ? host::ByteView{&plaintext_[i * packet_bytes], packet_bytes} : sealed;
            job.output = encrypts ? sealed : host::MutableBytes{&opened_[i * packet_bytes], packet_bytes};
        }
        return all;
    }

    void copy() { std::memcpy(copy_.data(), plaintext_.data(), payload_bytes); }
    bool came_back() const { return opened_ == plaintext_ && copy_ == plaintext_; }

private:
    Data parameters_ = Data(48 * packets);
    Data plaintext_ = Data(payload_bytes);
    Data sealed_ = Data(packets * sealed_bytes);
    Data opened_ = Data(payload_bytes);
    Data copy_ = Data(payload_bytes);
};

struct Timing {
    double codec_seconds;
    double memcpy_seconds;

    double ratio() const { return memcpy_seconds / codec_seconds; }
};

template <typename Pack, typename Answer, typename Parse>
Timing time_runs(Workload& workload, const Pack& pack, const Answer& answer, const Parse& parse) {
    std::vector<double> codec_seconds;
    std::vector<double> memcpy_seconds;
    for (unsigned i = 0; i < repeats; ++i) {
        const double packing = seconds_of(pack);
        answer();
        codec_seconds.push_back(packing + seconds_of(parse));
        // The first copy warms the caches, so that memcpy is timed at its best.
        workload.copy();
        memcpy_seconds.push_back(seconds_of([&] { workload.copy(); }));
    }
    return {median(codec_seconds), median(memcpy_seconds)};
}

// A model, and the buffers of one transfer.
struct Bench {
    explicit Bench(const char* library) : core(host::model_transport(host::Model(library))) {
        room.input = {request.get(), 0, buffer_bytes};
        room.output = {reply.get(), 0, buffer_bytes};
    }

    Data exchange(const host::Transfer& transfer) {
        core->submit(transfer);
        const size_t size = core->wait(host::Seconds::max()).value_or(0);
        return {room.output.data(), room.output.data() + size};
    }

    static constexpr size_t buffer_bytes = size_t{512} * 1024;
    std::unique_ptr<host::Transport> core;
    std::shared_ptr<host::Buffer> request = host::allocate_plain(buffer_bytes);
    std::shared_ptr<host::Buffer> reply = host::allocate_plain(buffer_bytes);
    host::Room room;
};

Timing time_codec(Bench& bench, Workload& workload, host::Kind kind, bool wipes) {
    const std::vector<host::JobView> jobs = workload.jobs(kind);
    Data ok(packets, 1);
    host::JobTable table;
    table.count = packets;
    table.list = jobs.data();
    table.ok = ok.data();

    host::frames::Session fresh;
    host::Transfer transfer = bench.room;
    transfer.input.size = fresh.pack_abort(transfer.input.bytes());
    Data answer = bench.exchange(transfer);
    if (!fresh.accept_abort({answer.data(), answer.size()}))
        throw std::logic_error("the core ignored an abort");
    answer.clear();

    host::frames::Session session = fresh;
    std::unique_ptr<host::Batch> batch;
    const auto pack = [&] {
        // A copy of the session repeats the sequence number, so one answer fits every run.
        session = fresh;
        host::check(table, {session.identity()});
        batch = std::make_unique<host::frames::JobBatch>(session, table, session.identity());
        transfer = batch->pack(bench.room);
    };
    const auto put_answer = [&] {
        if (!batch->packed()) throw std::logic_error("the batch does not fit one transfer");
        if (answer.empty()) answer = bench.exchange(transfer);
        std::copy(answer.begin(), answer.end(), transfer.output.data());
    };
    return time_runs(workload, pack, put_answer, [&] {
        batch->parse(transfer);
        batch.reset();
        if (!wipes) return;
        host::wipe(transfer.input.bytes());
        host::wipe(transfer.output.bytes());
    });
}

// One memcpy of each packet into the request and one out of the reply: no framing, and no checks.
Timing time_bare_copies(const Bench& bench, Workload& workload, host::Kind kind) {
    const std::vector<host::JobView> jobs = workload.jobs(kind);
    const Data answer(packets * sealed_bytes, 1);
    const auto copy_in = [&] {
        uint8_t* at = bench.room.input.data();
        for (const host::JobView& job : jobs)
            at = std::copy_n(job.message.bytes.data, job.message.bytes.size, at);
    };
    const auto copy_out = [&] {
        for (size_t i = 0; i < packets; ++i)
            std::memcpy(jobs[i].output.data, bench.room.output.data() + i * sealed_bytes,
                        jobs[i].output.size);
    };
    return time_runs(
        workload, copy_in, [&] { std::copy(answer.begin(), answer.end(), bench.room.output.data()); },
        copy_out);
}

Timing show_slower(const char* name, const Timing& sealing, const Timing& opening) {
    const Timing slower = sealing.ratio() < opening.ratio() ? sealing : opening;
    std::printf("%-28s%12.0f%13.0f%8.3f\n", name, 1e-6 * payload_bytes / slower.codec_seconds,
                1e-6 * payload_bytes / slower.memcpy_seconds, slower.ratio());
    return slower;
}

Timing measure_codec(const char* name, const char* model, bool wipes) {
    Bench bench(model);
    Workload workload;
    const Timing sealing = time_codec(bench, workload, host::Kind::Encrypt, wipes);
    const Timing opening = time_codec(bench, workload, host::Kind::Decrypt, wipes);
    if (!workload.came_back()) throw std::logic_error("the packets did not come back unchanged");
    return show_slower(name, sealing, opening);
}

Timing measure_bare_copies(const char* name) {
    const Bench bench(PLAIN_MODEL);
    Workload workload;
    return show_slower(name, time_bare_copies(bench, workload, host::Kind::Encrypt),
                       time_bare_copies(bench, workload, host::Kind::Decrypt));
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 1 && (argc != 3 || std::strcmp(argv[1], "--json") != 0)) {
        throw std::invalid_argument("usage: bench-codec [--json FILE]");
    }
    std::printf("%-28s%12s%13s%8s\n", "pack and parse", "codec MB/s", "memcpy MB/s", "ratio");
    const Timing plain = measure_codec("plain", PLAIN_MODEL, false);
    const Timing wiped = measure_codec("with wiping", PLAIN_MODEL, true);
    const Timing interleaved = measure_codec("interleaved over 8 slots", INTERLEAVED_MODEL, false);
    const Timing bare = measure_bare_copies("two copies, with no codec");
    if (argc == 1) return 0;

    std::ofstream json(argv[2]);
    json << R"({"version": 1, "memcpy_mb_per_s": )" << 1e-6 * payload_bytes / plain.memcpy_seconds
         << R"(, "plain": )" << plain.ratio() << R"(, "wiped": )" << wiped.ratio() << R"(, "interleaved": )"
         << interleaved.ratio() << R"(, "bare_copies": )" << bare.ratio() << "}\n";
    if (!json.flush()) throw std::runtime_error(std::string("cannot write ") + argv[2]);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "bench-codec: %s\n", error.what());
    return 1;
}
