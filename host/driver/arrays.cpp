// The array calls of Device.
#include <stdexcept>
#include <string>

#include "ascon/host/device.hpp"
#include "driver/boxes.hpp"

namespace ascon::host {

// Checks the caller's arrays, and runs them as one table.
class ArrayCall {
public:
    ArrayCall(const std::shared_ptr<Driver>& driver, Kind kind, const Cipher& cipher, const Rows& messages,
              const MutableRows& out)
        : driver_(driver), ok_(messages.count()) {
        table_.count = messages.count();
        table_.common.kind = kind;
        table_.common.variant = cipher.variant();
        table_.common.length = kind == Kind::Hash ? out.size() : cipher.tag_length();
        table_.common.nonce_mask = cipher.nonce_mask();
        table_.repeats = cipher.repeats();
        table_.ok = ok_.data();
        table_.out = view("out", out);
        if (out.count() > 1 && out.stride() < out.size())
            throw JobError("the rows of out overlap one another");
        table_.messages = input("the messages", messages);
    }

    std::vector<uint8_t> run() {
        driver_->run(table_);
        return std::move(ok_);
    }

    std::vector<uint8_t> run(const Bytes& key, const Rows& nonces, const Rows& associated) {
        take(key, associated);
        table_.nonces = input("nonces", nonces);
        return run();
    }

    std::vector<uint8_t> run_boxed(const Bytes& key, const Rows& associated) {
        take(key, associated);
        const bool seals = table_.common.kind == Kind::Encrypt;
        const size_t size = seals ? table_.messages.size + seal_overhead
                                  : table_.messages.size - std::min(table_.messages.size, seal_overhead);
        if (table_.out.size != size) {
            throw JobError("the output needs " + std::to_string(size) + " bytes, not " +
                           std::to_string(table_.out.size));
        }
        run_boxes(*driver_, table_);
        return std::move(ok_);
    }

private:
    Column view(const char* name, const Rows& rows) const {
        if (rows.count() != table_.count) {
            throw JobError(std::string(name) + " needs " + std::to_string(table_.count) + " rows, not " +
                           std::to_string(rows.count()));
        }
        Column found;
        found.data = const_cast<uint8_t*>(rows.data_);
        found.size = rows.size();
        found.stride = rows.stride();
        if (rows.owner_.lock() == driver_) {
            const auto start = static_cast<size_t>(rows.data_ - rows.buffer_->bytes().data) - rows.headroom_;
            found.home = {rows.buffer_.get(), start, rows.headroom_};
        }
        return found;
    }

    Column input(const char* name, const Rows& rows) const {
        const auto begin = [](const Column& column) { return reinterpret_cast<uintptr_t>(column.data); };
        const auto end = [&](const Column& column) {
            return begin(column) + (table_.count - 1) * column.stride + column.size;
        };
        const Column in = view(name, rows), &out = table_.out;
        if (table_.count != 0 && in.size != 0 && out.size != 0 && begin(in) < end(out) &&
            begin(out) < end(in))
            throw JobError("out overlaps an input");
        return in;
    }

    void take(const Bytes& key, const Rows& associated) {
        table_.keys = input("the key", {key.data, table_.count, key.size, 0});
        if (associated.count() != 0 || associated.size() != 0)
            table_.associated = input("the associated data", associated);
    }

    const std::shared_ptr<Driver>& driver_;
    std::vector<uint8_t> ok_;
    JobTable table_;
};

Cipher& Cipher::tag_length(uint64_t bytes) {
    tag_length_ = bytes;
    return *this;
}

Cipher& Cipher::nonce_mask(const Bytes& second_key) {
    if (second_key.size == 0) throw JobError("the nonce mask is empty");
    nonce_mask_ = detail::Secret(second_key);
    return *this;
}

Cipher& Cipher::allow_repeated_nonces() {
    repeats_ = Repeats::Allowed;
    return *this;
}

MutableRows MutableRows::slice(size_t first, size_t count) const {
    if (first > count_ || count > count_ - first) throw std::out_of_range("the slice goes past the last row");
    MutableRows part = *this;
    if (count != 0) part.data_ += first * stride_;
    part.count_ = count;
    return part;
}

MutableRows Device::allocate(size_t count, size_t size, size_t headroom) {
    constexpr size_t most = PTRDIFF_MAX / 4;
    const size_t stride = in_whole_beats(headroom + size);
    if (size > most || headroom > most || count > most / stride)
        throw std::length_error("the rows are too large");
    std::shared_ptr<Buffer> buffer = driver()->allocate(std::max<size_t>(count, 1) * stride);
    MutableRows rows(buffer->bytes().data + headroom, count, size, stride);
    rows.buffer_ = std::move(buffer);
    rows.owner_ = driver_;
    rows.headroom_ = headroom;
    return rows;
}

void Device::seal_many(const Bytes& key, const Rows& rows, const Rows& associated_data,
                       const MutableRows& out, std::string_view variant) {
    ArrayCall(driver(), Kind::Encrypt, variant, rows, out).run_boxed(key, associated_data);
}

std::vector<uint8_t> Device::unseal_many(const Bytes& key, const Rows& boxes, const Rows& associated_data,
                                         const MutableRows& out, std::string_view variant) {
    return ArrayCall(driver(), Kind::Decrypt, variant, boxes, out).run_boxed(key, associated_data);
}

void Device::encrypt_many(const Bytes& key, const Rows& nonces, const Rows& associated_data,
                          const Rows& plaintexts, const MutableRows& out, const Cipher& cipher) {
    ArrayCall(driver(), Kind::Encrypt, cipher, plaintexts, out).run(key, nonces, associated_data);
}

std::vector<uint8_t> Device::decrypt_many(const Bytes& key, const Rows& nonces, const Rows& associated_data,
                                          const Rows& ciphertexts, const MutableRows& out,
                                          const Cipher& cipher) {
    return ArrayCall(driver(), Kind::Decrypt, cipher, ciphertexts, out).run(key, nonces, associated_data);
}

void Device::hash_many(const Rows& messages, const MutableRows& out, std::string_view variant) {
    ArrayCall(driver(), Kind::Hash, variant, messages, out).run();
}

}  // namespace ascon::host
