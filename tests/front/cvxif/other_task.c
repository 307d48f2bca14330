// Joins runner.c. Every interrupt hashes on the same coprocessor. With SAVES it also saves the state around
// that, as a task switch may.
#include <ascon.h>

#include "../../firmware/rig/simulators/port.h"

enum { WRONG_DIGEST = 99 };

void on_trap(uint32_t cause) {
    static const uint8_t right[] = {EMPTY_DIGEST};
    uint8_t digest[ASCON_DIGEST_BYTES];
    ascon_state saved;
    if ((int32_t)cause >= 0) PORT[PORT_TRAP] = cause;

    if (SAVES) ascon_coprocessor_save(&saved);
    if (ascon_hash256(digest, NULL, 0) != ASCON_OK) PORT[PORT_TRAP] = WRONG_DIGEST;
    if (SAVES) ascon_coprocessor_restore(&saved);

    for (size_t i = 0; i < sizeof right; ++i) {
        if (digest[i] != right[i]) PORT[PORT_TRAP] = WRONG_DIGEST;
    }
}
