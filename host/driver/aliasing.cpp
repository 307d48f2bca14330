#include "driver/aliasing.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "ascon/host/errors.hpp"

namespace ascon::host {
namespace {

struct Region {
    Region(ByteView bytes, size_t job)
        : begin(reinterpret_cast<uintptr_t>(bytes.data)), end(begin + bytes.size), job(job) {}

    uintptr_t begin;
    uintptr_t end;
    size_t job;
};

std::vector<Region> sorted_outputs(const std::vector<JobView>& jobs) {
    std::vector<Region> outputs;
    for (size_t i = 0; i < jobs.size(); ++i) {
        if (jobs[i].output.size != 0) outputs.emplace_back(jobs[i].output, i);
    }
    std::sort(outputs.begin(), outputs.end(),
              [](const Region& a, const Region& b) { return a.begin < b.begin; });
    const auto clash = std::adjacent_find(outputs.begin(), outputs.end(),
                                          [](const Region& a, const Region& b) { return a.end > b.begin; });
    if (clash == outputs.end()) return outputs;
    const auto [first, second] = std::minmax(clash[0].job, clash[1].job);
    throw JobError("the outputs of jobs " + std::to_string(first) + " and " + std::to_string(second) +
                   " overlap");
}

// A job writes behind its reading, so its own output may start where its input does, or before.
bool is_endangered(const Region& input, const std::vector<Region>& outputs) {
    auto output = std::partition_point(outputs.begin(), outputs.end(),
                                       [&](const Region& region) { return region.end <= input.begin; });
    if (output != outputs.end() && output->job == input.job && output->begin <= input.begin) ++output;
    return output != outputs.end() && output->begin < input.end;
}

}  // namespace

void refuse_shared_sources(const std::vector<JobView>& jobs) {
    std::set<const Source*> seen;
    for (size_t i = 0; i < jobs.size(); ++i) {
        for (const Source* source : {jobs[i].associated.source, jobs[i].message.source}) {
            if (source == nullptr || seen.insert(source).second) continue;
            throw JobError("job " + std::to_string(i) + ": one stream cannot be read as two inputs");
        }
    }
}

std::vector<Bytes> protect_inputs(std::vector<JobView>& jobs) {
    const std::vector<Region> outputs = sorted_outputs(jobs);
    std::vector<Bytes> copies;
    for (size_t i = 0; i < jobs.size(); ++i) {
        for (ByteView* input : {&jobs[i].associated.bytes, &jobs[i].message.bytes}) {
            if (input->size == 0 || !is_endangered({*input, i}, outputs)) continue;
            *input = copies.emplace_back(Bytes(input->data, input->size).copy());
        }
    }
    return copies;
}

}  // namespace ascon::host
