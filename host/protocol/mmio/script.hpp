// A transfer as a list of accesses to the peripheral's registers.
#pragma once

#include <cstdio>
#include <cstring>

#include "ascon/spec/mmio.hpp"
#include "model/model.h"
#include "protocol/protocol.hpp"

namespace ascon::host::mmio {

namespace map = ascon::mmio;

constexpr size_t word_bytes = 4;

class Script {
public:
    explicit Script(const Room& room) : room_(room), accesses_(room.input.data()) {}

    size_t size() const { return size_; }
    size_t room() const { return room_.input.size / sizeof(ascon_access) - size_; }

    void write(uint8_t address, uint32_t word) { add({word, address, 1, 0, 0}); }
    void read(uint8_t address, size_t words = 1) {
        for (; words != 0; --words) add({0, address, 0, 0, 0});
    }

    // Writes whole words. If they are `answered`, a read of OUTPUT follows each.
    void send(uint8_t address, ByteView data, bool answered = false) {
        for (size_t at = 0; at + word_bytes <= data.size; at += word_bytes) {
            write(address, load(data.data + at, word_bytes));
            if (answered) read(map::at::output);
        }
    }

    // Ends a phase with what `send` has left over. The address says how many bytes that is.
    void send_last(uint8_t address, ByteView data, bool answered = false) {
        const size_t rest = data.size % word_bytes;
        write(static_cast<uint8_t>(address + word_bytes * rest), load(data.data + data.size - rest, rest));
        if (answered && rest != 0) read(map::at::output);
    }

    Transfer transfer() const {
        Transfer used = room_;
        used.input.size = used.output.size = size_ * sizeof(ascon_access);
        return used;
    }

private:
    static uint32_t load(const uint8_t* data, size_t size) {
        uint32_t word = 0;
        if (size != 0) std::memcpy(&word, data, size);
        return word;
    }

    void add(const ascon_access& access) {
        std::memcpy(accesses_ + size_++ * sizeof access, &access, sizeof access);
    }

    const Room& room_;
    uint8_t* accesses_;
    size_t size_ = 0;
};

class Answers {
public:
    // Throws a DeviceError if the core has refused any access.
    explicit Answers(const Transfer& transfer) : answers_(transfer.output.data()) {
        for (size_t i = 0; i < transfer.output.size / sizeof(ascon_access); ++i) {
            const ascon_access access = at(i);
            if (access.refused == 0) continue;
            char text[64];
            std::snprintf(text, sizeof text, "the core refused a %s at offset 0x%02x",
                          access.write != 0 ? "write" : "read", access.address);
            throw DeviceError(text);
        }
    }

    uint32_t operator[](size_t i) const { return at(i).word; }

private:
    ascon_access at(size_t i) const {
        ascon_access access;
        std::memcpy(&access, answers_ + i * sizeof access, sizeof access);
        return access;
    }

    const uint8_t* answers_;
};

}  // namespace ascon::host::mmio
