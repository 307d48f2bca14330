// Puts a coprocessor instruction behind each thing that stalls or flushes the CV32E40X's pipeline, and writes
// out its results. The state unit adds each operand to word 3, so a lost, repeated or wrongly kept
// instruction shows.
#include <ascon.h>
#include <generated/instructions.h>

#include "../../firmware/rig/simulators/port.h"

#if ASCON_BACKEND == ASCON_BACKEND_CVXIF
#define FUNCT3 ASCON_FUNCT3_ADD
#else
#define FUNCT3 ASCON_FUNCT3_SIGMA
#endif

static void write_word(uint32_t word) {
    for (unsigned i = 0; i < 4; ++i) port_write(word >> 8 * i);
}

static uint32_t read_word(void) {
    uint32_t word = 0;
    for (unsigned i = 0; i < 4; ++i) word |= (uint32_t)port_read() << 8 * i;
    return word;
}

// Steps over the instruction that trapped, which has four bytes.
void on_trap(uint32_t cause) {
    if ((int32_t)cause >= 0) __asm__ volatile("csrr t0, mepc\n\taddi t0, t0, 4\n\tcsrw mepc, t0" : : : "t0");
}

#define OURS ".insn r %[opcode], %[funct3], 3, %[result], %[operand], x0\n\t"
#define BEHIND(hazard)                                                                                   \
    __asm__ volatile(                                                                                    \
        ".option push\n\t.option norvc\n\t" hazard "\n\t" OURS ".option pop"                             \
        : [result] "+&r"(result)                                                                         \
        : [operand] "r"(operand), [memory] "r"(memory), [opcode] "i"(ASCON_OPCODE), [funct3] "i"(FUNCT3) \
        : "t0", "memory");                                                                               \
    break

// test_pipeline.py names these, in this order.
static uint32_t behind(uint8_t hazard, uint32_t operand) {
    static uint32_t memory[2];
    uint32_t result = 0xdeadbeef;
    switch (hazard) {
        case 0:
            BEHIND("nop");
        case 1:
            BEHIND("li t0, 3\n\tdiv t0, %[operand], t0");
        case 2:
            BEHIND("mulh t0, %[operand], %[operand]");
        case 3:
            BEHIND("csrr t0, mcycle");
        case 4:
            BEHIND("lw t0, 0(%[memory])\n\tnop");
        case 5:
            BEHIND("sw t0, 1(%[memory])");
        case 6:
            BEHIND("beq x0, x0, 1f\n\t" OURS "1:");
        case 7:
            BEHIND("ecall");
        case 8:
            BEHIND("fence.i");
        case 9:
            BEHIND(".insn r 0x0b, 7, 0, t0, x0, x0");
        default:
            BEHIND("csrs mstatus, x0");
    }
    return result;
}

int main(void) {
    for (uint32_t count = read_word(); count; --count) {
        const uint8_t hazard = port_read();
        write_word(behind(hazard, read_word()));
    }
    return 0;
}
