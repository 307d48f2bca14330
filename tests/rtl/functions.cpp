// Small functions that cover what the translator accepts. The top byte of each beat chooses one.
#include <ap_axi_sdata.h>
#include <hls_stream.h>
#include <stdint.h>

namespace {

using Word = uint64_t;

Word bitwise(Word a, Word b) { return ((a & ~b) ^ (a | 0x00FF00FF00FF00FF)) + (b & 0xF0F0) + (b ^ b); }

Word arithmetic(Word a, Word b) {
    const uint8_t x = a, y = b;
    return a - b + static_cast<Word>(x - y) + static_cast<Word>(x * y) + 8 * b + (0 - (a & 1)) + (1 + x);
}

Word powers_of_two(Word a, Word b) { return a / 16 + b % 8 + static_cast<uint8_t>(a) / 4; }

Word constant_arithmetic(Word a, Word /*unused*/) {
    int minus_seven = -7, two = 2;
    unsigned large = 0xFFFFFFF9, three = 3;
    const int folded = minus_seven / two * 1000 + minus_seven % two * 100 + (minus_seven >> 1) * 10;
    return a ^ folded ^ large / three ^ large % three << 8 ^ (minus_seven < two) << 20 ^
           (large < three) << 21;
}

Word shifts(Word a, Word b) {
    const unsigned n = b & 63;
    const int64_t signed_a = static_cast<int64_t>(a);
    return a << n ^ a >> (n / 2) ^ signed_a >> n ^ signed_a >> 7 ^ static_cast<uint16_t>(a) >> (n & 15);
}

Word comparisons(Word a, Word b) {
    const int8_t x = static_cast<int8_t>(a), y = static_cast<int8_t>(b);
    const uint8_t p = a, q = b;
    const bool results[] = {x<y, x <= y, x> - 3,
                            x >= 0,
                            p < q,
                            p <= q,
                            p > 3,
                            p >= q,
                            a == b,
                            a != b,
                            a<b, (p & 1) == 0, (p & 4) != 4, (p | 256)>
                                q,
                            (p | 1) == (q & 254),
                            (p & 1) < (q & 1),
                            (p & 1) == (q & 1),
                            (p | 1) > (q & 254),
                            (p | 1) >= (p & 254)};
    Word packed = 0;
    for (const bool result : results) packed = packed << 1 | result;
    return packed;
}

Word casts(Word a, Word b) {
    return static_cast<Word>(static_cast<int16_t>(a)) ^ static_cast<uint32_t>(static_cast<int32_t>(b) >> 8) ^
           static_cast<bool>(a & 0x30);
}

Word builtins(Word a, Word b) {
#if defined(__clang__)
    const Word rotated = __builtin_rotateleft64(a, b) + __builtin_rotateright64(b, 13);
#else
    const Word rotated = (a << (b & 63) | a >> (-b & 63)) + (b >> 13 | b << 51);
#endif
    return rotated ^ __builtin_bswap64(a) ^ __builtin_bswap32(b);
}

Word add_eight(Word& r) { return r += 8; }

Word short_circuits(Word a, Word b) {
    Word r = 0;
    if ((a & 1 && b & 1) || (a & 2 && !(b & 2))) {
        r = a;
    } else if (a & 4 && (b & 4 || add_eight(r) & b & 8)) {
        r += b;
    } else if (a & 8 && b & 16) {
        if (a & 16 || b & 32) r ^= 77;
    } else {
        r += a & 32 ? (b & 64 ? 1 : a) : ~b;
    }
    return r;
}

Word early_returns(Word a, Word b) {
    if (a & 1) {
        if (b & 1) return 1;
        a += 3;
        if (b & 2 && a & 2) return a;
    } else if (b & 4) {
        return b;
    }
    if (a & 8 || b & 8) return a ^ b;
    return ~a;
}

Word switches(Word a, Word b) {
    switch (a & 7) {
        case 0:
        case 5:
            b += 1;
            __attribute__((fallthrough));
        case 1:
            if (b & 2) break;
            b ^= a;
            break;
        case 9:
        case 3:
            return 3;
        default:
            b = ~b;
    }
    return b;
}

Word loops(Word a, Word b) {
    Word r = 0;
    for (unsigned i = 0; i < 6; ++i) {
        if (a >> i & 1) continue;
        for (unsigned j = 0; j < 3; ++j) {
            if ((b >> (i + j) & 3) == 0) break;
            r = r << 1 ^ (i + j);
        }
        if ((a >> 8 & 15) == i) return ~r;
    }
    unsigned n = 0;
    while (n < 4) {
        if (b >> n++ & 1) continue;
        r ^= a >> n;
    }
    do {
        r += n;
    } while (--n != 0);
    return r;
}

enum class Colour : uint8_t { Red, Green, Blue };

struct Record {
    bool flag;
    Colour colour;
    uint16_t half;
    Word whole;
    uint8_t bytes[3];
};

Record altered(Record record, Word b) {
    if (b & 1) record.colour = Colour::Blue;
    record.bytes[2] ^= b;
    record.flag = !record.flag;
    return record;
}

Word digest(const Record& r) {
    return r.whole ^ r.half ^ r.flag << 17 ^ static_cast<Word>(r.colour) << 20 ^ r.bytes[2];
}

Word structs(Word a, Word b) {
    const Record first{(a & 1) != 0, Colour::Green, static_cast<uint16_t>(b), a, {1, 2, 3}};
    Record second = altered(first, b);
    if (b & 2) second = Record{};
    return digest(first) + digest(b & 4 ? first : second);
}

constexpr uint8_t squares[11] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81, '\\'};
constexpr Record records[3] = {
    {true, Colour::Red, 7, ~Word{0}, {}}, {}, {false, Colour::Blue, 9, 5, {'"', 0, 200}}};

