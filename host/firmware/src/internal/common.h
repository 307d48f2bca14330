// What all back ends share: the variants' facts, and the rules for arguments and for the order of calls.
#ifndef ASCON_INTERNAL_COMMON_H
#define ASCON_INTERNAL_COMMON_H

#include <stdbool.h>

#include "../ascon.h"

// For functions whose constant arguments remove most of their code.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define ASCON_INLINE static inline __attribute__((always_inline))
#else
#define ASCON_INLINE static inline
#endif

#ifdef __GNUC__
#define UNLIKELY(condition) __builtin_expect((condition) != 0, 0)
#define APART __attribute__((noinline, unused))
#else
#define UNLIKELY(condition) (condition)
#define APART
#endif

#if defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 8)
#define ROLLED _Pragma("GCC unroll 1")
#define UNROLLED _Pragma("GCC unroll 64")
#else
#define ROLLED
#define UNROLLED
#endif

struct ascon_variant {
    union {
        uint8_t bytes[8];
        uint32_t alignment;
    } iv;
    uint8_t code;
    bool fixed_digest;
    bool big_endian;
    uint8_t key_bytes;
    uint8_t rate;    // Bytes per block.
    uint8_t rounds;  // Between blocks.
};
typedef struct ascon_variant ascon_variant;

enum { STATE_BYTES = 40, MAX_RATE = 16 };

// A wiped context is in the phase ENDED.
enum { ENDED, KEYED, ASSOCIATING, CRYPTING, ABSORBING, SQUEEZING };

// What a block does with its input and the state. The tag is squeezed.
typedef enum { DECRYPT, ABSORB, ENCRYPT, SQUEEZE } ascon_action;

static inline uint8_t padding_byte(const ascon_variant* variant) { return variant->big_endian ? 0x80 : 0x01; }

// Domain separation adds this to the state's last byte.
static inline uint8_t separation_byte(const ascon_variant* variant) {
    return variant->big_endian ? 0x01 : 0x80;
}

static inline bool overwrites_input(const uint8_t* out, const uint8_t* in, size_t in_size) {
    return out != in && (uintptr_t)out - (uintptr_t)in < in_size;
}

static inline bool is_tag_size(const ascon_variant* variant, size_t size) {
    return size <= ASCON_TAG_BYTES && size >= (variant->big_endian ? ASCON_TAG_BYTES : ASCON_MIN_TAG_BYTES);
}

static inline bool is_digest_size(const ascon_variant* variant, size_t size) {
    return variant->fixed_digest ? size == ASCON_DIGEST_BYTES : size != 0;
}

static inline bool may_crypt(const ascon_context* context, bool decrypt) {
    const uint8_t phase = context->phase;
    return (phase == KEYED || phase == ASSOCIATING || phase == CRYPTING) && context->decrypts == decrypt;
}

static inline ascon_status end_job(ascon_context* context, ascon_status status) {
    ascon_abandon(context);
    return status;
}

// A compiler may leave parts of a key or a state in the stack frames below a call, which reach this far.
#ifndef __OPTIMIZE__
#define STACK_BYTES (192 * sizeof(void*))
#elif ASCON_BACKEND == ASCON_BACKEND_CVXIF || ASCON_BACKEND == ASCON_BACKEND_MMIO
#define STACK_BYTES 0
#elif ASCON_BACKEND == ASCON_BACKEND_PORTABLE || defined(__riscv_32e)
#define STACK_BYTES (64 * sizeof(void*))
#elif defined(__riscv)
#define STACK_BYTES 128
#else
#define STACK_BYTES (40 * sizeof(void*))
#endif

void ascon_wipe_stack(void);

ASCON_INLINE ascon_status with_clean_stack(ascon_status status) {
    if (STACK_BYTES) ascon_wipe_stack();
    return status;
}

// Up to four bytes as a little-endian word, and back.
ASCON_INLINE uint32_t gather(const uint8_t* bytes, size_t count) {
    uint32_t word = 0;
    while (count--) word = word << 8 | bytes[count];
    return word;
}

ASCON_INLINE void scatter(uint8_t* bytes, size_t count, uint32_t word) {
    for (size_t i = 0; i < count; ++i, word >>= 8) bytes[i] = (uint8_t)word;
}

