#include <sys/mman.h>

#include <algorithm>

#include "transport/transport.hpp"

namespace ascon::host {
namespace {

// Unlike the heap's, these pages take no memory until they are used.
class PlainBuffer final : public Buffer {
public:
    explicit PlainBuffer(size_t size)
        : size_(size),
          pages_(mmap(nullptr, mapped(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
        if (pages_ == MAP_FAILED) throw std::bad_alloc();
    }
    PlainBuffer(const PlainBuffer&) = delete;
    PlainBuffer& operator=(const PlainBuffer&) = delete;
    ~PlainBuffer() override { munmap(pages_, mapped()); }

    MutableBytes bytes() const override { return {static_cast<uint8_t*>(pages_), size_}; }

private:
    size_t mapped() const { return std::max<size_t>(size_, 1); }

    size_t size_;
    void* pages_;
};

}  // namespace

std::shared_ptr<Buffer> allocate_plain(size_t size) { return std::make_shared<PlainBuffer>(size); }

}  // namespace ascon::host
