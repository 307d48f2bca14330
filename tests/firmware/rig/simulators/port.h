// How a test program talks to its simulator, or to its own process.
#ifndef PORT_H
#define PORT_H

#include <stddef.h>
#include <stdint.h>

// Registers of the simulated RISC-V system, as words from PORT_BASE. An AVR writes the number to GPIOR0, and
// a Cortex-M gives it to `svc`.
enum { PORT_DATA, PORT_START, PORT_STOP, PORT_FORGET, PORT_EXIT, PORT_ACKNOWLEDGE, PORT_TRAP };
#define PORT_BASE 0x10000000u
#define ARENA_BASE 0x30000u

#ifdef __AVR__
#define ARENA_BYTES 4096u
#else
#define ARENA_BYTES 0x10000u
#endif

// After port_stop, the simulator adds the cycles, the instructions and the stack's depth since port_start to
// the output. What it cannot count is zero.
// After port_forget, a call may touch only those bytes of the arena that port_allow and a write have
// prepared.
#if defined(__AVR__)
#include <avr/io.h>
#define port_read() GPIOR1
#define port_write(byte) (GPIOR1 = (byte))
#define port_signal(number) \
    __asm__ volatile("out %0, %1" : : "I"(_SFR_IO_ADDR(GPIOR0)), "r"((uint8_t)(number)) : "memory")
#define port_start() port_signal(PORT_START)
#define port_stop() port_signal(PORT_STOP)
#define port_forget(arena)
#define port_allow(bytes, size)
#define port_exit() port_signal(PORT_EXIT)

#elif defined(__riscv) || defined(__thumb__)
#define HAS_FIXED_ARENA
#define PORT ((volatile uint32_t*)PORT_BASE)
#define port_read() ((uint8_t)PORT[PORT_DATA])
#define port_write(byte) (PORT[PORT_DATA] = (uint8_t)(byte))
#ifdef __riscv
#define port_signal(number) __asm__ volatile("sw sp, %0" : "=m"(PORT[number]) : : "memory")
#else
#define port_signal(number) __asm__ volatile("svc %0" : : "i"(number) : "memory")
#endif
#define port_start() port_signal(PORT_START)
#define port_stop() port_signal(PORT_STOP)
#define port_forget(arena) port_signal(PORT_FORGET)
#define port_allow(bytes, size)
#define port_exit() port_signal(PORT_EXIT)

#else
#include <stdio.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define port_forget(arena) ASAN_POISON_MEMORY_REGION(arena, ARENA_BYTES)
#define port_allow(bytes, size) ASAN_UNPOISON_MEMORY_REGION(bytes, size)
#else
#define port_forget(arena)
#define port_allow(bytes, size)
#endif
#define port_read() ((uint8_t)getchar())
#define port_write(byte) putchar((uint8_t)(byte))
#define port_start()
#define port_stop() fwrite((const uint32_t[3]){0}, 4, 3, stdout)
#define port_exit()
#endif

#endif
