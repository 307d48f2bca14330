// The coprocessor that keeps the state. A whole message stays there from its key to its tag.
//
// Rounds run while the processor goes on, so each block's loads and stores are placed where they cost
// nothing.
#include "../internal/sponge.h"

#if ASCON_BACKEND == ASCON_BACKEND_CVXIF

#include "../internal/coprocessor.h"
#include "../internal/interrupts.h"

ASCON_ALL_VARIANTS(ASCON_DEFINE_FACTS)

enum {
    STATE_WORDS = STATE_BYTES / 4,
    NONCE_WORDS = 4,
    TAG_WORDS = 4,
    MAX_KEY_WORDS = 5,
    TAG_WORD = STATE_WORDS - TAG_WORDS
};

// A loop that is written out, since each word has its own instruction. `count` is at most five.
#define EACH_WORD(count, statement)   \
    do {                              \
        ONE_WORD(0, count, statement) \
        ONE_WORD(1, count, statement) \
        ONE_WORD(2, count, statement) \
        ONE_WORD(3, count, statement) \
        ONE_WORD(4, count, statement) \
    } while (0)
#define ONE_WORD(index, count, statement) \
    if ((index) < (count)) {              \
        const unsigned i = index;         \
        statement;                        \
    }

// ---- The state to and from memory

void ascon_coprocessor_save(ascon_state* saved) {
    EACH_WORD(5, saved->words[i] = replace_word(false, i, 0, 0));
    EACH_WORD(5, saved->words[5 + i] = replace_word(false, 5 + i, 0, 0));
    clear_state();  // The last result is a copy too.
}

void ascon_coprocessor_restore(const ascon_state* saved) {
    EACH_WORD(5, replace_word(false, i, saved->words[i], 0));
    EACH_WORD(5, replace_word(false, 5 + i, saved->words[5 + i], 0));
}

// ---- Sharing the coprocessor

static volatile enum { UNPROBED, FREE, TAKEN, REFUSED } use;

ASCON_INLINE bool take(void) {
    const uint32_t interrupts = disable_interrupts();
    if (UNLIKELY(use != FREE)) {
        restore_interrupts(interrupts);
        return false;
    }
    use = TAKEN;
    restore_interrupts(interrupts);
    return true;
}

// A call that interrupts another one borrows the coprocessor from it. Interrupts stay off meanwhile, so that
// no task switch can return to the lender before its state is back.
typedef struct {
    bool has_lender;
    uint32_t interrupts;
    ascon_state state;
} loan;

// Frees the coprocessor, unless the processor is refused.
static bool borrow(loan* made) {
    made->interrupts = disable_interrupts();
    if (use == UNPROBED) {
        use = TAKEN;
        use = ascon_probe() ? FREE : REFUSED;
    }
    made->has_lender = use == TAKEN;
    if (made->has_lender) {
        ascon_coprocessor_save(&made->state);
        use = FREE;
    } else {
        restore_interrupts(made->interrupts);
    }
    return use != REFUSED;
}

static ascon_status give_back(loan* made, ascon_status status) {
    if (made->has_lender) {
        use = TAKEN;
        ascon_coprocessor_restore(&made->state);
        restore_interrupts(made->interrupts);
        for (unsigned i = 0; i < STATE_WORDS; ++i) ((volatile uint32_t*)made->state.words)[i] = 0;
    }
    return status;
}

// Opens the definition of a function whose body has the coprocessor to itself. The loan is made in a function
// apart, so that the usual path saves no registers for it.
#define ASCON_CALL(name, parameters, arguments)                                    \
    ASCON_INLINE ascon_status name##_body parameters;                              \
    APART static ascon_status name##_on_loan parameters {                          \
        loan made;                                                                 \
        return borrow(&made) ? give_back(&made, name arguments) : ASCON_PROCESSOR; \
    }                                                                              \
    APART ascon_status name parameters {                                           \
        if (UNLIKELY(!take())) return name##_on_loan arguments;                    \
        const ascon_status status = name##_body arguments;                         \
        use = FREE;                                                                \
        return status;                                                             \
    }                                                                              \
    ASCON_INLINE ascon_status name##_body parameters

ASCON_CALL(ascon_check_processor, (void), ()) { return ASCON_OK; }

// A job in pieces has checked the processor at its start, so its steps cannot fail.
ascon_status ascon_coprocessor_permute(ascon_state* state, uint8_t rounds);

ASCON_CALL(ascon_coprocessor_permute, (ascon_state * state, uint8_t rounds), (state, rounds)) {
    ascon_coprocessor_restore(state);
    if (rounds == 6) add_word(false, 0, 0, 6);
    if (rounds == 8) add_word(false, 0, 0, 8);
    if (rounds == 12) add_word(false, 0, 0, 12);
    ascon_coprocessor_save(state);
    return ASCON_OK;
}

void ascon_permute(ascon_state* state, uint8_t rounds) { ascon_coprocessor_permute(state, rounds); }

// ---- Blocks

