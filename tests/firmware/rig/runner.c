// Makes the library calls that a script lists. It is the same program on every processor; script.py writes
// its input.
#include <ascon.h>

#include "simulators/port.h"

#ifdef HAS_FIXED_ARENA
#define arena ((uint8_t*)ARENA_BASE)
#else
static uint8_t arena[ARENA_BYTES] __attribute__((aligned(16)));
#endif

#if defined(PEER)
ASCON_DECLARE_AEAD(aes_gcm)
#define VARIANTS(X) X(PEER, aes_gcm)
#elif ASCON_BACKEND == ASCON_BACKEND_MMIO
#define VARIANTS(X) ASCON_STANDARD_VARIANTS(X)
#else
#define VARIANTS(X) ASCON_STANDARD_VARIANTS(X) ASCON_V12_VARIANTS(X)
#endif

// Each argument is ready as a number and as a place in the arena, where 0 is NULL and 1 is
// ASCON_LOADED_KEY.
enum { MAX_ARGUMENTS = 7 };
typedef struct {
    size_t n[MAX_ARGUMENTS];
    void* p[MAX_ARGUMENTS];
} arguments;

// One small function for each call, so that the count holds the call with its arguments and nothing else.
#define CALLER(function, ...)                            \
    static uint8_t call_##function(const arguments* a) { \
        (void)a;                                         \
        port_start();                                    \
        const uint8_t status = function(__VA_ARGS__);    \
        port_stop();                                     \
        return status;                                   \
    }
#define P(i) a->p[i]
#define N(i) a->n[i]

#define EACH_PEER(X, name) X(name##_encrypt, P(0), P(1), N(2), P(3), N(4), P(5), P(6))
#define EACH_AEAD(X, name)                                      \
    EACH_PEER(X, name)                                          \
    X(name##_decrypt, P(0), P(1), N(2), P(3), N(4), P(5), P(6)) \
    X(name##_start_encrypt, P(0), P(1), P(2)) X(name##_start_decrypt, P(0), P(1), P(2))
#define EACH_HASH(X, name) X(name, P(0), P(1), N(2)) X(name##_start, P(0))
#define EACH_XOF(X, name) X(name, P(0), N(1), P(2), N(3)) X(name##_start, P(0))
#define EACH_CXOF(X, name) X(name, P(0), N(1), P(2), N(3), P(4), N(5)) X(name##_start, P(0), P(1), N(2))
#define EACH_OTHER(X)                             \
    X(ascon_associate, P(0), P(1), N(2))          \
    X(ascon_encrypt, P(0), P(1), P(2), N(3))      \
    X(ascon_decrypt, P(0), P(1), P(2), N(3))      \
    X(ascon_tag, P(0), P(1), N(2))                \
    X(ascon_verify, P(0), P(1), N(2), P(3), N(4)) \
    X(ascon_absorb, P(0), P(1), N(2))             \
    X(ascon_squeeze, P(0), P(1), N(2))            \
    X(ascon_digest, P(0), P(1), N(2))             \
    X(abandon, P(0))                              \
    EACH_OF_BACKEND(X)

#if ASCON_USES_CVXIF
#define EACH_OF_BACKEND(X) X(ascon_check_processor, )
#elif ASCON_BACKEND == ASCON_BACKEND_MMIO
#define EACH_OF_BACKEND(X)        \
    X(ascon_load_key, P(0), P(1)) \
    X(ascon_forget_key, ) X(read_peripheral, N(0)) X(write_peripheral, N(0), N(1))

static uint8_t read_peripheral(size_t offset) {
    return (uint8_t)((volatile uint32_t*)ASCON_MMIO_BASE)[offset / 4];
}

static ascon_status write_peripheral(size_t offset, size_t value) {
    ((volatile uint32_t*)ASCON_MMIO_BASE)[offset / 4] = value;
    return ASCON_OK;
}
#else
#define EACH_OF_BACKEND(X)
#endif

static ascon_status abandon(ascon_context* context) {
    ascon_abandon(context);
    return ASCON_OK;
}

#define CALLERS(kind, name) EACH_##kind(CALLER, name)
VARIANTS(CALLERS)
EACH_OTHER(CALLER)

#define ENTRY(function, ...) {#function, call_##function},
#define ENTRIES(kind, name) EACH_##kind(ENTRY, name)
static const struct {
    const char* name;
    uint8_t (*call)(const arguments*);
} functions[] = {VARIANTS(ENTRIES) EACH_OTHER(ENTRY)};

static size_t read_number(void) {
    const size_t low = port_read();
    return low | (size_t)port_read() << 8;
}

static void list_functions(void) {
    for (size_t i = 0; i < sizeof functions / sizeof *functions; ++i) {
        for (const char* letter = functions[i].name; *letter; ++letter) port_write(*letter);
        port_write(' ');
    }
}

static void call(void) {
    const size_t function = read_number();
    const uint8_t count = port_read();
    arguments a;
    for (uint8_t i = 0; i < count; ++i) {
        a.n[i] = read_number();
        a.p[i] = a.n[i] ? arena + a.n[i] : NULL;
#ifdef ASCON_LOADED_KEY
        if (a.n[i] == 1) a.p[i] = (void*)ASCON_LOADED_KEY;
#endif
    }
    const uint8_t status = functions[function].call(&a);
    port_write(status);
}

static void move_bytes(uint8_t command) {
    uint8_t* bytes = arena + read_number();
    const size_t size = read_number();
    const uint8_t* end = bytes + size;
    port_allow(bytes, size);
    if (command == 'W') {
        while (bytes != end) *bytes++ = port_read();
    } else {
        while (bytes != end) port_write(*bytes++);
    }
}

int main(void) {
    for (;;) {
        const uint8_t command = port_read();
        if (command == 'W' || command == 'R') {
            move_bytes(command);
        } else if (command == 'C') {
            call();
        } else if (command == 'F') {
            port_forget(arena);
        } else {
            if (command == 'L') list_functions();
            port_exit();
            return 0;
        }
    }
}
