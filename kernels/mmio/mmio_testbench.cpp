// The C test bench of the peripheral: each variant's known answer, a forged tag and a misuse, with random
// pauses on the bus. It touches nothing but the top, so it also runs against Verilog.
#include <cstdio>
#include <stdexcept>

#include "ascon/build.hpp"
#include "ascon/spec/mmio.hpp"
#include "ascon_mmio.hpp"
#include "bench_bytes.hpp"

namespace {

namespace mmio = ascon::mmio;
namespace at = mmio::at;
using testbench::Bytes;

constexpr unsigned longest_wait = 20000;
constexpr size_t tag_bytes = 16;

void require(bool holds, const std::string& fault) {
    if (!holds) throw std::runtime_error(fault);
}

class Bus {
public:
    void write(uint8_t address, uint32_t word) {
        require(!refuses(address, true, word), "a write was refused");
    }

    uint32_t read(uint8_t address) {
        uint32_t word = 0;
        require(!refuses(address, false, word), "a read was refused");
        return word;
    }

    bool refuses(uint8_t address, bool writes, uint32_t& word, uint8_t strobes = 0xF) {
        while (dice_.hits(30)) clock(Master{0x7F, false, ~0U, 0, false, false, false});
        Master master{address, writes, word, strobes, true, true, false};
        for (unsigned waited = 0; waited < longest_wait; ++waited) {
            master.takes_response = dice_.hits(70);
            const Response response = clock(master);
            if (response.ends) {
                if (!writes) word = response.word;
                return response.refused;
            }
            master.first_clock = false;
            if (response.taken) master.valid = false;
        }
        throw std::runtime_error("an access did not end");
    }

    bool interrupt() const { return interrupt_; }

private:
    struct Master {
        uint8_t address;
        bool writes;
        uint32_t word;
        uint8_t strobes;
        bool valid;
        bool first_clock;
        bool takes_response;
    };

    struct Response {
        bool taken;
        bool ends;
        bool refused;
        uint32_t word;
    };

#ifdef ASCON_FRESH_PORT
#define FRESH_BITS fresh_bits(),
    uint64_t fresh_bits() {
        uint64_t bits = 0;
        for (unsigned bit = 0; bit < 4; ++bit) bits = bits << 1 | (dice_.hits(50) ? 1 : 0);
        return bits;
    }
#else
#define FRESH_BITS
#endif

#ifdef ASCON_AXI_LITE
    Response clock(const Master& m) {
        const bool writing = m.valid && m.writes;
        bool address_taken = false, data_taken = false, written = false, read_taken = false, read = false;
        ap_uint<2> write_code = 0, read_code = 0;
        uint32_t word = 0;
        ascon_mmio(m.address, writing, address_taken, m.word, m.strobes, writing, data_taken, write_code,
                   written, m.takes_response, m.address, m.valid && !m.writes, read_taken, word, read_code,
                   read, m.takes_response, FRESH_BITS interrupt_);
        require(address_taken == data_taken, "AWREADY and WREADY differ");
        return {address_taken || read_taken, (written || read) && m.takes_response,
                (m.writes ? write_code : read_code).to_uint64() != 0, word};
    }
#else
    Response clock(const Master& m) {
        Response r{};
        ascon_mmio(m.valid, m.valid && !m.first_clock, m.writes, m.address, m.word, m.writes ? m.strobes : 0,
                   r.word, r.ends, r.refused, FRESH_BITS interrupt_);
        return r;
    }
#endif

