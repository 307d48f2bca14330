// The peripheral runs the modes itself, a word at a time. It holds one job, and a new one displaces it.
#ifndef ASCON_INTERNAL_PERIPHERAL_H
#define ASCON_INTERNAL_PERIPHERAL_H

#include "../generated/mmio_registers.h"
#include "common.h"
#include "interrupts.h"

// An access that comes too early waits on the bus, so nothing here polls.
#define AT(offset) (*(volatile uint32_t*)((uintptr_t)(ASCON_MMIO_BASE) + (offset)))
#define REGISTER(name) AT(ASCON_MMIO_##name)

// Words of two jobs must never mix: the hardware could not tell them apart.
typedef struct {
    const ascon_context* owner;  // Of the job in pieces that the peripheral holds, if any.
    int in_call;
    uint8_t jobs;    // Modulo 256.
    bool keeps_key;  // From ascon_load_key, which no job may wipe or replace.
} ascon_peripheral_use;
extern volatile ascon_peripheral_use ascon_peripheral;

#if defined(__GCC_ATOMIC_INT_LOCK_FREE) && __GCC_ATOMIC_INT_LOCK_FREE == 2
ASCON_INLINE bool enter_call(void) {
    return !__atomic_exchange_n(&ascon_peripheral.in_call, true, __ATOMIC_ACQUIRE);
}

ASCON_INLINE ascon_status leave_call(ascon_status status) {
    __atomic_store_n(&ascon_peripheral.in_call, false, __ATOMIC_RELEASE);
    return status;
}
#else
ASCON_INLINE bool enter_call(void) {
    const uint32_t interrupts = disable_interrupts();
    const int was_in_call = ascon_peripheral.in_call;
    ascon_peripheral.in_call = true;
    restore_interrupts(interrupts);
    return !was_in_call;
}

ASCON_INLINE ascon_status leave_call(ascon_status status) {
    ascon_peripheral.in_call = false;
    return status;
}
#endif

// ---- Words of the caller's buffers

#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
typedef uint32_t __attribute__((may_alias)) any_word;
#define ARE_WORDS(addresses) __builtin_expect(((addresses) & 3) == 0, 1)
#else
typedef uint32_t any_word;
#define ARE_WORDS(addresses) false
#endif

// Each access to the peripheral keeps its bus for a second clock, so memory is accessed in between.
ASCON_INLINE void move_block(unsigned to, unsigned from, volatile any_word* out,
                             const volatile any_word* in) {
    uint32_t given[4] = {0}, made[4] = {0};
    if (to) given[0] = in[0], given[1] = in[1];
#define MOVE(i)                                              \
    if (to) AT(to) = given[i];                               \
    if (from && (i) > 0) out[(i) - 1] = made[((i) + 3) % 4]; \
    if (from) made[i] = AT(from);                            \
    if (to && (i) < 2) given[((i) + 2) % 4] = in[(i) + 2];
    MOVE(0) MOVE(1) MOVE(2) MOVE(3) if (from) out[3] = made[3];
}

// Sends each word of `in` to the register `to`, and fills each word of `out` from the register `from`. An
// offset of zero leaves that half out, and its pointer repeats the other. `size` is a multiple of four.
ASCON_INLINE void move(unsigned to, unsigned from, uint8_t* out, const uint8_t* in, size_t size) {
    if (ARE_WORDS((uintptr_t)out | (uintptr_t)in)) {
        for (; size >= 16; size -= 16, in += 16, out += 16)
            move_block(to, from, (any_word*)out, (const any_word*)in);
    }
    ROLLED for (; size; size -= 4, in += 4, out += 4) {
        if (to) AT(to) = gather(in, 4);
        if (from) scatter(out, 4, AT(from));
    }
}

ASCON_INLINE void send(unsigned to, const uint8_t* in, size_t size) { move(to, 0, (uint8_t*)in, in, size); }