// Defines a variant's calls for whole messages from the including file's SEAL, UNSEAL, `digest` and
// `customized_digest`. Its ASCON_CALL(name, parameters, arguments) opens the definition of a function.
// clang-format off
#define ASCON_DEFINE_AEAD(name)                                                                             \
    ASCON_CALL(name##_encrypt,                                                                              \
               (uint8_t* sealed, const uint8_t* plain, size_t size, const uint8_t* associated,              \
                size_t associated_size, const uint8_t* nonce, const uint8_t* key),                          \
               (sealed, plain, size, associated, associated_size, nonce, key)) {                            \
        if (UNLIKELY(overwrites_input(sealed, plain, size))) return ASCON_OVERLAP;                          \
        return SEAL(name, sealed, plain, size, associated, associated_size, nonce, key);                    \
    }                                                                                                       \
    ASCON_CALL(name##_decrypt,                                                                              \
               (uint8_t* plain, const uint8_t* sealed, size_t sealed_size, const uint8_t* associated,       \
                size_t associated_size, const uint8_t* nonce, const uint8_t* key),                          \
               (plain, sealed, sealed_size, associated, associated_size, nonce, key)) {                     \
        if (UNLIKELY(sealed_size < ASCON_TAG_BYTES)) return ASCON_BAD_TAG;                                  \
        if (UNLIKELY(overwrites_input(plain, sealed, sealed_size))) return ASCON_OVERLAP;                   \
        const size_t size = sealed_size - ASCON_TAG_BYTES;                                                  \
        return UNSEAL(name, plain, sealed, size, associated, associated_size, nonce, key);                  \
    }

#define ASCON_DEFINE_HASH(name)                                                                             \
    ASCON_CALL(name, (uint8_t* out, const uint8_t* message, size_t size), (out, message, size)) {           \
        return with_clean_stack(digest(&name##_facts, out, ASCON_DIGEST_BYTES, message, size));             \
    }

#define ASCON_DEFINE_XOF(name)                                                                              \
    ASCON_CALL(name, (uint8_t* out, size_t out_size, const uint8_t* message, size_t size),                  \
               (out, out_size, message, size)) {                                                            \
        if (!out_size) return ASCON_BAD_LENGTH;                                                             \
        return with_clean_stack(digest(&name##_facts, out, out_size, message, size));                       \
    }

#define ASCON_DEFINE_CXOF(name)                                                                             \
    ASCON_CALL(name,                                                                                        \
               (uint8_t* out, size_t out_size, const uint8_t* message, size_t size,                         \
                const uint8_t* customization, size_t customization_size),                                   \
               (out, out_size, message, size, customization, customization_size)) {                         \
        if (!out_size || customization_size > ASCON_MAX_CUSTOMIZATION_BYTES) return ASCON_BAD_LENGTH;       \
        return with_clean_stack(                                                                            \
            customized_digest(&name##_facts, out, out_size, message, size, customization,                   \
                              customization_size));                                                         \
    }
// clang-format on

#define ASCON_DEFINE(kind, name) ASCON_DEFINE_##kind(name)

// The coprocessor's back end has its own, which first takes the coprocessor.
#if ASCON_BACKEND != ASCON_BACKEND_CVXIF
#define ASCON_CALL(name, parameters, arguments) ascon_status name parameters
#endif

// Defines NAME_start from the including file's `start_aead`, `start_hash` and `start_customized`.
#define ASCON_DEFINE_START_AEAD(name)                                                                     \
    ascon_status name##_start_encrypt(ascon_context* context, const uint8_t* nonce, const uint8_t* key) { \
        return with_clean_stack(start_aead(context, &name##_facts, false, nonce, key));                   \
    }                                                                                                     \
    ascon_status name##_start_decrypt(ascon_context* context, const uint8_t* nonce, const uint8_t* key) { \
        return with_clean_stack(start_aead(context, &name##_facts, true, nonce, key));                    \
    }

#define ASCON_DEFINE_START_HASH(name) \
    ascon_status name##_start(ascon_context* context) { return start_hash(context, &name##_facts); }
#define ASCON_DEFINE_START_XOF ASCON_DEFINE_START_HASH

#define ASCON_DEFINE_START_CXOF(name)                                                              \
    ascon_status name##_start(ascon_context* context, const uint8_t* customization, size_t size) { \
        if (size <= ASCON_MAX_CUSTOMIZATION_BYTES) {                                               \
            return start_customized(context, &name##_facts, customization, size);                  \
        }                                                                                          \
        return end_job(context, ASCON_BAD_LENGTH);                                                 \
    }

#define ASCON_DEFINE_START(kind, name) ASCON_DEFINE_START_##kind(name)

// One object for each variant, so that the linker drops those that a program does not use.
#define ASCON_DEFINE_FACTS(kind, name) static const ascon_variant name##_facts = ASCON_FACTS_##name;

#define ASCON_ALL_VARIANTS(X) ASCON_STANDARD_VARIANTS(X) ASCON_V12_VARIANTS(X)

#endif
