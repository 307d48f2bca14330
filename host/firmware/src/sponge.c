// Ascon's modes (SP 800-232, sections 4 and 5) on a state in memory, for every back end but the peripheral.
#include "internal/sponge.h"

#if ASCON_BACKEND != ASCON_BACKEND_MMIO

ASCON_ALL_VARIANTS(ASCON_DEFINE_FACTS)

// A call for a whole message gets its own copy of each step, with the variant's facts as constants. On an
// 8-bit processor that would cost much flash and save little.
#if HAS_WORDS
#define STEP ASCON_INLINE
#else
#define STEP static
#endif

// ---- The sponge

static inline bool is_refused(void) {
#if ASCON_USES_CVXIF
    return ascon_check_processor() != ASCON_OK;
#else
    return false;
#endif
}

// `ascon_exchange` for an IV, a key, a nonce or a tag.
STEP void exchange_field(ascon_context* context, const ascon_variant* v, ascon_action action, uint8_t* out,
                         const uint8_t* in, uint8_t at, uint8_t size) {
#if HAS_WORDS
    if (are_plain_words(v, out, in) && size <= 16 && size % 4 == 0) {
        uint32_t* words = &context->state.words[at / 4];
        UNROLLED for (unsigned i = 0; i < 4; ++i) {
            if (i < size / 4u) words[i] = exchanged(action, words[i], out, in, i);
        }
        return;
    }
#endif
    (void)v;
    ascon_exchange(context, action, out, in, at, size);
}

STEP void add_field(ascon_context* context, const ascon_variant* v, const uint8_t* bytes, uint8_t at,
                    uint8_t size) {
    exchange_field(context, v, ABSORB, (uint8_t*)bytes, bytes, at, size);
}

STEP void add_byte(ascon_context* context, const ascon_variant* v, uint8_t at, uint8_t byte) {
    context->state.bytes[at ^ flip_of(v)] ^= byte;
}

STEP void pad(ascon_context* context, const ascon_variant* v) {
    add_byte(context, v, context->used, padding_byte(v));
    context->used = 0;
}

// Passes bytes through the rate, with a permutation after each full block.
APART static void run(ascon_context* context, ascon_action action, uint8_t* out, const uint8_t* in,
                      size_t size) {
    const uint8_t rate = context->variant->rate;
    while (size) {
        size_t count = (uint8_t)(rate - context->used);
#if HAS_BLOCKS
        if (count == rate && size >= rate) {
            count = size & ~(size_t)(rate - 1);
            ascon_blocks(context, action, out, in, count);
        } else
#endif
        {
            if (count > size) count = size;
            ascon_exchange(context, action, out, in, context->used, (uint8_t)count);
            context->used = (uint8_t)((context->used + count) & (rate - 1u));
            if (context->used == 0) ascon_permute(&context->state, context->variant->rounds);
        }
        out += count;
        in += count;
        size -= count;
    }
}

STEP void absorb(ascon_context* context, const uint8_t* in, size_t size) {
    run(context, ABSORB, (uint8_t*)in, in, size);
}

STEP void wipe_context(ascon_context* context) {
#if HAS_WORDS
    volatile any_word* words = (volatile any_word*)context;
    UNROLLED for (size_t i = 0; i < sizeof *context / sizeof *words; ++i) words[i] = 0;
#else
    ascon_wipe(context, sizeof *context);
#endif
}

APART void ascon_abandon(ascon_context* context) { wipe_context(context); }

STEP void begin(ascon_context* context, const ascon_variant* v) {
    any_word* words = (any_word*)context->state.words;
    UNROLLED for (uint8_t i = 0; i != STATE_BYTES / sizeof *words; ++i) words[i] = 0;
    context->variant = v;
    context->used = 0;
    add_field(context, v, v->iv.bytes, 0, sizeof v->iv);
}

// ---- The steps of authenticated encryption

enum { TAG_AT = STATE_BYTES - ASCON_TAG_BYTES };