ASCON_INLINE void receive(unsigned from, uint8_t* out, size_t size) {
    const size_t whole = size & ~(size_t)3;
    move(0, from, out, out, whole);
    if (whole != size) scatter(out + whole, size - whole, AT(from));
}

// A whole phase: its words, and then its last bytes at the register `last`.
ASCON_INLINE void phase(unsigned to, unsigned last, unsigned from, uint8_t* out, const uint8_t* in,
                        size_t size) {
    const size_t whole = size & ~(size_t)3, count = size - whole;
    move(to, from, out, in, whole);
    AT(last + 4 * count) = count ? gather(in + whole, count) : 0;
    if (from && count) scatter(out + whole, count, AT(from));
}

// ---- A job's start and end

#ifdef ASCON_MMIO_RANDOM
uint32_t ASCON_MMIO_RANDOM(void);

// Sends `secret` ^ `other_share` as two fresh shares, without computing it. `other_share` may be NULL.
ASCON_INLINE void send_shares(unsigned to, const uint8_t* secret, const uint8_t* other_share) {
    uint32_t masks[4];
    UNROLLED for (unsigned i = 0; i < 4; ++i) {
        masks[i] = ASCON_MMIO_RANDOM();
        AT(to) = other_share ? masks[i] ^ gather(other_share + 4 * i, 4) : masks[i];
    }
    if (ARE_WORDS((uintptr_t)secret)) {
        UNROLLED for (unsigned i = 0; i < 4; ++i) AT(to) = masks[i] ^ ((const any_word*)secret)[i];
    } else {
        UNROLLED for (unsigned i = 0; i < 4; ++i) AT(to) = masks[i] ^ gather(secret + 4 * i, 4);
    }
}
#endif

// Only a masked peripheral keeps a key, so a build that cannot drive one needs none of that code.
ASCON_INLINE bool keeps_key(void) {
#ifdef ASCON_MMIO_RANDOM
    return ascon_peripheral.keeps_key;
#else
    return false;
#endif
}

// Adds 80 bits to the peripheral's generator of masks, if it has one. That is only allowed between jobs.
APART static void seed(void) {
#ifdef ASCON_MMIO_RANDOM
    if ((REGISTER(ID) & (ASCON_MMIO_ID_MASKED | ASCON_MMIO_ID_DATAPATH)) != ASCON_MMIO_ID_MASKED) return;
    for (unsigned i = 0; i < 3; ++i) REGISTER(SEED) = ASCON_MMIO_RANDOM();
#endif
}

// Ends any job, and clears any error.
ASCON_INLINE void stop_job(void) {
    REGISTER(CONTROL) = keeps_key() ? ASCON_MMIO_CONTROL_STOP : ASCON_MMIO_CONTROL_WIPE;
}

// Enters a call if the peripheral can run the variant. Nothing is written to any other device.
ASCON_INLINE ascon_status enter_peripheral(const ascon_variant* variant) {
    const uint32_t has_variant = UINT32_C(1) << (ASCON_MMIO_ID_ALGORITHMS_SHIFT + variant->code);
    const uint32_t wanted = (uint32_t)ASCON_MMIO_MAGIC << ASCON_MMIO_ID_MAGIC_SHIFT |
                            (uint32_t)ASCON_MMIO_VERSION << ASCON_MMIO_ID_VERSION_SHIFT | has_variant;
    uint32_t checked = ASCON_MMIO_ID_MAGIC | ASCON_MMIO_ID_VERSION | has_variant;
#ifndef ASCON_MMIO_RANDOM
    checked |= ASCON_MMIO_ID_MASKED;
#endif
    if (UNLIKELY((REGISTER(ID) & checked) != wanted)) return ASCON_PERIPHERAL;
    return UNLIKELY(!enter_call()) ? ASCON_BUSY : ASCON_OK;
}