    testbench::Dice dice_;
    bool interrupt_ = false;
};

uint32_t word_at(const Bytes& bytes, size_t at) {
    const Bytes part = testbench::slice(bytes, at, 4);
    return part[0] | part[1] << 8 | part[2] << 16 | uint32_t{part[3]} << 24;
}

void append(Bytes& bytes, uint32_t word, size_t count) {
    for (size_t i = 0; i < count; ++i) bytes.push_back(static_cast<uint8_t>(word >> 8 * i));
}

void write_words(Bus& bus, uint8_t address, const Bytes& bytes, uint32_t mask = 0) {
    for (size_t i = 0; i < bytes.size(); i += 4) bus.write(address, word_at(bytes, i) ^ mask);
}

void write_secret(Bus& bus, uint8_t address, const Bytes& secret) {
    const uint32_t share = ascon::masked ? 0x5ca1ab1e : 0;
    if (ascon::masked) write_words(bus, address, Bytes(secret.size()), share);
    write_words(bus, address, secret, share);
}

Bytes write_phase(Bus& bus, uint8_t address, uint8_t last, const Bytes& bytes, bool with_output = false) {
    Bytes output;
    for (size_t i = 0; i <= bytes.size(); i += 4) {
        const size_t count = bytes.size() - i < 4 ? bytes.size() - i : 4;
        bus.write(count == 4 ? address : last + 4 * count, word_at(bytes, i));
        if (with_output && count != 0) append(output, bus.read(at::output), count);
    }
    return output;
}

Bytes read_words(Bus& bus, uint8_t address, size_t size) {
    Bytes bytes;
    while (bytes.size() < size) append(bytes, bus.read(address), 4);
    return testbench::slice(bytes, 0, size);
}

Bytes crypt(Bus& bus, const ascon::known::KnownAnswer& known, uint32_t flags, const Bytes& text) {
    bus.write(at::start, flags);
    write_secret(bus, at::nonce, testbench::counting(known.nonce));
    write_phase(bus, at::associated, at::associated_last, testbench::counting(known.associated));
    return write_phase(bus, at::message, at::message_last, text, true);
}

void check_aead(Bus& bus, const ascon::known::KnownAnswer& known) {
    const Bytes message = testbench::counting(known.message);
    write_secret(bus, at::key, testbench::counting({0, 16}));
    const Bytes ciphertext = crypt(bus, known, 0, message);
    Bytes tag = read_words(bus, at::tag, tag_bytes);
    require(testbench::joined(ciphertext, tag) == testbench::from_hex(known.answer),
            "wrong ciphertext or tag");
    for (const bool forged : {false, true}) {
        if (forged) tag.back() ^= 0x80;
        require(crypt(bus, known, mmio::start_decrypt, ciphertext) == message, "wrong plaintext");
        write_words(bus, at::tag, tag);
        require(bus.read(at::verdict) == (forged ? 0 : 1), "wrong verdict");
    }
}

void check_hash(Bus& bus, unsigned code, const ascon::known::KnownAnswer& known) {
    const Bytes answer = testbench::from_hex(known.answer);
    bus.write(at::start, code);
    if (ascon::variant(code).mode == ascon::Mode::CustomXof) {
        bus.write(at::customization, known.associated.size);
        write_phase(bus, at::associated, at::associated_last, testbench::counting(known.associated));
    }
    write_phase(bus, at::message, at::message_last, testbench::counting(known.message));
    require(read_words(bus, at::digest, answer.size()) == answer,
            std::string("wrong digest of ") + ascon::variant_names[code]);
    bus.write(at::control, mmio::control_stop);
}

void check_reset(Bus& bus) {
    if ((bus.read(at::status) & mmio::status_needs_seed) != 0)
        write_words(bus, at::seed, testbench::counting({1, 12}));
    require((bus.read(at::status) & ~mmio::status_ready) == 0, "the reset left a job, an error or a key");
    require(bus.read(at::interrupts) == 0, "the reset left an interrupt enabled");
}

void check_misuse(Bus& bus) {
    uint32_t word = 0;
    require(!bus.refuses(at::id, true, word, 0), "a write of no bytes is refused");
    bus.write(at::interrupts, mmio::interrupts_error);
    require(bus.refuses(at::key, false, word) && word == 0, "the key can be read");
    require((bus.read(at::status) & mmio::status_errors) == mmio::status_bad_access, "no error flag");
    require(bus.interrupt(), "no interrupt");
    require(bus.refuses(at::interrupts, true, word, 1), "a write of one byte is taken");
    bus.write(at::control, mmio::control_wipe);
    require((bus.read(at::status) & ~mmio::status_ready) == 0, "the wipe left an error or the key");
}

}  // namespace

int main() try {
    Bus bus;
    check_reset(bus);
    for (unsigned code = 0; code < ascon::variant_count; ++code) {
        if (!ascon::is_selected(code)) continue;
        if (ascon::is_aead(ascon::variant(code))) {
            check_aead(bus, ascon::known::long_answers[code]);
        } else {
            check_hash(bus, code, ascon::known::long_answers[code]);
        }
    }
    check_misuse(bus);
    std::puts("PASS");
    return 0;
} catch (const std::exception& error) {
    std::printf("ERROR: %s\n", error.what());
    return 1;
}