STEP void add_key(ascon_context* context, const ascon_variant* v, uint8_t at) {
    add_field(context, v, context->key, at, v->key_bytes);
}

// S = p(IV || K || N) ^ (0 || K). The key is added to zeros, so that step's output is the context's copy of
// it.
STEP void initialize(ascon_context* context, const ascon_variant* v, const uint8_t* nonce,
                     const uint8_t* key) {
    const uint8_t key_at = (uint8_t)(STATE_BYTES - v->key_bytes);
    begin(context, v);
    exchange_field(context, v, ENCRYPT, context->key, key, (uint8_t)(key_at - ASCON_NONCE_BYTES),
                   v->key_bytes);
    add_field(context, v, nonce, STATE_BYTES - ASCON_NONCE_BYTES, ASCON_NONCE_BYTES);
    ascon_permute(&context->state, ASCON_FULL_ROUNDS);
    add_key(context, v, key_at);
}

// Pads the associated data if there was any, and separates the domain.
STEP void end_associated(ascon_context* context, const ascon_variant* v, bool was_any) {
    if (was_any) {
        pad(context, v);
        ascon_permute(&context->state, v->rounds);
    }
    add_byte(context, v, STATE_BYTES - 1, separation_byte(v));
}

// S = p(S ^ (0 || K || 0)) ^ (0 || K), which ends with the tag.
STEP void finalize(ascon_context* context, const ascon_variant* v) {
    pad(context, v);
    add_key(context, v, v->rate);
    ascon_permute(&context->state, ASCON_FULL_ROUNDS);
    add_key(context, v, (uint8_t)(STATE_BYTES - v->key_bytes));
}

// Adding the right tag to the state leaves zeros.
STEP ascon_status check_tag(ascon_context* context, const ascon_variant* v, const uint8_t* tag,
                            uint8_t size) {
    add_field(context, v, tag, TAG_AT, size);
    for (uint8_t at = TAG_AT + size; at != STATE_BYTES; ++at) context->state.bytes[at ^ flip_of(v)] = 0;

    const any_word* words = (const any_word*)&context->state.bytes[TAG_AT];
    any_word difference = 0;
    UNROLLED for (uint8_t i = 0; i != ASCON_TAG_BYTES / sizeof *words; ++i) difference |= words[i];
    const volatile any_word whole = difference;  // Or a compiler may stop at the first wrong word.
    return whole == 0 ? ASCON_OK : ASCON_BAD_TAG;
}

// ---- Authenticated encryption in pieces

static ascon_status start_aead(ascon_context* context, const ascon_variant* v, bool decrypt,
                               const uint8_t* nonce, const uint8_t* key) {
    if (is_refused()) return end_job(context, ASCON_PROCESSOR);
    initialize(context, v, nonce, key);
    context->phase = KEYED;
    context->decrypts = decrypt;
    return ASCON_OK;
}

ascon_status ascon_associate(ascon_context* context, const uint8_t* associated, size_t size) {
    if (context->phase != KEYED && context->phase != ASSOCIATING) return end_job(context, ASCON_BAD_ORDER);
    if (size) context->phase = ASSOCIATING;
    absorb(context, associated, size);
    return with_clean_stack(ASCON_OK);
}

static void enter_message(ascon_context* context) {
    if (context->phase != CRYPTING) end_associated(context, context->variant, context->phase == ASSOCIATING);
    context->phase = CRYPTING;
}

static ascon_status crypt_piece(ascon_context* context, bool decrypt, uint8_t* out, const uint8_t* in,
                                size_t size) {
    if (!may_crypt(context, decrypt)) return end_job(context, ASCON_BAD_ORDER);
    if (overwrites_input(out, in, size)) return end_job(context, ASCON_OVERLAP);
    enter_message(context);
    run(context, decrypt ? DECRYPT : ENCRYPT, out, in, size);
    return with_clean_stack(ASCON_OK);
}