// Enters a call with an idle peripheral that can run the variant under `key`, which is NULL for a hash.
ASCON_INLINE ascon_status claim(const ascon_variant* variant, const ascon_context* owner,
                                const uint8_t* key) {
    const ascon_status status = enter_peripheral(variant);
    if (UNLIKELY(status != ASCON_OK)) return status;
    const uint32_t found = REGISTER(STATUS), kept = keeps_key() ? ASCON_MMIO_STATUS_KEY_LOADED : 0;
    if (variant->key_bytes) {
        // A reset of the peripheral alone takes the key too.
        const bool has_key = (found & kept) != 0, needs_key = key == ASCON_LOADED_KEY;
        if (UNLIKELY(has_key != needs_key)) return leave_call(has_key ? ASCON_KEY_IN_USE : ASCON_NO_KEY);
    }
    if (UNLIKELY(kept & ~found)) ascon_peripheral.keeps_key = false;
    // A job that has run to its end has wiped everything already.
    if (UNLIKELY(found & ~(ASCON_MMIO_STATUS_READY | kept))) stop_job();
#ifdef ASCON_MMIO_RANDOM
    if (UNLIKELY(found & ASCON_MMIO_STATUS_NEEDS_SEED) || UNLIKELY(++ascon_peripheral.jobs == 0)) seed();
#endif
    ascon_peripheral.owner = owner;
    return ASCON_OK;
}

ASCON_INLINE void write_start(const ascon_variant* variant, bool decrypt, bool keeps) {
    REGISTER(START) = (uint32_t)variant->code << ASCON_MMIO_START_VARIANT_SHIFT |
                      (keeps ? 0 : ASCON_MMIO_START_FORGET_KEY) | (decrypt ? ASCON_MMIO_START_DECRYPT : 0);
}

ASCON_INLINE void start_hash_job(const ascon_variant* variant) { write_start(variant, false, keeps_key()); }

ASCON_INLINE void start_keyed_job(const ascon_variant* variant, bool decrypt, const uint8_t* nonce,
                                  const uint8_t* key) {
#ifdef ASCON_MMIO_RANDOM
    // A masked peripheral takes the key and the nonce as two shares.
    if (!UNLIKELY(~REGISTER(ID) & ASCON_MMIO_ID_MASKED)) {
        const bool keeps = keeps_key();
        if (!keeps) send_shares(ASCON_MMIO_KEY, key, NULL);
        write_start(variant, decrypt, keeps);
        send_shares(ASCON_MMIO_NONCE, nonce, NULL);
        return;
    }
#endif
    send(ASCON_MMIO_KEY, key, ASCON_KEY_BYTES);
    write_start(variant, decrypt, false);
    send(ASCON_MMIO_NONCE, nonce, ASCON_NONCE_BYTES);
}

ASCON_INLINE void customize(const uint8_t* customization, size_t size) {
    REGISTER(CUSTOMIZATION) = (uint32_t)size;
    phase(ASCON_MMIO_ASSOCIATED, ASCON_MMIO_ASSOCIATED_LAST, 0, (uint8_t*)customization, customization, size);
}

// Errors stay flagged, so one look at the end of a call is enough.
ASCON_INLINE bool has_failed(void) { return (REGISTER(STATUS) & ASCON_MMIO_STATUS_ERRORS) != 0; }

// A jump to this ends a call that has failed, so the others need save no registers.
APART static ascon_status fail(ascon_status status, uint8_t* out, size_t size) {
    ascon_wipe(out, size);
    return status;
}

// Leaves a call, and wipes its output unless all has gone well.
ASCON_INLINE ascon_status conclude(ascon_status status, uint8_t* out, size_t size) {
    if (UNLIKELY(has_failed())) status = ASCON_PERIPHERAL;
    return UNLIKELY(leave_call(status) != ASCON_OK) ? fail(status, out, size) : ASCON_OK;
}

ASCON_INLINE ascon_status verdict(void) { return REGISTER(VERDICT) == 1 ? ASCON_OK : ASCON_BAD_TAG; }

#endif