// `size` is a multiple of the rate. A pointer that the action has no use for repeats the other.
ASCON_INLINE void whole_blocks(const ascon_variant* v, ascon_action action, uint8_t* out, const uint8_t* in,
                               size_t size) {
    const unsigned words = v->rate / 4u;
    for (const uint8_t* end = size ? in + size : in; in != end; in += v->rate, out += v->rate) {
        uint32_t block[MAX_KEY_WORDS];
        EACH_WORD(words, block[i] = action == SQUEEZE ? 0 : load_word(in + 4 * i));
        EACH_WORD(words, {
            const unsigned rounds = i == words - 1 ? v->rounds : 0;
            block[i] = action == DECRYPT ? replace_word(v->big_endian, i, block[i], rounds)
                                         : add_word(v->big_endian, i, block[i], rounds);
        });
        if (action != ABSORB) EACH_WORD(words, store_word(out + 4 * i, block[i]));
    }
}

ASCON_INLINE void blocks_of(const ascon_variant* v, ascon_action action, uint8_t* out, const uint8_t* in,
                            size_t size) {
    if (action == ABSORB) {
        whole_blocks(v, ABSORB, out, in, size);
    } else if (v->key_bytes == 0) {
        whole_blocks(v, SQUEEZE, out, in, size);
    } else if (action == ENCRYPT) {
        whole_blocks(v, ENCRYPT, out, in, size);
    } else {
        whole_blocks(v, DECRYPT, out, in, size);
    }
}