ascon_status ascon_encrypt(ascon_context* context, uint8_t* cipher, const uint8_t* plain, size_t size) {
    return crypt_piece(context, false, cipher, plain, size);
}

ascon_status ascon_decrypt(ascon_context* context, uint8_t* plain, const uint8_t* cipher, size_t size) {
    return crypt_piece(context, true, plain, cipher, size);
}

static ascon_status end_message(ascon_context* context, bool decrypt, size_t tag_size) {
    if (!may_crypt(context, decrypt)) return ASCON_BAD_ORDER;
    if (!is_tag_size(context->variant, tag_size)) return ASCON_BAD_LENGTH;
    enter_message(context);
    finalize(context, context->variant);
    return ASCON_OK;
}

ascon_status ascon_tag(ascon_context* context, uint8_t* tag, size_t tag_size) {
    const ascon_status status = end_message(context, false, tag_size);
    if (status == ASCON_OK) ascon_exchange(context, SQUEEZE, tag, tag, TAG_AT, (uint8_t)tag_size);
    return with_clean_stack(end_job(context, status));
}

ascon_status ascon_verify(ascon_context* context, const uint8_t* tag, size_t tag_size, uint8_t* plain,
                          size_t plain_size) {
    ascon_status status = end_message(context, true, tag_size);
    if (status == ASCON_OK) status = check_tag(context, context->variant, tag, (uint8_t)tag_size);
    if (status != ASCON_OK) ascon_wipe(plain, plain_size);
    return with_clean_stack(end_job(context, status));
}

// ---- Hashing

static ascon_status start_hash(ascon_context* context, const ascon_variant* v) {
    if (is_refused()) return end_job(context, ASCON_PROCESSOR);
    begin(context, v);
    context->phase = ABSORBING;
    ascon_permute(&context->state, ASCON_FULL_ROUNDS);
    return ASCON_OK;
}

static void end_absorbing(ascon_context* context) {
    pad(context, context->variant);
    ascon_permute(&context->state, ASCON_FULL_ROUNDS);
}

// The string follows a block that holds its length in bits.
static ascon_status start_customized(ascon_context* context, const ascon_variant* v,
                                     const uint8_t* customization, size_t size) {
    if (start_hash(context, v) != ASCON_OK) return ASCON_PROCESSOR;
    context->state.lanes[0] ^= 8 * size;
    ascon_permute(&context->state, ASCON_FULL_ROUNDS);
    absorb(context, customization, size);
    end_absorbing(context);
    return ASCON_OK;
}

ascon_status ascon_absorb(ascon_context* context, const uint8_t* message, size_t size) {
    if (context->phase != ABSORBING) return end_job(context, ASCON_BAD_ORDER);
    absorb(context, message, size);
    return with_clean_stack(ASCON_OK);
}

static ascon_status enter_squeezing(ascon_context* context) {
    if (context->phase == ABSORBING) {
        end_absorbing(context);
        context->phase = SQUEEZING;
    }
    return context->phase == SQUEEZING ? ASCON_OK : end_job(context, ASCON_BAD_ORDER);
}

ascon_status ascon_squeeze(ascon_context* context, uint8_t* out, size_t size) {
    if (enter_squeezing(context) != ASCON_OK) return ASCON_BAD_ORDER;
    if (context->variant->fixed_digest) return end_job(context, ASCON_BAD_ORDER);
    run(context, SQUEEZE, out, out, size);
    return with_clean_stack(ASCON_OK);
}

// The last lane is read apart, so that no permutation follows it.
static ascon_status squeeze_last(ascon_context* context, uint8_t* out, size_t size) {
    const uint8_t last = (uint8_t)((context->used + size - 1) % sizeof *context->state.lanes + 1);
    const size_t before = size > last ? size - last : 0;
    run(context, SQUEEZE, out, out, before);
    ascon_exchange(context, SQUEEZE, out + before, out + before, context->used, (uint8_t)(size - before));
    return end_job(context, ASCON_OK);
}

