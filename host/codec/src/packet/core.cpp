#include "ascon/codec/packet/core.hpp"

#include "ascon/codec/errors.hpp"
#include "records.hpp"

namespace ascon::codec::packet {
namespace {

[[noreturn, gnu::noinline]] void refuse_size(const Core& core, const char* what, uint64_t size) {
    throw JobError(std::string(what) + " " + std::to_string(size) + " bytes, but this core's max_packet is " +
                   std::to_string(core.max_packet) + "; " + core.advice);
}

}  // namespace

void require_format_version(unsigned version) {
    if (version >= format::oldest_format_version && version <= format::format_version) return;
    throw IncompatibleCore("the core speaks packet format version " + std::to_string(version) +
                           ", but this host speaks versions " +
                           std::to_string(format::oldest_format_version) + " to " +
                           std::to_string(format::format_version));
}

void validate(const Job& job, const Core& core) {
    codec::validate(job, core.identity);
    const uint64_t header = job.associated.bytes.size;
    const uint64_t packet = header + (job.kind == Kind::Decrypt ? output_size(job) : job.message.bytes.size);
    if (packet > core.max_packet) {
        const char* what = header == 0              ? "the message has"
                           : job.kind == Kind::Hash ? "the customization string and the message have"
                                                    : "the associated data and the message have";
        refuse_size(core, what, packet);
    }
    if (job.kind == Kind::Hash && job.length > core.max_packet)
        refuse_size(core, "the digest has", job.length);
}

}  // namespace ascon::codec::packet
