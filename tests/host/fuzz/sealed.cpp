// Gives any bytes to the reader of a sealed file's header, and any change of a good file to the whole reader.
#include <algorithm>
#include <ascon/host.hpp>
#include <cstdio>
#include <cstdlib>

#include "driver/sealed_header.hpp"

namespace {

using namespace ascon::host;
using Data = std::vector<uint8_t>;

void require(bool holds, const char* rule) {
    if (holds) return;
    std::fprintf(stderr, "broken rule: %s\n", rule);
    std::abort();
}

// Gives at most `step` bytes at a time, as a pipe may.
struct Memory final : Source, Sink {
    Data bytes;
    size_t step = SIZE_MAX;
    size_t at = 0;

    size_t read(MutableBytes into) override {
        const size_t count = std::min({into.size, step, bytes.size() - at});
        std::copy_n(bytes.data() + at, count, into.data);
        at += count;
        return count;
    }
    void write(Bytes piece) override { bytes.insert(bytes.end(), piece.data, piece.data + piece.size); }
    void discard() noexcept override {}
};

const std::array<uint8_t, 16> key{1};
constexpr size_t plaintext_bytes = sealed::usual_chunk_bytes + 5;
constexpr uint8_t filler = 0x5A;

Device& device() {
    static Device& opened = *new Device(Device::simulate());
    return opened;
}

const Data& good_file() {
    static const Data file = [] {
        Memory plaintext, output;
        plaintext.bytes.assign(plaintext_bytes, filler);
        encrypt_file(device(), key, {}, plaintext, output);
        return output.bytes;
    }();
    return file;
}

void parse_header(const uint8_t* data, size_t size) {
    Data start(sealed_magic.begin(), sealed_magic.end());
    start.insert(start.end(), data, data + std::min(size, sealed::Header::bytes - start.size()));
    try {
        const sealed::Header header = sealed::Header::parse(start);
        const auto packed = header.pack();
        require(std::equal(packed.begin(), packed.end(), start.begin(), start.end()),
                "every bit of a header counts");
        require(header.chunk_bytes >= 16 && header.chunk_bytes <= 1U << 20, "the chunk size is bounded");
        require(header.tag_bytes >= 4 && header.tag_bytes <= 16, "the tag length is bounded");
    } catch (const InvalidTag&) {  // NOLINT(bugprone-empty-catch): any other exception is a finding.
    }
}

// The input's first byte sets the size of reads, and the next two move the file's end. The rest changes its
// start.
void read_changed_file(const uint8_t* data, size_t size) {
    if (size < 3) return;
    Memory file, output;
    file.bytes = good_file();
    file.step = size_t{1} + data[0];
    for (size_t i = 3; i < std::min(size, file.bytes.size()); ++i) file.bytes[i - 3] ^= data[i];
    file.bytes.resize(file.bytes.size() ^ (data[1] | (data[2] & 15U) << 8));
    bool accepted = true;
    try {
        decrypt_file(device(), key, {}, file, output);
    } catch (const InvalidTag&) {
        accepted = false;
    }
    require(accepted == (file.bytes == good_file()), "only the unchanged file is accepted");
    require(output.bytes == Data(accepted ? plaintext_bytes : output.bytes.size(), filler),
            "only true plaintext comes out");
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) { return 0; }

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    parse_header(data, size);
    read_changed_file(data, size);
    return 0;
}
