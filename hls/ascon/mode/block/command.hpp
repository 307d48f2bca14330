// What the mode layer asks of a datapath, and what that does to the state.
//
// All that the standard does between two permutations is one command:
//
//     result = state ^ addend
//     state  = permute((state & ~replaced) ^ addend)
//
// A datapath is a struct with the registers `Control` (reset) and `Data` (not reset), and three functions:
//
//     split_into_registers(data)   no logic: the pragmas that keep the state's arrays out of RAM
//     takes(control, command)   whether it is finished with the offered command in this clock
//     step(control, data, command, offered, next_control, next_data)   one clock
//
// `step` reports each command done once: after the clock that took it, and no later than the next take.
// A masked ring is one clock later in both.
#pragma once

#include "../../build.hpp"
#include "../../cipher/block.hpp"
#include "../../cipher/round.hpp"

namespace ascon {

struct Command {
    Block block;                     // In wire order, cut to length and padded.
    uint16_t lanes[config::shares];  // Two bytes of each share of a masked key or nonce.
    Block held_key;                  // These two are zero unless the front end holds them: see held_key.hpp.
    Block nonce;
    ByteEnables enables;  // The bytes of the block that are payload.
    uint8_t variant;
    uint8_t length;  // Ascon-PrfShort's message length, which is part of its IV.
    bool big_endian;
    bool pad;  // The block closes a padded phase. `with_block` sees to that, so no datapath reads it.

    bool store_key;  // The block, or the lanes, go to the key register.
    bool seed;       // The block seeds the generator.
    bool wipe;       // Key and state become zero.
    bool wipe_all;   // In every slot.

    bool load;              // S = IV || K || N
    bool load_key;          //     where there is a K
    bool load_nonce;        //     where N is `nonce`
    bool add_key_at_end;    // S ^= 0 || K, after initialization and for the tag
    bool add_key_at_rate;   // S ^= 0^r || K || 0, before finalization
    bool separate;          // Domain separation
    bool absorb;            // S ^= block || 0
    bool absorb_pair;       // S ^= stored block || block || 0, for a 32-byte rate
    bool overwrite;         // The payload replaces the rate's bytes, as decryption needs.
    bool add_block_at_end;  // The nonce, or the received tag

    bool squeeze;  // The result is the rate.
    bool tag;      // The result is the last 128 bits.
    bool compare;  // Only whether that result is zero matters.

