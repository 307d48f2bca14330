// Executes each instruction of the input, with a0 as its result and a1 and a2 as its operands. It writes a0,
// or 0xbad if the instruction trapped. An instruction of zero stands for a call of the library with a secret
// key.
#include <ascon.h>

#include "../../firmware/rig/simulators/port.h"

enum { RETURN = 0x00008067, ILLEGAL_INSTRUCTION = 2 };

static volatile uint32_t code[2] = {0, RETURN};
static volatile int trapped;

void on_trap(uint32_t cause) {
    if (cause != ILLEGAL_INSTRUCTION) PORT[PORT_TRAP] = cause;
    trapped = 1;
    __asm__ volatile("csrw mepc, %0" : : "r"(&code[1]));
}

static uint32_t read_word(void) {
    uint32_t word = 0;
    for (unsigned i = 0; i < 4; ++i) word |= (uint32_t)port_read() << 8 * i;
    return word;
}

static uint32_t use_library(uint32_t call) {
    static const uint8_t key[32] = "a key that has to leave no trace";
    static uint8_t out[48];
    static ascon_context context;
    if (call == 0) return ascon_aead128_encrypt(out, key, 19, key, 3, key, key);
    if (call == 1) return ascon_aead128_decrypt(out, key, 19, key, 3, key, key);
    if (call == 2) return ascon_hash256(out, key, 19);
    ascon_aead128_start_encrypt(&context, key, key);
    return ascon_encrypt(&context, out, key, 32);
}

static uint32_t execute(uint32_t instruction, uint32_t rs1, uint32_t rs2) {
    code[0] = instruction;
    trapped = 0;
    __asm__ volatile("fence.i" : : : "memory");
    // NOLINTNEXTLINE(performance-no-int-to-ptr): C has no cast from data to a function.
    const uint32_t result = ((uint32_t (*)(uint32_t, uint32_t, uint32_t))(uintptr_t)code)(0, rs1, rs2);
    return trapped ? 0xbad : result;
}

int main(void) {
    for (uint32_t count = read_word(); count; --count) {
        const uint32_t instruction = read_word();
        const uint32_t rs1 = read_word();
        const uint32_t rs2 = read_word();
        const uint32_t result = instruction ? execute(instruction, rs1, rs2) : use_library(rs1);
        for (unsigned i = 0; i < 4; ++i) port_write(result >> 8 * i);
    }
    return 0;
}