#define BLOCKS_IF_CHOSEN(kind, name) \
    if (code == name##_facts.code) blocks_of(&name##_facts, action, out, in, size);

ascon_status ascon_coprocessor_blocks(ascon_context* context, ascon_action action, uint8_t* out,
                                      const uint8_t* in, size_t size);

ASCON_CALL(ascon_coprocessor_blocks,
           (ascon_context * context, ascon_action action, uint8_t* out, const uint8_t* in, size_t size),
           (context, action, out, in, size)) {
    const uint8_t code = context->variant->code;
    ascon_coprocessor_restore(&context->state);
    ASCON_ALL_VARIANTS(BLOCKS_IF_CHOSEN)
    ascon_coprocessor_save(&context->state);
    return ASCON_OK;
}

void ascon_blocks(ascon_context* context, ascon_action action, uint8_t* out, const uint8_t* in, size_t size) {
    ascon_coprocessor_blocks(context, action, out, in, size);
}

// `add_word` for a word of the rate that is only known when the program runs.
ASCON_INLINE uint32_t add_to_rate(const ascon_variant* v, size_t word, uint32_t value) {
    EACH_WORD(v->rate / 4u, if (word == i) return add_word(v->big_endian, i, value, 0));
    __builtin_unreachable();
}

// The bytes from `at` to `size`, which are less than a block, and their padding. No permutation follows.
ASCON_INLINE void last_block(const ascon_variant* v, ascon_action action, uint8_t* out, const uint8_t* in,
                             size_t at, size_t size) {
    EACH_WORD(
        v->rate / 4u - 1, if (size - at >= 4) {
            const uint32_t given = load_word(in + at);
            const uint32_t sum = action == DECRYPT ? replace_word(v->big_endian, i, given, 0)
                                                   : add_word(v->big_endian, i, given, 0);
            if (action != ABSORB) store_word(out + at, sum);
            at += 4;
        });
    const size_t word = size % v->rate / 4, count = size % 4;
    uint32_t plain = count ? gather(in + at, count) : 0;
    if (action == DECRYPT) plain = (plain ^ add_to_rate(v, word, 0)) & ((UINT32_C(1) << 8 * count) - 1);
    const uint32_t cipher = add_to_rate(v, word, plain | (uint32_t)padding_byte(v) << 8 * count);
    if (action != ABSORB && count) scatter(out + at, count, action == DECRYPT ? plain : cipher);
}

// A whole phase with its padding, and then `rounds` rounds.
ASCON_INLINE void phase(const ascon_variant* v, ascon_action action, uint8_t* out, const uint8_t* in,
                        size_t size, unsigned rounds) {
    const size_t whole = size & ~(size_t)(v->rate - 1);
    whole_blocks(v, action, out, in, whole);
    if (__builtin_expect(whole == size, 1)) {
        add_word(v->big_endian, 0, padding_byte(v), rounds);
    } else {
        last_block(v, action, out, in, whole, size);
        if (rounds) add_word(v->big_endian, 0, 0, rounds);
    }
}

ASCON_INLINE void load_iv(const ascon_variant* v, unsigned rounds) {
    clear_state();
    add_word(v->big_endian, 0, gather(v->iv.bytes, 4), 0);
    add_word(v->big_endian, 1, gather(v->iv.bytes + 4, 4), rounds);
}

// ---- Whole messages

// Runs an AEAD up to the tag, which it returns in `tag`.
ASCON_INLINE void aead(const ascon_variant* v, ascon_action action, uint32_t* tag, uint8_t* out,
                       const uint8_t* in, size_t size, const uint8_t* associated, size_t associated_size,
                       const uint8_t* nonce, const uint8_t* key) {
    const bool order = v->big_endian;
    const unsigned key_words = v->key_bytes / 4u, key_at = STATE_WORDS - key_words;
    uint32_t k[MAX_KEY_WORDS], n[MAX_KEY_WORDS];

    // S = p(IV || K || N) ^ (0 || K)
    load_iv(v, 0);
    EACH_WORD(NONCE_WORDS, n[i] = load_word(nonce + 4 * i));
    EACH_WORD(NONCE_WORDS, add_word(order, STATE_WORDS - NONCE_WORDS + i, n[i], 0));
    EACH_WORD(key_words, k[i] = load_word(key + 4 * i));
    EACH_WORD(key_words,
              add_word(order, key_at - NONCE_WORDS + i, k[i], i == key_words - 1 ? ASCON_FULL_ROUNDS : 0));
    EACH_WORD(key_words, add_word(order, key_at + i, k[i], 0));

    if (UNLIKELY(associated_size))
        phase(v, ABSORB, (uint8_t*)associated, associated, associated_size, v->rounds);
    add_word(order, STATE_WORDS - 1, (uint32_t)separation_byte(v) << 24, 0);
    phase(v, action, out, in, size, 0);

    // T = p(S ^ (0 || K || 0)) ^ (0 || K). The key is not loaded again, since the output may have replaced
    // it.
    EACH_WORD(key_words, add_word(order, v->rate / 4u + i, k[i], i == key_words - 1 ? ASCON_FULL_ROUNDS : 0));
    EACH_WORD(TAG_WORDS, tag[i] = add_word(order, TAG_WORD + i, k[key_words - TAG_WORDS + i], 0));
    clear_state();
}

ASCON_INLINE ascon_status seal(const ascon_variant* v, uint8_t* sealed, const uint8_t* plain, size_t size,
                               const uint8_t* associated, size_t associated_size, const uint8_t* nonce,
                               const uint8_t* key) {
    uint32_t tag[MAX_KEY_WORDS];
    aead(v, ENCRYPT, tag, sealed, plain, size, associated, associated_size, nonce, key);
    EACH_WORD(TAG_WORDS, store_word(sealed + size + 4 * i, tag[i]));
    return ASCON_OK;
}

ASCON_INLINE ascon_status unseal(const ascon_variant* v, uint8_t* plain, const uint8_t* sealed, size_t size,
                                 const uint8_t* associated, size_t associated_size, const uint8_t* nonce,
                                 const uint8_t* key) {
    uint32_t tag[MAX_KEY_WORDS], difference = 0;
    aead(v, DECRYPT, tag, plain, sealed, size, associated, associated_size, nonce, key);
    EACH_WORD(TAG_WORDS, difference |= tag[i] ^ load_word(sealed + size + 4 * i));
    // Or the compiler may compare word by word, and stop at the first wrong one.
    __asm__("" : "+r"(difference));
    if (difference == 0) return ASCON_OK;
    ascon_wipe(plain, size);
    return ASCON_BAD_TAG;
}

ASCON_INLINE ascon_status absorb_and_squeeze(const ascon_variant* v, uint8_t* out, size_t out_size,
                                             const uint8_t* message, size_t size) {
    phase(v, ABSORB, (uint8_t*)message, message, size, ASCON_FULL_ROUNDS);

    const size_t before_last = (out_size - 1) & ~(size_t)(v->rate - 1), count = out_size - before_last;
    whole_blocks(v, SQUEEZE, out, out, before_last);
    const uint32_t low = add_word(v->big_endian, 0, 0, 0), high = add_word(v->big_endian, 1, 0, 0);
    clear_state();
    out += before_last;
    if (count == 8) {
        store_word(out, low);
        store_word(out + 4, high);
    } else {
        scatter(out, count < 4 ? count : 4, low);
        if (count > 4) scatter(out + 4, count - 4, high);
    }
    return ASCON_OK;
}

ASCON_INLINE ascon_status digest(const ascon_variant* v, uint8_t* out, size_t out_size,
                                 const uint8_t* message, size_t size) {
    load_iv(v, ASCON_FULL_ROUNDS);
    return absorb_and_squeeze(v, out, out_size, message, size);
}

ASCON_INLINE ascon_status customized_digest(const ascon_variant* v, uint8_t* out, size_t out_size,
                                            const uint8_t* message, size_t size, const uint8_t* customization,
                                            size_t customization_size) {
    load_iv(v, ASCON_FULL_ROUNDS);
    add_word(v->big_endian, 0, 8 * customization_size, ASCON_FULL_ROUNDS);
    phase(v, ABSORB, (uint8_t*)customization, customization, customization_size, ASCON_FULL_ROUNDS);
    return absorb_and_squeeze(v, out, out_size, message, size);
}

#define SEAL(name, ...) with_clean_stack(seal(&name##_facts, __VA_ARGS__))
#define UNSEAL(name, ...) with_clean_stack(unseal(&name##_facts, __VA_ARGS__))
ASCON_ALL_VARIANTS(ASCON_DEFINE)

#endif
