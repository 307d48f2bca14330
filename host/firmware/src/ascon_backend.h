// Chooses the back end. Define ASCON_BACKEND as one of these, for the library and for all that includes it.
#ifndef ASCON_BACKEND_H
#define ASCON_BACKEND_H

#define ASCON_BACKEND_PORTABLE 1
#define ASCON_BACKEND_AVR 2
#define ASCON_BACKEND_CVXIF_BRU 3
#define ASCON_BACKEND_CVXIF 4
#define ASCON_BACKEND_MMIO 5  // Also define ASCON_MMIO_BASE as the peripheral's address.
#define ASCON_BACKEND_RV32 6
#define ASCON_BACKEND_CORTEX_M3 7

// The fastest software that fits the processor and the compiler.
#if defined(__GNUC__) && defined(__AVR_HAVE_MOVW__) && !defined(__AVR_TINY__)
#define ASCON_SOFTWARE ASCON_BACKEND_AVR
#elif defined(__GNUC__) && defined(__thumb2__) && defined(__ARMEL__) && __ARM_ARCH_PROFILE == 'M'
#define ASCON_SOFTWARE ASCON_BACKEND_CORTEX_M3
#elif defined(__GNUC__) && defined(__riscv) && __riscv_xlen == 32 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define ASCON_SOFTWARE ASCON_BACKEND_RV32
#else
#define ASCON_SOFTWARE ASCON_BACKEND_PORTABLE
#endif

#ifndef ASCON_BACKEND
#define ASCON_BACKEND ASCON_SOFTWARE
#endif

#define ASCON_USES_CVXIF (ASCON_BACKEND == ASCON_BACKEND_CVXIF || ASCON_BACKEND == ASCON_BACKEND_CVXIF_BRU)

#if ASCON_BACKEND < ASCON_BACKEND_PORTABLE || ASCON_BACKEND > ASCON_BACKEND_CORTEX_M3
#error \
    "ASCON_BACKEND must be ASCON_BACKEND_ and then PORTABLE, AVR, CORTEX_M3, RV32, CVXIF_BRU, CVXIF or MMIO"
#elif ASCON_BACKEND == ASCON_BACKEND_AVR && ASCON_SOFTWARE != ASCON_BACKEND_AVR
#error "the AVR back end needs an AVR with 32 registers and the instruction movw"
#elif ASCON_BACKEND == ASCON_BACKEND_CORTEX_M3 && ASCON_SOFTWARE != ASCON_BACKEND_CORTEX_M3
#error "the Cortex-M3 back end needs a little-endian Cortex-M with Thumb-2"
#elif (ASCON_BACKEND == ASCON_BACKEND_RV32 || ASCON_USES_CVXIF) && ASCON_SOFTWARE != ASCON_BACKEND_RV32
#error "the RISC-V back ends need a 32-bit RISC-V processor"
#elif ASCON_BACKEND == ASCON_BACKEND_MMIO && !defined(ASCON_MMIO_BASE)
#error "the peripheral's back end needs its address as ASCON_MMIO_BASE"
#endif

// With hardware, a call's symbol names the back end. So a program that asks for hardware does not link with a
// library that was built without it, as when a sketch alone defines ASCON_BACKEND.
#if ASCON_BACKEND == ASCON_BACKEND_CVXIF_BRU
#define ASCON_HARDWARE "cvxif_bru"
#elif ASCON_BACKEND == ASCON_BACKEND_CVXIF
#define ASCON_HARDWARE "cvxif"
#elif ASCON_BACKEND == ASCON_BACKEND_MMIO
#define ASCON_HARDWARE "mmio"
#endif

#if defined(ASCON_HARDWARE) && defined(__GNUC__)
#define ASCON_SYMBOL(name) __asm__(#name "_with_backend_" ASCON_HARDWARE)
#else
#define ASCON_SYMBOL(name)
#endif

// Dropping a status draws a warning: always if it is a tag's verdict, and otherwise if hardware can fail.
#ifdef __GNUC__
#define ASCON_VERDICT __attribute__((warn_unused_result)) ascon_status
#else
#define ASCON_VERDICT ascon_status
#endif

#ifdef ASCON_HARDWARE
#define ASCON_RESULT ASCON_VERDICT
#else
#define ASCON_RESULT ascon_status
#endif

#endif
