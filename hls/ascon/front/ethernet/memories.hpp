// What one direction keeps in RAM.
#pragma once

#include "../../spec/ethernet.hpp"
#include "sizes.hpp"

namespace ascon {
namespace ethernet {

// A frame that has arrived whole. It has the same rows in both buffers, and the same layout as at the input.
struct Job {
    uint16_t row;
    uint16_t length;  // Up to the end of its payload.
    bool clear;
    // From the SecTAG of a received frame:
    bool known_channel;
    uint8_t association;
    uint32_t number;
};

// A frame that has entered the loop.
struct Record {
    uint16_t row;
    uint16_t length;
    Fate fate;
    uint8_t association;
    uint8_t short_length;
    uint64_t number;
};

// A RAM is as wide as its members' types. Deep queues lie in block RAM, where these forms save whole blocks.
constexpr bool packs_queues = queue_jobs > 128;

struct PackedJob {
    uint32_t fields;
    uint64_t number;  // At this width the RAM is built of half blocks, and the unread ones are left out.
};

struct PackedRecord {
    uint32_t fields;
    uint8_t short_length;
    uint64_t number;
};

using StoredJob = If<packs_queues, PackedJob, Job>::Type;
using StoredRecord = If<packs_queues, PackedRecord, Record>::Type;

// Both have a row, a length, an association, and three bits of their own.
inline uint32_t pack_fields(unsigned row, unsigned length, unsigned association, unsigned own) {
    return row | length << 13 | association << 27 | own << 29;
}

inline PackedJob pack(const Job& j) {
    return {pack_fields(j.row, j.length, j.association, j.clear | j.known_channel << 1), j.number};
}

inline PackedRecord pack(const Record& r) {
    return {pack_fields(r.row, r.length, r.association, static_cast<unsigned>(r.fate)), r.short_length,
            r.number};
}

inline Record load(const PackedRecord& p) {
    return {row_index(p.fields),
            within_frame(p.fields >> 13),
            static_cast<Fate>(p.fields >> 29),
            static_cast<uint8_t>((p.fields >> 27) % associations),
            p.short_length,
            p.number};
}

inline Job load(const PackedJob& p) {
    const Record r = load(PackedRecord{p.fields, 0, 0});
    return {r.row,
            r.length,
            has_lane(p.fields, 29),
            has_lane(p.fields, 30),
            r.association,
            static_cast<uint32_t>(p.number)};
}

template <typename T>
T load(const T& unpacked) {
    return unpacked;
}

template <bool Packs = packs_queues>
struct Packing {};

template <typename T>
auto store(const T& value, Packing<true>) {
    return pack(value);
}

template <typename T>
T store(const T& value, Packing<false>) {
    return value;
}

// A frame whose fate is settled.
struct Order {
    uint16_t row;
    uint16_t overrun;  // Minus the length that it leaves with, before any padding.
    bool sends;
    bool tagged;
    uint8_t association;  // The transmitter's, for the SecTAG.
    uint8_t short_length;
    uint32_t number;
};

// The loop's word on a job.
struct Mark {
    bool lap;  // Flips with each lap of the queue, so a mark has to be cleared only after a reset.
    bool mismatch;
};

struct Association {
    Block key;
    Block salt;
    uint64_t channel;
};

struct OutputBeat {
    Beat bytes;
    Lanes keep;
    bool last;
};

// The two parts of a bank have their own addresses, which aligns the payload with no logic.
template <template <typename> class Each>
struct Buffer {
    Each<Front> fronts[banks];
    Each<Back> backs[banks];
};

template <template <typename> class Each>
struct Memories {
    Buffer<Each> inbox;
    Buffer<Each> outbox;
    Each<StoredJob> jobs;  // By job
    Each<StoredRecord> records;
    Each<Block> tags;  // As received, or as computed for sending.
    Each<Mark> marks;
    Each<Order> orders;  // Short queues
    Each<OutputBeat> output;
    Each<uint64_t> totals;    // By fate
    Each<uint64_t> channels;  // By association
    Each<Association> keys;   // These three are the receiver's.
    Each<uint64_t> highest;   // The highest packet number that came with a good tag.
    Each<uint64_t> epochs;    // Its top 34 bits, for a second reader.
};

using Accesses = Memories<Access>;
using Fetched = Memories<Itself>;  // What the latest read of each gave.

constexpr unsigned epoch_shift = 30;

template <unsigned Bank>
struct BankNumber {};

template <unsigned First, typename Storage>
void carry_out(const Buffer<Access>&, Buffer<Itself>&, Storage&, BankNumber<banks>) {}

template <unsigned First, typename Storage, unsigned Bank>
void carry_out(const Buffer<Access>& ram, Buffer<Itself>& fetched, Storage& storage, BankNumber<Bank>) {
    storage.template buffer<First + 2 * Bank, buffer_rows>(ram.fronts[Bank], fetched.fronts[Bank]);
    storage.template buffer<First + 2 * Bank + 1, buffer_rows>(ram.backs[Bank], fetched.backs[Bank]);
    carry_out<First>(ram, fetched, storage, BankNumber<Bank + 1>{});
}

constexpr unsigned small_rams = 11;
constexpr unsigned ram_count = small_rams + 4 * banks;

// `storage` holds the arrays, by their number and depth. A word of a `buffer` or a `queue` that is read in
// the clock of its own write is never used. A `table` then gives the old word.
template <typename Storage>
void carry_out(Direction d, const Accesses& ram, Fetched& fetched, Storage& storage) {
    storage.template queue<0, queue_jobs>(ram.jobs, fetched.jobs);
    storage.template queue<1, queue_jobs>(ram.records, fetched.records);
    storage.template queue<2, queue_jobs>(ram.tags, fetched.tags);
    storage.template table<3, short_queue>(ram.output, fetched.output);
    storage.template table<4, queue_jobs>(ram.marks, fetched.marks);
    if (queues_orders) storage.template table<5, short_queue>(ram.orders, fetched.orders);
    storage.template table<6, counter_slots>(ram.totals, fetched.totals);
    storage.template table<7, associations>(ram.channels, fetched.channels);
    if (receives(d)) {
        storage.template table<8, associations>(ram.keys, fetched.keys);
        storage.template table<9, associations>(ram.highest, fetched.highest);
        storage.template table<10, associations>(ram.epochs, fetched.epochs);
    }
    carry_out<small_rams>(ram.inbox, fetched.inbox, storage, BankNumber<0>{});
    carry_out<small_rams + 2 * banks>(ram.outbox, fetched.outbox, storage, BankNumber<0>{});
}

}  // namespace ethernet
}  // namespace ascon
