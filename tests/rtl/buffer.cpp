// A top with plain ports and RAMs: a queue of wide words in block RAM, and a small table in LUT RAM.
#include <ap_int.h>
#include <stdint.h>

struct Entry {
    ap_uint<128> data;
    uint8_t tag;
};

struct Lookup {
    bool write;
    ap_uint<5> address;
    uint16_t value;
};

struct Status {
    ap_uint<11> level;
    bool empty;
};

extern "C" void buffer(bool push, ap_uint<256> wide, bool pop, const Lookup& lookup, ap_uint<128>& head,
                       uint8_t* tag, Status& status, uint16_t& found) {
#pragma HLS INTERFACE ap_none port = push
#pragma HLS INTERFACE ap_none port = wide
#pragma HLS INTERFACE ap_none port = pop
#pragma HLS INTERFACE ap_none port = lookup
#pragma HLS INTERFACE ap_none port = head
#pragma HLS INTERFACE ap_none port = tag
#pragma HLS INTERFACE ap_none port = status
#pragma HLS INTERFACE ap_none port = found
#pragma HLS INTERFACE ap_ctrl_none port = return
#pragma HLS DISAGGREGATE variable = lookup
#pragma HLS DISAGGREGATE variable = status
#pragma HLS PIPELINE II = 1
    static struct {
        uint16_t written, read;
    } count;
#pragma HLS RESET variable = count
    static Entry oldest;
    static Entry queue[1024];
#pragma HLS AGGREGATE variable = queue compact = bit
#pragma HLS BIND_STORAGE variable = queue type = ram_s2p impl = bram
#pragma HLS DEPENDENCE variable = queue type = intra dependent = false
    static uint16_t values[32] = {7, 0, 9};
#pragma HLS BIND_STORAGE variable = values type = ram_s2p impl = lutram

    const unsigned level = (count.written - count.read) & 2047;
    head = oldest.data;
    *tag = oldest.tag;
    status.level = level;
    status.empty = level == 0;

    found = values[lookup.address];
    if (lookup.write) values[lookup.address] = lookup.value;

    if (pop && level != 0) {
        oldest = queue[count.read & 1023];
        count.read = (count.read + 1) & 2047;
    }
    if (push && level != 1024) {
        Entry entry{};
        entry.data.range(63, 0) = wide.range(63, 0).to_uint64();
        entry.data.range(127, 64) = wide.range(223, 160).to_uint64();
        entry.tag = wide.range(255, 248).to_uint64();
        queue[count.written & 1023] = entry;
        count.written = (count.written + 1) & 2047;
    }
}
