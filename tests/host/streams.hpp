// A Source and a Sink in memory, which can be told to fail.
#pragma once

#include <algorithm>
#include <ascon/host.hpp>
#include <ios>

using Data = std::vector<uint8_t>;

// Hands out its bytes in uneven pieces.
class PieceSource : public ascon::host::Source {
public:
    explicit PieceSource(Data data, size_t fails_at = SIZE_MAX)
        : data_(std::move(data)), fails_at_(fails_at) {}

    size_t read(ascon::host::MutableBytes into) override {
        if (done_ >= fails_at_) throw std::ios::failure("the source broke");
        const size_t count = std::min({into.size, data_.size() - done_, 1 + done_ * 7 % 1000});
        std::copy_n(data_.data() + done_, count, into.data);
        done_ += count;
        return count;
    }

private:
    Data data_;
    size_t fails_at_;
    size_t done_ = 0;
};

class DataSink : public ascon::host::Sink {
public:
    explicit DataSink(size_t fails_at = SIZE_MAX) : fails_at_(fails_at) {}

    void write(ascon::host::Bytes piece) override {
        if (data.size() >= fails_at_) throw std::ios::failure("the sink broke");
        data.insert(data.end(), piece.data, piece.data + piece.size);
    }

    void discard() noexcept override {
        data.clear();
        ++discards;
    }

    Data data;
    unsigned discards = 0;

private:
    size_t fails_at_;
};
