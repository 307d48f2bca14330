// Messages in pieces on the peripheral. The context holds back the bytes that do not yet fill a word.
#include "../internal/common.h"

#if ASCON_BACKEND == ASCON_BACKEND_MMIO

#include "../internal/peripheral.h"

ASCON_STANDARD_VARIANTS(ASCON_DEFINE_FACTS)

void ascon_abandon(ascon_context* context) {
    if (enter_call()) {
        if (ascon_peripheral.owner == context) {
            stop_job();
            ascon_peripheral.owner = NULL;
        }
        leave_call(ASCON_OK);
    }
    ascon_wipe(context, sizeof *context);
}

// Enters a call if the peripheral still holds this job. Otherwise the job ends.
static ascon_status resume(ascon_context* context) {
    if (!enter_call()) return end_job(context, ASCON_BUSY);
    return ascon_peripheral.owner == context ? ASCON_OK : end_job(context, leave_call(ASCON_PERIPHERAL));
}

// Leaves a call, and ends the job if the peripheral has failed.
static ascon_status suspend(ascon_context* context, uint8_t* out, size_t size) {
    return conclude(ASCON_OK, out, size) == ASCON_OK ? ASCON_OK : end_job(context, ASCON_PERIPHERAL);
}

// One byte of a word that is not full. For a message, it returns the byte's output.
static uint8_t hold(ascon_context* context, unsigned to, unsigned from, uint8_t byte) {
    const unsigned shift = 8u * context->used;
    const uint8_t made = from ? (uint8_t)(byte ^ REGISTER(PEEK) >> shift) : 0;
    context->held |= (uint32_t)byte << shift;
    if (++context->used == 4) {
        AT(to) = context->held;
        if (from) (void)AT(from);
        context->held = context->used = 0;
    }
    return made;
}

ASCON_INLINE void feed(ascon_context* context, unsigned to, unsigned from, uint8_t* out, const uint8_t* in,
                       size_t size) {
    for (size_t at = 0; at < size;) {
        if (context->used == 0 && size - at >= 4) {
            const size_t whole = (size - at) & ~(size_t)3;
            move(to, from, out + at, in + at, whole);
            at += whole;
        } else {
            const uint8_t made = hold(context, to, from, in[at]);
            if (from) out[at] = made;
            ++at;
        }
    }
}

static void end_phase(ascon_context* context, unsigned last, unsigned from) {
    AT(last + 4u * context->used) = context->held;
    if (from && context->used) (void)AT(from);
    context->held = context->used = 0;
}

static ascon_status begin(ascon_context* context, const ascon_variant* variant, uint8_t phase,
                          const uint8_t* key) {
    const ascon_status status = claim(variant, context, key);
    if (status != ASCON_OK) return end_job(context, status);
    ascon_wipe(context, sizeof *context);
    context->variant = variant;
    context->phase = phase;
    return ASCON_OK;
}

// ---- Authenticated encryption

static ascon_status start_aead(ascon_context* context, const ascon_variant* variant, bool decrypt,
                               const uint8_t* nonce, const uint8_t* key) {
    const ascon_status status = begin(context, variant, KEYED, key);
    if (status != ASCON_OK) return status;
    context->decrypts = decrypt;
    start_keyed_job(variant, decrypt, nonce, key);
    return suspend(context, NULL, 0);
}

ascon_status ascon_associate(ascon_context* context, const uint8_t* associated, size_t size) {
    if (context->phase != KEYED && context->phase != ASSOCIATING) return end_job(context, ASCON_BAD_ORDER);
    const ascon_status status = resume(context);
    if (status != ASCON_OK) return status;
    if (size) context->phase = ASSOCIATING;
    feed(context, ASCON_MMIO_ASSOCIATED, 0, (uint8_t*)associated, associated, size);
    return suspend(context, NULL, 0);
}

static void enter_message(ascon_context* context) {
    if (context->phase == ASSOCIATING) end_phase(context, ASCON_MMIO_ASSOCIATED_LAST, 0);
    context->phase = CRYPTING;
}

static ascon_status crypt_piece(ascon_context* context, bool decrypt, uint8_t* out, const uint8_t* in,
                                size_t size) {
    if (!may_crypt(context, decrypt)) return end_job(context, ASCON_BAD_ORDER);
    if (overwrites_input(out, in, size)) return end_job(context, ASCON_OVERLAP);
    const ascon_status status = resume(context);
    if (status != ASCON_OK) return status;
    enter_message(context);
    feed(context, ASCON_MMIO_MESSAGE, ASCON_MMIO_OUTPUT, out, in, size);
    return suspend(context, out, size);
}

