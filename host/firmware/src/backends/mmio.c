// Whole messages on the peripheral.
#include "../internal/common.h"

#if ASCON_BACKEND == ASCON_BACKEND_MMIO

#include "../internal/peripheral.h"

ASCON_STANDARD_VARIANTS(ASCON_DEFINE_FACTS)

volatile ascon_peripheral_use ascon_peripheral;

ASCON_INLINE void aead(const ascon_variant* variant, bool decrypt, uint8_t* out, const uint8_t* in,
                       size_t size, const uint8_t* associated, size_t associated_size, const uint8_t* nonce,
                       const uint8_t* key) {
    start_keyed_job(variant, decrypt, nonce, key);
    if (associated_size) {
        phase(ASCON_MMIO_ASSOCIATED, ASCON_MMIO_ASSOCIATED_LAST, 0, (uint8_t*)associated, associated,
              associated_size);
    }
    phase(ASCON_MMIO_MESSAGE, ASCON_MMIO_MESSAGE_LAST, ASCON_MMIO_OUTPUT, out, in, size);
}

// A jump to one of these ends a call, which restores its registers while the last rounds run.
APART static ascon_status take_tag(uint8_t* sealed, size_t size) {
    receive(ASCON_MMIO_TAG, sealed + size, ASCON_TAG_BYTES);
    return conclude(ASCON_OK, sealed, size + ASCON_TAG_BYTES);
}

APART static ascon_status check_tag(uint8_t* plain, size_t size, const uint8_t* tag) {
    send(ASCON_MMIO_TAG, tag, ASCON_TAG_BYTES);
    return conclude(verdict(), plain, size);
}

ASCON_INLINE ascon_status seal(const ascon_variant* variant, uint8_t* sealed, const uint8_t* plain,
                               size_t size, const uint8_t* associated, size_t associated_size,
                               const uint8_t* nonce, const uint8_t* key) {
    const ascon_status status = claim(variant, NULL, key);
    if (status != ASCON_OK) return status;
    aead(variant, false, sealed, plain, size, associated, associated_size, nonce, key);
    return take_tag(sealed, size);
}

ASCON_INLINE ascon_status unseal(const ascon_variant* variant, uint8_t* plain, const uint8_t* sealed,
                                 size_t size, const uint8_t* associated, size_t associated_size,
                                 const uint8_t* nonce, const uint8_t* key) {
    const ascon_status status = claim(variant, NULL, key);
    if (status != ASCON_OK) return status;
    aead(variant, true, plain, sealed, size, associated, associated_size, nonce, key);
    return check_tag(plain, size, sealed + size);
}

ASCON_INLINE ascon_status absorb_and_squeeze(const ascon_variant* variant, uint8_t* out, size_t out_size,
                                             const uint8_t* message, size_t size) {
    phase(ASCON_MMIO_MESSAGE, ASCON_MMIO_MESSAGE_LAST, 0, (uint8_t*)message, message, size);
    receive(ASCON_MMIO_DIGEST, out, out_size);
    // An XOF has no end of its own. Stopping it would clear any error, which ends the job too.
    if (!variant->fixed_digest && !has_failed()) stop_job();
    return conclude(ASCON_OK, out, out_size);
}

ASCON_INLINE ascon_status digest(const ascon_variant* variant, uint8_t* out, size_t out_size,
                                 const uint8_t* message, size_t size) {
    const ascon_status status = claim(variant, NULL, NULL);
    if (status != ASCON_OK) return status;
    start_hash_job(variant);
    return absorb_and_squeeze(variant, out, out_size, message, size);
}

ASCON_INLINE ascon_status customized_digest(const ascon_variant* variant, uint8_t* out, size_t out_size,
                                            const uint8_t* message, size_t size, const uint8_t* customization,
                                            size_t customization_size) {
    const ascon_status status = claim(variant, NULL, NULL);
    if (status != ASCON_OK) return status;
    start_hash_job(variant);
    customize(customization, customization_size);
    return absorb_and_squeeze(variant, out, out_size, message, size);
}

#define SEAL(name, ...) with_clean_stack(seal(&name##_facts, __VA_ARGS__))
#define UNSEAL(name, ...) with_clean_stack(unseal(&name##_facts, __VA_ARGS__))
ASCON_STANDARD_VARIANTS(ASCON_DEFINE)

// ---- A key that stays in the peripheral

const uint8_t ascon_loaded_key[1] = {0};

static void wipe_key_and_job(void) {
    REGISTER(CONTROL) = ASCON_MMIO_CONTROL_WIPE;
    ascon_peripheral.owner = NULL;
    ascon_peripheral.keeps_key = false;
}

ascon_status ascon_load_key(const uint8_t* share, const uint8_t* other_share) {
#ifdef ASCON_MMIO_RANDOM
    // For an unmasked peripheral, the processor would have to join the shares.
    if (!(REGISTER(ID) & ASCON_MMIO_ID_MASKED)) return ASCON_PERIPHERAL;
    const ascon_status status = enter_peripheral(&ascon_aead128_facts);
    if (status != ASCON_OK) return status;
    wipe_key_and_job();
    seed();
    send_shares(ASCON_MMIO_KEY, share, other_share);
    if (has_failed()) {
        wipe_key_and_job();
        return with_clean_stack(leave_call(ASCON_PERIPHERAL));
    }
    ascon_peripheral.keeps_key = true;
    return with_clean_stack(leave_call(ASCON_OK));
#else
    (void)share, (void)other_share;
    return ASCON_PERIPHERAL;
#endif
}

ascon_status ascon_forget_key(void) {
    const ascon_status status = enter_peripheral(&ascon_aead128_facts);
    if (status != ASCON_OK) return status;
    wipe_key_and_job();
    return leave_call(ASCON_OK);
}

#endif
