// Joins runner.c as the source of a masked peripheral's shares and seeds. A real one has to be unpredictable.
#include <stdint.h>

#ifndef MASK_STEP
#define MASK_STEP 0x9e3779b9u
#endif

uint32_t next_mask(void) {
    static uint32_t mask;
    return mask += MASK_STEP;
}
