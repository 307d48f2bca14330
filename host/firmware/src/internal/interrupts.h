// Holds off interrupts, and with them task switches, on the processors where the library knows how.
#ifndef ASCON_INTERNAL_INTERRUPTS_H
#define ASCON_INTERNAL_INTERRUPTS_H

#include "common.h"

#if !defined(ASCON_UNPRIVILEGED) && defined(__GNUC__) && (ASCON_USES_CVXIF || defined(__riscv_zicsr))

// csrrci and csrrs on the bit MIE of mstatus. As numbers, they assemble even if -march does not name Zicsr.
ASCON_INLINE uint32_t disable_interrupts(void) {
    uint32_t mstatus;
    __asm__ volatile(".insn i 0x73, 7, %0, x8, 0x300" : "=r"(mstatus) : : "memory");
    return mstatus & 8;
}

ASCON_INLINE void restore_interrupts(uint32_t before) {
    __asm__ volatile(".insn i 0x73, 2, x0, %0, 0x300" : : "r"(before) : "memory");
}

#elif defined(__GNUC__) && defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'

ASCON_INLINE uint32_t disable_interrupts(void) {
    uint32_t primask;
    __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(primask) : : "memory");
    return primask;
}

ASCON_INLINE void restore_interrupts(uint32_t before) {
    __asm__ volatile("msr primask, %0" : : "r"(before) : "memory");
}

#else

// An interrupt handler is safe even so, since it ends before the interrupted call goes on.
ASCON_INLINE uint32_t disable_interrupts(void) { return 0; }
ASCON_INLINE void restore_interrupts(uint32_t before) { (void)before; }

#endif
#endif
