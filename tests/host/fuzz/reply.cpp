// Fuzzes the driver and a protocol's parser. A real core answers a batch that the input describes, and the
// input then damages the replies. The driver must stay in bounds, refuse a damaged status, leave no
// unverified plaintext, and give right results afterwards.
#include <algorithm>
#include <cstring>
#include <deque>

#include "ascon/front/frames/wire.hpp"
#include "driver/driver.hpp"
#include "harness.hpp"

namespace {

// Every piece of memory has its exact size and an odd address, so that the sanitizers see any slip.
class Jobs {
public:
    Jobs(Choices& choices, const wire::Identity& core) {
        for (unsigned count = 1 + choices.byte() % 10; count != 0; --count) {
            unsigned code = choices.byte() % variant_count;
            while ((core.algorithms >> code & 1) == 0) code = (code + 1) % variant_count;
            all_.push_back(draw(choices, code));
        }
        ok_.resize(all_.size());
    }

    // All outputs and verdicts, or nothing if the driver has refused a reply.
    Data run(host::Driver& driver) {
        host::JobTable table;
        table.count = all_.size();
        table.list = all_.data();
        table.ok = ok_.data();
        table.repeats = host::allow_repeated_nonces;
        bool refused = false;
        try {
            driver.run(table);
        } catch (const host::DeviceError&) {
            refused = true;
        }
        Data results = ok_;
        for (size_t i = 0; i < all_.size(); ++i) {
            const host::MutableBytes output = all_[i].output;
            const bool blank = std::all_of(output.data, output.data + output.size, std::logical_not());
            require(blank || (ok_[i] != 0 && !refused), "a job that has failed leaves no output");
            results.insert(results.end(), output.data, output.data + output.size);
        }
        return refused ? Data() : results;
    }

private:
    host::MutableBytes memory(size_t size, uint8_t fill) {
        return {memory_.emplace_back(size + 1, fill).data() + 1, size};
    }

    host::JobView draw(Choices& choices, unsigned code) {
        const Variant chosen = variant(code);
        host::JobView job;
        job.variant = code;
        job.key = memory(chosen.key_bytes, 1);
        job.message.bytes =
            memory(chosen.mode == Mode::ShortPrf ? choices.byte() % 17 : 3 * choices.byte(), 2);
        const uint8_t detail = choices.byte();
        if (chosen.mode == Mode::Aead) {
            job.kind = (detail & 1) != 0 ? host::Kind::Encrypt : host::Kind::Decrypt;
            job.nonce = memory(host::nonce_bytes, 3);
            job.associated.bytes = memory(detail >> 2, 4);
        } else {
            job.kind = chosen.key_bytes == 0 ? host::Kind::Hash : host::Kind::Mac;
            const bool fixed = chosen.mode == Mode::Mac || chosen.mode == Mode::ShortPrf;
            job.length = chosen.mode == Mode::Hash ? host::digest_bytes : fixed ? 16 : 1 + 3 * detail;
        }
        job.output = memory(host::output_size(job), 0);
        return job;
    }

    std::deque<Data> memory_;
    std::vector<host::JobView> all_;
    Data ok_;
};

struct Damage {
    Choices* choices = nullptr;  // Null while the replies are left as they are.
    bool any = false;
    bool fatal = false;  // The driver has to refuse a reply.
};

class Damaging final : public host::Transport {
public:
    explicit Damaging(Damage& damage) : damage_(damage) {}

    std::string front() const override { return core_->front(); }
    host::Seconds timeout() const override { return core_->timeout(); }
    void reset() override { core_->reset(); }
    void close() override { core_->close(); }
    void submit(const host::Transfer& transfer) override { core_->submit(transfer_ = transfer); }

    std::shared_ptr<host::Buffer> allocate(size_t size, host::Port /*port*/) override {
        return std::make_shared<Exact>(size);
    }

    std::optional<size_t> wait(host::Seconds time) override {
        const std::optional<size_t> size = core_->wait(time);
        if (!size || damage_.choices == nullptr) return size;
        Choices& choices = *damage_.choices;
        edit(transfer_.results.size != 0 ? transfer_.results.bytes()
                                         : host::MutableBytes{transfer_.output.data(), *size});
        if (choices.byte() != 0xFF) return size;
        damage_.any = damage_.fatal = true;
        return *size ^ size_t{1} << choices.byte() % 64;
    }

private:
    struct Exact final : host::Buffer {
        explicit Exact(size_t size) : memory(size) {}
        host::MutableBytes bytes() const override { return view(memory); }
        mutable Data memory;
    };

    void edit(host::MutableBytes reply) {
        Choices& choices = *damage_.choices;
        const Data original(reply.data, reply.data + reply.size);
        for (unsigned edits = choices.byte() % 4; edits != 0; --edits) {
            const size_t beat = choices.byte();
            reply.data[reply.size - 1 - (beat * 16 + choices.byte() % 16) % reply.size] ^= choices.byte();
        }
        for (size_t at = 0; at < reply.size; ++at) {
            if (reply.data[at] == original[at]) continue;
            damage_.any = true;
            damage_.fatal = damage_.fatal || is_checked(original, at);
        }
    }

    // Only the core can tell a right tag from a wrong one, so a verdict and its length are not.
    bool is_checked(const Data& reply, size_t at) const {
        if (front() == "packet") return at % 32 != 18 && at % 32 != 22 && at % 32 != 23;
        if (front() != "frames") return false;
        const uint8_t* const beat = &reply[at / 16 * 16];
        const bool is_status =
            std::memcmp(beat + 8, &reply[reply.size() - 8], 8) == 0 && std::memcmp(beat + 2, "AH", 2) == 0;
        return is_status && at % 16 != 0;
    }

    std::unique_ptr<host::Transport> core_ = host::model_transport(new_model());
    host::Transfer transfer_;
    Damage& damage_;
};

// The answers to its opening are damaged. A driver that accepts them must still be able to pack.
void open_damaged(Choices choices) {
    Damage damage{&choices};
    try {
        const auto driver = host::Driver::open(std::make_unique<Damaging>(damage), 4096);
        damage.choices = nullptr;
        Jobs(choices, driver->core().identity).run(*driver);
    } catch (const host::Error&) {
        require(damage.any, "a true core is accepted");
    } catch (const host::JobError&) {
        require(damage.any, "a true core takes the jobs");
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    Choices choices(data, size);
    if (choices.byte() % 8 == 0) open_damaged(choices);

    Damage damage;
    const auto driver = host::Driver::open(std::make_unique<Damaging>(damage), 512 + 16 * choices.byte());
    Jobs jobs(choices, driver->core().identity);
    const Data right = jobs.run(*driver);
    require(!right.empty(), "a true reply is accepted");

    damage.choices = &choices;
    const Data found = jobs.run(*driver);
    damage.choices = nullptr;
    require(damage.any || found == right, "a true reply gives the same again");
    require(!damage.fatal || found.empty(), "a damaged status is refused");
    require(jobs.run(*driver) == right, "the next call is right");
    return 0;
}
