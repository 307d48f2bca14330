// Two tasks hash again and again, and every interrupt switches between them, with no thought for the
// hardware. It writes how many digests of each task were right, wrong and refused.
#include <ascon.h>

#include "../../firmware/rig/simulators/port.h"

enum { RIGHT, WRONG, REFUSED, FRAME_WORDS = 32, STACK_WORDS = 512, SWITCHES = 400 };

static uint32_t second_stack[STACK_WORDS] __attribute__((aligned(16)));
static uint32_t* waiting = &second_stack[STACK_WORDS - FRAME_WORDS];
static volatile unsigned switches, counts[2][3];

__attribute__((used)) static uint32_t* other_frame(uint32_t* frame) {
    uint32_t* other = waiting;
    waiting = frame;
    ++switches;
    PORT[PORT_ACKNOWLEDGE] = 0;
    (void)PORT[PORT_ACKNOWLEDGE];
    return other;
}

// A frame has mepc, and then each register at its number.
#define EACH_REGISTER(access)                                                                          \
    ".irp n, 1,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n\t" access \
    " x\\n, 4 * \\n(sp)\n\t.endr\n\t"

__attribute__((naked, aligned(256))) static void switch_tasks(void) {
    __asm__("addi sp, sp, -128\n\t" EACH_REGISTER(
        "sw") "csrr t0, mepc\n\tsw t0, 0(sp)\n\t"
              "mv a0, sp\n\tcall other_frame\n\tmv sp, a0\n\t"
              "lw t0, 0(sp)\n\tcsrw mepc, t0\n\t" EACH_REGISTER("lw") "addi sp, sp, 128\n\tmret");
}

static void hash(unsigned task) {
    static const uint8_t right[2][ASCON_DIGEST_BYTES] = {{EMPTY_DIGEST}, {ZEROS_DIGEST}}, zeros[64];
    uint8_t digest[ASCON_DIGEST_BYTES];
    unsigned outcome = ascon_hash256(digest, zeros, task * sizeof zeros) == ASCON_OK ? RIGHT : REFUSED;
    for (size_t i = 0; i < sizeof digest && outcome == RIGHT; ++i) {
        if (digest[i] != right[task][i]) outcome = WRONG;
    }
    ++counts[task][outcome];
}

static void second_task(void) {
    for (;;) hash(1);
}

int main(void) {
    waiting[0] = (uintptr_t)second_task;
    __asm__ volatile("csrw mtvec, %0" : : "r"(switch_tasks) : "memory");
    while (switches < SWITCHES) hash(0);
    for (unsigned i = 0; i < 6; ++i) port_write(counts[i / 3][i % 3] > 255 ? 255 : counts[i / 3][i % 3]);
    return 0;
}
