// Ascon for small processors. No call uses the heap or the C library, and buffers may have any alignment.
//
// SP 800-232: ascon_aead128, ascon_hash256, ascon_xof128 and ascon_cxof128.
// Ascon v1.2: ascon_v12_128, ascon_v12_128a, ascon_v12_80pq, ascon_v12_hash, ascon_v12_hasha, ascon_v12_xof
// and ascon_v12_xofa. Their results differ from the standard's.
#ifndef ASCON_H
#define ASCON_H

#include <stddef.h>
#include <stdint.h>

#include "ascon_backend.h"
#include "generated/variants.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ASCON_KEY_BYTES 16
#define ASCON_80PQ_KEY_BYTES 20
#define ASCON_NONCE_BYTES 16
#define ASCON_TAG_BYTES 16
#define ASCON_MIN_TAG_BYTES 4
#define ASCON_DIGEST_BYTES 32
#define ASCON_MAX_CUSTOMIZATION_BYTES 256

typedef enum {
    ASCON_OK = 0,
    ASCON_BAD_TAG,     // The message is forged or cut short. Its plaintext has been wiped.
    ASCON_BAD_LENGTH,  // Of a tag, a digest or a customization string.
    ASCON_BAD_ORDER,   // The job has not started, has ended, or is in another phase.
    ASCON_OVERLAP,     // The output starts inside the input, and would overwrite what is still to be read.
    ASCON_PERIPHERAL,  // The peripheral is missing, lacks the variant, has a newer job or flags an error.
    ASCON_BUSY,        // This call has interrupted another one, which is using the peripheral.
    ASCON_PROCESSOR,   // The processor mishandles the coprocessor's results. It needs its adapter.
    ASCON_NO_KEY,      // The key is ASCON_LOADED_KEY, but the peripheral holds none.
    ASCON_KEY_IN_USE,  // The call's key would replace the one that ascon_load_key has left in the peripheral.
} ascon_status;

// ---- Whole messages. Never use a nonce twice with one key. The output may be the input itself.

