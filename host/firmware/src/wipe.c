#include "internal/common.h"

void ascon_wipe(void* secret, size_t size) {
    volatile uint8_t* bytes = (volatile uint8_t*)secret;
    for (; size; --size) *bytes++ = 0;
}

// Its frame lies where those of the caller's earlier calls were.
APART void ascon_wipe_stack(void) {
#ifdef __AVR__
    uint8_t bytes[STACK_BYTES];
    ascon_wipe(bytes, sizeof bytes);
#else
    volatile uint64_t lanes[STACK_BYTES ? STACK_BYTES / 8 : 1];
    UNROLLED for (size_t i = 0; i < sizeof lanes / sizeof *lanes; ++i) lanes[i] = 0;
#endif
}
