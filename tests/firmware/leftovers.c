// Runs each kind of keyed call, and then writes out the stack below itself.
#include <ascon.h>

#include "rig/simulators/port.h"

enum { DEPTH = 256 * sizeof(void*), SIZE = 35 };

static uint8_t key[ASCON_KEY_BYTES] __attribute__((aligned(4))),
    nonce[ASCON_NONCE_BYTES] __attribute__((aligned(4)));
static uint8_t text[SIZE + 1 + ASCON_TAG_BYTES] __attribute__((aligned(4))), below[DEPTH];
static ascon_context context;

__attribute__((noinline)) static ascon_status step(uint8_t number) {
    if (number == 0) return ascon_aead128_encrypt(text, text, SIZE, nonce, 16, nonce, key);
    if (number == 1) return ascon_aead128_decrypt(text, text, SIZE + ASCON_TAG_BYTES, nonce, 16, nonce, key);
    if (number == 2) return ascon_aead128_start_encrypt(&context, nonce, key);
    if (number == 3) return ascon_associate(&context, nonce, 16);
    if (number == 4) return ascon_encrypt(&context, text, text, SIZE);
    if (number == 5) return ascon_tag(&context, text + SIZE, ASCON_TAG_BYTES);

    volatile uint8_t copy[64];  // What the test has to find.
    for (size_t i = 0; i < sizeof copy; ++i) copy[i] = key[i % sizeof key];
    return ASCON_OK;
}

int main(void) {
    for (size_t i = 0; i < sizeof key; ++i) key[i] = port_read();
    for (uint8_t number = 0; number < 7; ++number) {
        const ascon_status status = step(number);
        const volatile uint8_t* bottom = (uint8_t*)__builtin_frame_address(0) - DEPTH;
        for (size_t i = 0; i < DEPTH; ++i) below[i] = bottom[i];
        port_write(status);
        port_write(DEPTH / 256);
        for (size_t i = 0; i < DEPTH; ++i) port_write(below[i]);
    }
    port_exit();
    return 0;
}