// `sealed` is the ciphertext and then the tag, so it is ASCON_TAG_BYTES longer than `plain`.
#define ASCON_DECLARE_AEAD(name)                                                                          \
    ASCON_RESULT name##_encrypt(uint8_t* sealed, const uint8_t* plain, size_t plain_size,                 \
                                const uint8_t* associated, size_t associated_size, const uint8_t* nonce,  \
                                const uint8_t* key) ASCON_SYMBOL(name##_encrypt);                         \
    ASCON_VERDICT name##_decrypt(uint8_t* plain, const uint8_t* sealed, size_t sealed_size,               \
                                 const uint8_t* associated, size_t associated_size, const uint8_t* nonce, \
                                 const uint8_t* key) ASCON_SYMBOL(name##_decrypt);                        \
    ascon_status name##_start_encrypt(ascon_context* context, const uint8_t* nonce, const uint8_t* key)   \
        ASCON_SYMBOL(name##_start_encrypt);                                                               \
    ascon_status name##_start_decrypt(ascon_context* context, const uint8_t* nonce, const uint8_t* key)   \
        ASCON_SYMBOL(name##_start_decrypt);

#define ASCON_DECLARE_HASH(name)                                                                \
    ASCON_RESULT name(uint8_t* digest, const uint8_t* message, size_t size) ASCON_SYMBOL(name); \
    ascon_status name##_start(ascon_context* context) ASCON_SYMBOL(name##_start);

#define ASCON_DECLARE_XOF(name)                                                           \
    ASCON_RESULT name(uint8_t* out, size_t out_size, const uint8_t* message, size_t size) \
        ASCON_SYMBOL(name);                                                               \
    ascon_status name##_start(ascon_context* context) ASCON_SYMBOL(name##_start);

#define ASCON_DECLARE_CXOF(name)                                                                   \
    ASCON_RESULT name(uint8_t* out, size_t out_size, const uint8_t* message, size_t size,          \
                      const uint8_t* customization, size_t customization_size) ASCON_SYMBOL(name); \
    ascon_status name##_start(ascon_context* context, const uint8_t* customization,                \
                              size_t customization_size) ASCON_SYMBOL(name##_start);

#define ASCON_DECLARE(kind, name) ASCON_DECLARE_##kind(name)

typedef union {
    uint64_t lanes[5];
    uint32_t words[10];
    uint8_t bytes[40];
} ascon_state;

// A job in progress. Its members are private.
typedef struct {
#if ASCON_BACKEND == ASCON_BACKEND_MMIO
    uint32_t held;
#else
    ascon_state state;
    uint8_t key[ASCON_80PQ_KEY_BYTES];
#endif
    const struct ascon_variant* variant;
    uint8_t phase;
    uint8_t decrypts;
    uint8_t used;  // Bytes of the current block, or of `held`.
} ascon_context;

ASCON_STANDARD_VARIANTS(ASCON_DECLARE)
#if ASCON_BACKEND != ASCON_BACKEND_MMIO
ASCON_V12_VARIANTS(ASCON_DECLARE)
#endif

// ---- Messages in pieces of any size, after a variant's start. Any error ends the job and wipes the context.

ascon_status ascon_associate(ascon_context* context, const uint8_t* associated, size_t size);

ASCON_RESULT ascon_encrypt(ascon_context* context, uint8_t* cipher, const uint8_t* plain, size_t size);
// Ends the job. `tag_size` is ASCON_TAG_BYTES. With Ascon-AEAD128, a protocol may fix a smaller one, down to
// ASCON_MIN_TAG_BYTES.
ASCON_RESULT ascon_tag(ascon_context* context, uint8_t* tag, size_t tag_size);

// The plaintext is not to be trusted until ascon_verify returns ASCON_OK.
ascon_status ascon_decrypt(ascon_context* context, uint8_t* plain, const uint8_t* cipher, size_t size);
// Ends the job. On any error it wipes `plain`, which is what the caller still holds of the plaintext.
ASCON_VERDICT ascon_verify(ascon_context* context, const uint8_t* tag, size_t tag_size, uint8_t* plain,
                           size_t plain_size);

ascon_status ascon_absorb(ascon_context* context, const uint8_t* message, size_t size);
// The next bytes of an XOF's output. The job goes on, until ascon_digest or ascon_abandon.
ASCON_RESULT ascon_squeeze(ascon_context* context, uint8_t* out, size_t size);
// Ends the job, with a hash's ASCON_DIGEST_BYTES or the next bytes of an XOF's output.
ASCON_RESULT ascon_digest(ascon_context* context, uint8_t* out, size_t size);

// Ends a job early, and wipes its key and state.
void ascon_abandon(ascon_context* context);

// Writes zeros in a way that the compiler does not remove.
void ascon_wipe(void* secret, size_t size);

#if ASCON_USES_CVXIF
// Probes how the processor handles the coprocessor's results, once. The first job does so by itself.
ASCON_RESULT ascon_check_processor(void);
#endif

#if ASCON_BACKEND == ASCON_BACKEND_CVXIF
// The library shares the coprocessor among interrupts and tasks by itself. These are for a task switch that
// must hide one task's state from the next, or whose tasks are unprivileged. Saving clears the coprocessor.
void ascon_coprocessor_save(ascon_state* saved);
void ascon_coprocessor_restore(const ascon_state* saved);
#endif

#if ASCON_BACKEND == ASCON_BACKEND_MMIO
// Leaves a key in a masked peripheral, in place of any earlier one. The key is the XOR of the two shares,
// which the processor never computes. Then pass ASCON_LOADED_KEY as a call's `key`.
ASCON_RESULT ascon_load_key(const uint8_t* share, const uint8_t* other_share);
// Wipes that key, and ends any job in pieces.
ASCON_RESULT ascon_forget_key(void);

extern const uint8_t ascon_loaded_key[1];
#define ASCON_LOADED_KEY ascon_loaded_key
#endif

#ifdef __cplusplus
}
#endif

#endif
