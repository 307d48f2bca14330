/* The C interface of a model of a core, native or Verilated. Each configuration is one shared library. */
#ifndef ASCON_MODEL_H
#define ASCON_MODEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ASCON_MODEL_ABI 2

/* One core with its own state. Calls on one instance must not overlap. */
struct ascon_model;

/* The traffic of one port: packets that lie end to end in memory. All zeros leave the port idle.
 * The model advances the counters, so a call can be resumed. */
struct ascon_stream {
    uint8_t* data;
    size_t size;    /* On an output, TREADY stays low while less than a beat of room is left. */
    size_t done;    /* Bytes so far, as TKEEP counts them. */
    size_t packets; /* The port rests after this many TLASTs. A DMA's transfer is one. */
    size_t packets_done;
    size_t* ends; /* Where each packet ends: read for an input, written for an output. Null for one packet. */
};

/* The ports move independently, as DMA channels would. Only a packet core has the last three. */
struct ascon_streams {
    struct ascon_stream input, output, keys, descriptors, results;
};

/* The `input` of a peripheral is one packet of these, and its `output` has the answer to each. */
struct ascon_access {
    uint32_t word; /* What is written. In an answer, what was read. */
    uint8_t address;
    uint8_t write;
    uint8_t refused; /* In an answer. */
    uint8_t unused;
};

enum ascon_model_result {
    ASCON_MODEL_DONE = 0,        /* All ports rest. */
    ASCON_MODEL_CLOCK_LIMIT = 1, /* max_clocks have passed. A bus finishes the access that it is in. */
    ASCON_MODEL_VIOLATION = 2    /* The core broke a rule of its ports, which `error` names. */
};

struct ascon_model_functions {
    int abi;
    const char* front;                   /* The value of that parameter. */
    const char* bus;                     /* The same, or null if the front end has no such parameter. */
    struct ascon_model* (*create)(void); /* Out of reset; null if there is no memory. */
    void (*destroy)(struct ascon_model* model);
    /* Pulls ap_rst_n, in clocks that do not count. That withdraws what is on offer, and forgets an error. */
    void (*reset)(struct ascon_model* model);
    /* Holds each input back and each output up at random, for the given percentages of clocks. */
    void (*set_stalls)(struct ascon_model* model, uint64_t seed, unsigned input_percent,
                       unsigned output_percent);
    int (*run)(struct ascon_model* model, struct ascon_streams* streams, uint64_t max_clocks);
    uint64_t (*clocks)(const struct ascon_model* model);
    const char* (*error)(const struct ascon_model* model);
};

/* All that a library exports. */
__attribute__((visibility("default"))) const struct ascon_model_functions* ascon_model_library(void);

#ifdef __cplusplus
}
#endif

#endif