ascon_status ascon_digest(ascon_context* context, uint8_t* out, size_t size) {
    if (enter_squeezing(context) != ASCON_OK) return ASCON_BAD_ORDER;
    if (!is_digest_size(context->variant, size)) return end_job(context, ASCON_BAD_LENGTH);
    return with_clean_stack(squeeze_last(context, out, size));
}

ASCON_ALL_VARIANTS(ASCON_DEFINE_START)

// ---- Whole messages. The coprocessor has its own, which never move the state to memory.

#if ASCON_BACKEND != ASCON_BACKEND_CVXIF

// `run` at the start of a block, with a short way to the whole blocks.
STEP void run_from_start(ascon_context* context, const ascon_variant* v, ascon_action action, uint8_t* out,
                         const uint8_t* in, size_t size) {
    const size_t whole = HAS_BLOCKS ? size & ~(size_t)(v->rate - 1) : 0;
#if HAS_BLOCKS
    if (whole) ascon_blocks(context, action, out, in, whole);
#endif
    if (whole != size) run(context, action, out + whole, in + whole, size - whole);
}

STEP ascon_status aead(const ascon_variant* v, uint8_t* out, const uint8_t* in, size_t size,
                       const uint8_t* associated, size_t associated_size, const uint8_t* nonce,
                       const uint8_t* key, bool decrypt) {
    if (is_refused()) return ASCON_PROCESSOR;
    ascon_context context;
    initialize(&context, v, nonce, key);
    if (associated_size) absorb(&context, associated, associated_size);
    end_associated(&context, v, associated_size != 0);
    run_from_start(&context, v, decrypt ? DECRYPT : ENCRYPT, out, in, size);
    finalize(&context, v);

    ascon_status status = ASCON_OK;
    if (decrypt) {
        status = check_tag(&context, v, in + size, ASCON_TAG_BYTES);
        if (status != ASCON_OK) ascon_wipe(out, size);
    } else {
        exchange_field(&context, v, SQUEEZE, out + size, out + size, TAG_AT, ASCON_TAG_BYTES);
    }
    wipe_context(&context);
    return status;
}

// Both directions of a variant share one copy.
#define DEFINE_COPY(kind, name)                                                                     \
    APART static ascon_status name##_aead(uint8_t* out, const uint8_t* in, size_t size,             \
                                          const uint8_t* associated, size_t associated_size,        \
                                          const uint8_t* nonce, const uint8_t* key, bool decrypt) { \
        return with_clean_stack(                                                                    \
            aead(&name##_facts, out, in, size, associated, associated_size, nonce, key, decrypt));  \
    }
ASCON_ALL_VARIANTS(DEFINE_COPY)

#define SEAL(name, ...) name##_aead(__VA_ARGS__, false)
#define UNSEAL(name, ...) name##_aead(__VA_ARGS__, true)

STEP ascon_status absorb_and_squeeze(ascon_context* context, uint8_t* out, size_t out_size,
                                     const uint8_t* message, size_t size) {
    absorb(context, message, size);
    end_absorbing(context);
    return squeeze_last(context, out, out_size);
}

STEP ascon_status digest(const ascon_variant* v, uint8_t* out, size_t out_size, const uint8_t* message,
                         size_t size) {
    ascon_context context;
    if (start_hash(&context, v) != ASCON_OK) return ASCON_PROCESSOR;
    return absorb_and_squeeze(&context, out, out_size, message, size);
}

STEP ascon_status customized_digest(const ascon_variant* v, uint8_t* out, size_t out_size,
                                    const uint8_t* message, size_t size, const uint8_t* customization,
                                    size_t customization_size) {
    ascon_context context;
    if (start_customized(&context, v, customization, customization_size) != ASCON_OK) return ASCON_PROCESSOR;
    return absorb_and_squeeze(&context, out, out_size, message, size);
}

ASCON_ALL_VARIANTS(ASCON_DEFINE)

#endif
#endif
