// Runs an ELF file on simavr's ATmega2560, with the port of port.h on standard input and output.
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <simavr/sim_io.h>

#include "port.h"

enum { GPIOR0_ADDRESS = 0x3e, GPIOR1_ADDRESS = 0x4a, PATIENCE = 100000000 };

static FILE* output;
static avr_cycle_count_t started_at;
static uint32_t instructions, stack, deepest;
static int calling, exited;

static uint32_t stack_pointer(const avr_t* avr) { return avr->data[R_SPL] | (uint32_t)avr->data[R_SPH] << 8; }

static uint8_t on_read(avr_t* avr, avr_io_addr_t address, void* unused) {
    (void)avr, (void)address, (void)unused;
    return (uint8_t)getchar();
}

static void on_write(avr_t* avr, avr_io_addr_t address, uint8_t value, void* unused) {
    (void)unused;
    if (address == GPIOR1_ADDRESS) {
        putc(value, output);
    } else if (value == PORT_START) {
        started_at = avr->cycle;
        instructions = 0;
        deepest = stack = stack_pointer(avr);
    } else if (value == PORT_STOP) {
        const uint32_t figures[] = {(uint32_t)(avr->cycle - started_at - 1), instructions - 1,
                                    stack - deepest};
        fwrite(figures, sizeof figures, 1, output);
    }
    if (address == GPIOR0_ADDRESS) calling = value == PORT_START, exited = value == PORT_EXIT;
}

// The output goes to a file of its own, because simavr prints on standard output.
int main(int count, char** arguments) {
    static elf_firmware_t firmware;
    avr_t* avr = avr_make_mcu_by_name("atmega2560");
    if (count != 3 || !avr || elf_read_firmware(arguments[1], &firmware) != 0) return 2;
    output = fopen(arguments[2], "wb");
    if (!output) return 2;
    avr_init(avr);
    avr_load_firmware(avr, &firmware);
    avr_register_io_read(avr, GPIOR1_ADDRESS, on_read, NULL);
    avr_register_io_write(avr, GPIOR0_ADDRESS, on_write, NULL);
    avr_register_io_write(avr, GPIOR1_ADDRESS, on_write, NULL);

    while (!exited) {
        // A prologue writes the two bytes of the stack pointer one after the other, the high one first.
        const uint8_t low = avr->data[R_SPL];
        const int state = avr_run(avr);
        ++instructions;
        if (state == cpu_Done || state == cpu_Crashed || avr->cycle - started_at > PATIENCE) {
            fprintf(stderr, "error: the program has crashed or hangs, at %#x\n", (unsigned)avr->pc);
            return 1;
        }
        if (calling && low != avr->data[R_SPL] && stack_pointer(avr) < deepest) deepest = stack_pointer(avr);
    }
    return fclose(output) != 0;
}
