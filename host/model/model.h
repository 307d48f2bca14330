/* The C interface of a kernel model, native or Verilated. Each configuration is one shared library. */
#ifndef ASCON_MODEL_H
#define ASCON_MODEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ASCON_MODEL_ABI 1

/* One core with its own state. Calls on one instance must not overlap. */
struct ascon_model;

/* One packet on each stream port. The model advances the counters, so a call can be resumed. */
struct ascon_model_io {
    const uint8_t* input; /* TLAST goes with the final beat, whose TKEEP covers the bytes left. */
    size_t input_size;
    size_t input_done;
    uint8_t* output;
    size_t output_capacity; /* TREADY stays low while less than a beat of room is left. */
    size_t output_done;
    int output_ended; /* Set by a beat with TLAST; TREADY then stays low until the caller clears it. */
};

enum ascon_model_result {
    ASCON_MODEL_DONE = 0,        /* All input is taken and output_ended is set. */
    ASCON_MODEL_CLOCK_LIMIT = 1, /* max_clocks have passed. */
    ASCON_MODEL_VIOLATION = 2    /* The core broke an AXI-Stream rule: see ascon_model_error. */
};

int ascon_model_abi(void);
struct ascon_model* ascon_model_create(void); /* Out of reset; null if there is no memory. */
void ascon_model_destroy(struct ascon_model* model);
/* Holds TVALID back and TREADY low at random, for the given percentages of clocks. */
void ascon_model_set_stalls(struct ascon_model* model, uint64_t seed, unsigned input_percent,
                            unsigned output_percent);
int ascon_model_run(struct ascon_model* model, struct ascon_model_io* io, uint64_t max_clocks);
uint64_t ascon_model_clocks(const struct ascon_model* model);
const char* ascon_model_error(const struct ascon_model* model);

#ifdef __cplusplus
}
#endif

#endif
