#include "driver/boxes.hpp"

#include <algorithm>
#include <cstring>

#include "ascon/host/device.hpp"
#include "driver/checks.hpp"

namespace ascon::host {
namespace {

// A column of boxes, split after their nonces. One that is too short for a nonce has no tag either, and
// fails.
class Split {
public:
    Split(const Column& boxes, size_t count) {
        static constexpr uint8_t zeros[nonce_bytes]{};
        nonces = Column::of({zeros, nonce_bytes});
        if (boxes.starts == nullptr) {
            if (boxes.size < nonce_bytes) return;
            nonces = {boxes.data, nonce_bytes, boxes.stride, nullptr, nullptr, {}};
            rest = {boxes.data + nonce_bytes, boxes.size - nonce_bytes, boxes.stride, nullptr, nullptr, {}};
            return;
        }
        starts_.resize(count);
        sizes_.resize(count);
        copies_.resize(count * nonce_bytes);
        for (size_t i = 0; i < count; ++i) {
            const size_t head = std::min(boxes[i].size, nonce_bytes);
            std::copy_n(boxes[i].data, head, &copies_[i * nonce_bytes]);
            starts_[i] = boxes.starts[i] + head;
            sizes_[i] = boxes.sizes[i] - head;
        }
        nonces = {copies_.data(), nonce_bytes, nonce_bytes, nullptr, nullptr, {}};
        rest = {boxes.data, 0, 0, starts_.data(), sizes_.data(), {}};
    }

    Column nonces, rest;

private:
    std::vector<uint64_t> starts_, sizes_;
    std::vector<uint8_t> copies_;
};

// One call's nonces count up from 128 random bits. Nothing is kept between calls, so a thread, a fork or a
// restart cannot repeat them, and two calls meet no more often than if every nonce were drawn.
void draw_nonces(const Column& nonces, const Column& boxes, size_t count) {
    uint64_t nonce[2];
    fill_random({reinterpret_cast<uint8_t*>(nonce), sizeof nonce});
    for (size_t i = 0; i < count; ++i, ++nonce[0]) {
        for (const Column* column : {&nonces, &boxes}) {
            std::memcpy((*column)[i].data, &nonce[0], sizeof nonce[0]);
            std::memcpy((*column)[i].data + sizeof nonce[0], &nonce[1], sizeof nonce[1]);
        }
    }
}

}  // namespace

void run_boxes(Driver& driver, JobTable jobs) {
    const bool seals = jobs.common.kind == Kind::Encrypt;
    Column& column = seals ? jobs.out : jobs.messages;
    const Column boxes = column;
    const Split split(boxes, jobs.count);
    jobs.nonces = split.nonces;
    column = split.rest;
    if (!seals) return driver.run(jobs);

    jobs.repeats = Repeats::Allowed;  // There are none to look for.
    check(jobs, driver.core());
    draw_nonces(jobs.nonces, boxes, jobs.count);
    try {
        driver.run(jobs);
    } catch (...) {
        for (size_t i = 0; i < jobs.count; ++i) wipe(boxes[i]);
        throw;
    }
}

size_t box_output_size(const JobView& job) {
    const size_t size = job.message.bytes.size;
    return job.kind == Kind::Encrypt ? size + seal_overhead : size - std::min(size, seal_overhead);
}

bool run_box(Driver& driver, const JobView& job) {
    uint8_t ok = 0;
    run_boxes(driver, {1,
                       nullptr,
                       job,
                       Column::of(job.key),
                       {},
                       Column::of(job.associated.bytes),
                       Column::of(job.message.bytes),
                       Column::of(job.output),
                       &ok});
    return ok != 0;
}

}  // namespace ascon::host