Word tables(Word a, Word b) {
    const unsigned i = a & 15, j = b & 3;
    return (i < 11 ? squares[i] : 0) + (j < 3 ? digest(records[j]) : 0) + squares[4 | (a & 3)];
}

Word variable_stores(Word a, Word b) {
    uint16_t grid[2][4] = {};
    grid[a & 1][b & 3] = a >> 8;
    grid[b >> 2 & 1][a >> 1 & 3] += 5;
    Word r = 0;
    for (const auto& row : grid) {
        for (const uint16_t cell : row) r = r << 7 ^ cell;
    }
    return r;
}

Word lambdas(Word a, Word b) {
    const auto mix = [&a, b](unsigned n) { a ^= b >> n; };
    mix(1);
    if (b & 1) mix(9);
    Word& chosen = a & 1 ? a : b;
    chosen += 11;
    return a - b;
}

struct Base {
    bool odd;
};

struct State : Base {
    uint8_t count : 3;
    int8_t level : 4;
    Record records[2];
    uint32_t grid[2][2];
};

Word registers(Word a, Word b) {
    static State state;
    static uint16_t seeded = 0xBEEF;
#pragma HLS RESET variable = seeded
    const Word before =
        digest(state.records[1]) + state.count + state.level + state.odd + state.grid[1][0] + seeded;
    state.odd = !state.odd;
    state.count += b & 3;
    if (a & 1) state.level = static_cast<int8_t>(b);
    if (a & 2) state.records[1] = altered(state.records[0], b);
    state.records[0].whole = a & 4 ? 0 : a;
    state.grid[b & 1][b >> 1 & 1] ^= a;
    seeded = seeded << 1 ^ (seeded >> 15 ? 0x1021 : 0);
    return before;
}

// Most bits of these registers never change, and the translator has to find out which.
Word narrow_registers(Word a, Word b) {
    static struct {
        uint8_t x, y = 0x40, copy, late, never;
        int sum, difference, product, left, right, negative = -256;
        bool less, equal;
    } r{};
    const Word before = r.sum ^ r.difference << 4 ^ r.product << 9 ^ Word(r.left) << 24 ^
                        Word(r.right) << 40 ^ Word(r.late) << 50 ^
                        (r.less + 2 * r.equal + 4 * r.never + 8 * (r.y >= r.x));
    r.sum = r.x + r.y;
    r.difference = r.x - r.y;
    r.product = r.x * r.y;
    r.left = r.y << (r.x & 7);
    r.right = r.negative >> (r.x & 7);
    r.less = r.x < (r.y & 7);
    r.equal = r.x == r.copy >> 1;
    if (r.x > r.y) r.never = a;
    if (b & 1) r.late = r.copy;
    r.copy = r.x = a & 13;
    r.y = 0x40 | (b & 6);
    return before;
}

Word ranges(Word a, Word b) {
    ap_uint<136> wide = a;
    wide.range(111, 56) = b;
    wide.range(135, 124) = ap_uint<5>(a >> 9);
    const unsigned low = b & 127;
    return wide.range(79, 16) ^ wide.range(low + 7, low) ^ wide.range(135, 120) << 8;
}

Word call(unsigned index, Word a, Word b) {
    switch (index) {
            // clang-format off
        case 0: return bitwise(a, b);
        case 1: return arithmetic(a, b);
        case 2: return powers_of_two(a, b);
        case 3: return constant_arithmetic(a, b);
        case 4: return shifts(a, b);
        case 5: return comparisons(a, b);
        case 6: return casts(a, b);
        case 7: return builtins(a, b);
        case 8: return short_circuits(a, b);
        case 9: return early_returns(a, b);
        case 10: return switches(a, b);
        case 11: return loops(a, b);
        case 12: return structs(a, b);
        case 13: return tables(a, b);
        case 14: return variable_stores(a, b);
        case 15: return lambdas(a, b);
        case 16: return registers(a, b);
        case 17: return narrow_registers(a, b);
        case 18: return ranges(a, b);
        default: __builtin_unreachable();
            // clang-format on
    }
}

}  // namespace

using Beat = ap_axiu<128, 0, 0, 0>;

extern "C" void functions(hls::stream<Beat>& s_axis, hls::stream<Beat>& m_axis) {
    if (s_axis.empty()) return;
    Beat beat = s_axis.read();
    const Word a = beat.data.range(63, 0).to_uint64(), b = beat.data.range(119, 64).to_uint64();
    beat.data.range(63, 0) = call(beat.data.range(127, 120).to_uint64(), a, b);
    m_axis.write(beat);
}