ascon_status ascon_encrypt(ascon_context* context, uint8_t* cipher, const uint8_t* plain, size_t size) {
    return crypt_piece(context, false, cipher, plain, size);
}

ascon_status ascon_decrypt(ascon_context* context, uint8_t* plain, const uint8_t* cipher, size_t size) {
    return crypt_piece(context, true, plain, cipher, size);
}

static ascon_status finalize(ascon_context* context, bool decrypt, size_t tag_size) {
    if (!may_crypt(context, decrypt)) return ASCON_BAD_ORDER;
    if (!is_tag_size(context->variant, tag_size)) return ASCON_BAD_LENGTH;
    const ascon_status status = resume(context);
    if (status != ASCON_OK) return status;
    enter_message(context);
    end_phase(context, ASCON_MMIO_MESSAGE_LAST, ASCON_MMIO_OUTPUT);
    return ASCON_OK;
}

ascon_status ascon_tag(ascon_context* context, uint8_t* tag, size_t tag_size) {
    const ascon_status status = finalize(context, false, tag_size);
    if (status != ASCON_OK) return end_job(context, status);
    receive(ASCON_MMIO_TAG, tag, tag_size);
    return end_job(context, conclude(ASCON_OK, tag, tag_size));
}

ascon_status ascon_verify(ascon_context* context, const uint8_t* tag, size_t tag_size, uint8_t* plain,
                          size_t plain_size) {
    const ascon_status status = finalize(context, true, tag_size);
    if (status != ASCON_OK) {
        ascon_wipe(plain, plain_size);
        return end_job(context, status);
    }
    feed(context, ASCON_MMIO_TAG, 0, (uint8_t*)tag, tag, tag_size);
    if (tag_size < ASCON_TAG_BYTES) end_phase(context, ASCON_MMIO_TAG_LAST, 0);
    return end_job(context, conclude(verdict(), plain, plain_size));
}

// ---- Hashing

static ascon_status start_hash(ascon_context* context, const ascon_variant* variant) {
    const ascon_status status = begin(context, variant, ABSORBING, NULL);
    if (status != ASCON_OK) return status;
    start_hash_job(variant);
    return suspend(context, NULL, 0);
}

static ascon_status start_customized(ascon_context* context, const ascon_variant* variant,
                                     const uint8_t* customization, size_t size) {
    const ascon_status status = begin(context, variant, ABSORBING, NULL);
    if (status != ASCON_OK) return status;
    start_hash_job(variant);
    customize(customization, size);
    return suspend(context, NULL, 0);
}

ascon_status ascon_absorb(ascon_context* context, const uint8_t* message, size_t size) {
    if (context->phase != ABSORBING) return end_job(context, ASCON_BAD_ORDER);
    const ascon_status status = resume(context);
    if (status != ASCON_OK) return status;
    feed(context, ASCON_MMIO_MESSAGE, 0, (uint8_t*)message, message, size);
    return suspend(context, NULL, 0);
}

static bool may_squeeze(const ascon_context* context) {
    return context->phase == ABSORBING || context->phase == SQUEEZING;
}

// While squeezing, `held` has the `used` bytes of the last word that are still to be given out.
static ascon_status squeeze(ascon_context* context, uint8_t* out, size_t size) {
    const ascon_status status = resume(context);
    if (status != ASCON_OK) return status;
    if (context->phase == ABSORBING) end_phase(context, ASCON_MMIO_MESSAGE_LAST, 0);
    context->phase = SQUEEZING;
    for (size_t at = 0; at < size;) {
        if (context->used) {
            out[at++] = (uint8_t)context->held;
            context->held >>= 8;
            --context->used;
        } else if (size - at >= 4) {
            const size_t whole = (size - at) & ~(size_t)3;
            move(0, ASCON_MMIO_DIGEST, out + at, out + at, whole);
            at += whole;
        } else {
            context->held = REGISTER(DIGEST);
            context->used = 4;
        }
    }
    return suspend(context, out, size);
}

ascon_status ascon_squeeze(ascon_context* context, uint8_t* out, size_t size) {
    if (!may_squeeze(context) || context->variant->fixed_digest) return end_job(context, ASCON_BAD_ORDER);
    return squeeze(context, out, size);
}

ascon_status ascon_digest(ascon_context* context, uint8_t* out, size_t size) {
    if (!may_squeeze(context)) return end_job(context, ASCON_BAD_ORDER);
    if (!is_digest_size(context->variant, size)) return end_job(context, ASCON_BAD_LENGTH);
    return end_job(context, squeeze(context, out, size));
}

ASCON_STANDARD_VARIANTS(ASCON_DEFINE_START)

#endif