    bool advance;    // The state changes. Otherwise the command only reads it.
    uint8_t rounds;  // Of the permutation that follows.
    uint8_t laps;    // Turns that the slot sits out after this one.
};

struct Result {
    bool done;
    Block words;
    State before;  // The state that the command meets, and what it makes of it. From round-based datapaths
                   // only.
    State after;
    bool mismatch;  // A masked datapath compares tags by itself, and gives no words for them.
};

inline Result unmasked_result(bool done, const Block& words) {
    Result result{};
    result.done = done;
    result.words = words;
    return result;
}

inline bool uses_state(const Command& c) { return c.advance || c.tag || c.squeeze; }

// The last 128 bits of a key, and the 32 before them that only Ascon-80pq has.
struct Key {
    Block tail;
    uint32_t head;
};

inline Key shift_in(const Key& key, const Block& words) {
    return {words, static_cast<uint32_t>(key.tail.word[1])};
}

inline Block words_of(const Command& command) { return reorder(command.block, command.big_endian); }

inline Key next_key(const Key& key, const Command& command) {
    return choose(command.wipe, Key{}, choose(command.store_key, shift_in(key, words_of(command)), key));
}

// The words that a command can add to one share of the state, or the same slice of each.
struct Operands {
    Block block;
    Block key;
    Block nonce;              // If it is masked, or held by the front end. Otherwise it is the block.
    uint64_t key_head;        // Zero unless the key has 160 bits.
    uint64_t aligned_key[3];  // The key from the start of a word, for an 8-byte rate.
    uint64_t iv;
    uint64_t separator;
    Block refresh;  // A share of zero for the rate.
    bool late_key;  // The datapath adds the key's second word to rows 2 and 4 by itself.
};

inline Operands key_operands(const Command& command, const Key& key) {
    const bool long_key = selected_variant(command.variant).key_bytes == 20;
    const uint64_t k0 = key.tail.word[0];
    const uint64_t k1 = key.tail.word[1];
    Operands o{};
    o.key = key.tail;
    o.key_head = long_key ? key.head : 0;
    o.aligned_key[0] = long_key ? o.key_head << 32 | k0 >> 32 : k0;
    o.aligned_key[1] = long_key ? k0 << 32 | k1 >> 32 : k1;
    o.aligned_key[2] = long_key ? k1 << 32 : 0;
    return o;
}

// Adds what is public, and so belongs to one share only.
inline Operands with_public_operands(Operands o, const Command& command) {
    const Variant v = selected_variant(command.variant);
    o.block = words_of(command);
    o.iv = v.mode == Mode::ShortPrf ? v.iv | uint64_t{command.length} << 51 : v.iv;
    o.separator = command.big_endian ? 1 : uint64_t{1} << 63;
    return o;
}

inline Operands operands(const Command& command, const Key& key) {
    Operands o = key_operands(command, {key.tail ^ command.held_key, key.head});
    o.nonce = choose(command.load_nonce, command.nonce, Block{});
    return with_public_operands(o, command);
}

inline State when(bool condition, const State& s) { return choose(condition, s, State{}); }

inline State addend(const Command& c, const Operands& o) {
    const uint64_t b0 = o.block.word[0];
    const uint64_t b1 = o.block.word[1];
    const uint64_t k0 = o.key.word[0];
    const uint64_t k1 = o.key.word[1];
    const uint64_t early_k1 = o.late_key ? 0 : k1;
    const State key_at_rate = selected_variant(c.variant).rate == 8
                                  ? State{{0, o.aligned_key[0], o.aligned_key[1], o.aligned_key[2], 0}}
                                  : State{{0, 0, k0, k1, 0}};
    // clang-format off
    return when(c.load,             {{o.iv | o.key_head, 0, 0, o.nonce.word[0], o.nonce.word[1]}}) ^
           when(c.load_key,         {{0,  k0, early_k1,   0,  0}}) ^
           when(c.add_key_at_end,   {{0,  0,  o.key_head, k0, early_k1}}) ^
           when(c.add_key_at_rate,  key_at_rate) ^
           when(c.separate,         {{0,  0,  0,          0,  o.separator}}) ^
           when(c.absorb,           {{b0, b1, 0,          0,  0}}) ^
           when(c.absorb_pair,      {{k0, k1, b0,         b1, 0}}) ^
           when(c.add_block_at_end, {{0,  0,  0,          b0, b1}}) ^
           State{{o.refresh.word[0], o.refresh.word[1], 0, 0, 0}};
    // clang-format on
}

// The bits of the state that a command replaces, rather than adds to.
struct Replaced {
    Block rate;
    bool all;
};

inline Replaced replaced(const Command& c) {
    const bool all = c.load || c.wipe;
    const ByteEnables bytes = all ? 0xFFFF : c.overwrite ? c.enables : 0;
    return {reorder(byte_mask(bytes), c.big_endian), all};
}

inline State retain(const State& s, const Replaced& r) {
    const uint64_t rest = r.all ? 0 : ~uint64_t{0};
    return s & State{{~r.rate.word[0], ~r.rate.word[1], rest, rest, rest}};
}

// A command, decoded a clock ahead and all zero in every other clock. A round then needs no multiplexer:
// the addend and the mask fit in the spare inputs of the diffusion layer's LUTs.
struct Injection {
    State addend;
    Replaced replaced;
    bool tag;
};

inline Injection injection(const Command& c, const Operands& o) { return {addend(c, o), replaced(c), c.tag}; }

inline State inject(const State& s, const Injection& i) { return retain(s, i.replaced) ^ i.addend; }

inline Block result_words(const State& s, const Injection& i) {
    // A tag replaces nothing, so it can share the logic that feeds the state register.
    const State next = inject(s, i);
    const State sum = s ^ i.addend;
    return i.tag ? Block{{next.x[3], next.x[4]}} : Block{{sum.x[0], sum.x[1]}};
}

inline Result round_based_result(bool done, const State& permuted, const Injection& i) {
    Result result = unmasked_result(done, result_words(permuted, i));
    result.before = permuted;
    result.after = inject(permuted, i);
    return result;
}

}  // namespace ascon
