/* Generated from python/ascon_hls/spec/mmio.py. Change that, and run `make spec`. */
/* The registers of the peripheral ascon_mmio: byte offsets, and the masks of their fields. */
/* clang-format off */
#ifndef ASCON_MMIO_REGISTERS_H
#define ASCON_MMIO_REGISTERS_H

#define ASCON_MMIO_MAGIC 165u
#define ASCON_MMIO_VERSION 1u
#define ASCON_MMIO_MAX_CUSTOMIZATION 256u
#define ASCON_MMIO_WINDOW_BYTES 128u

/* r: What was built. */
#define ASCON_MMIO_ID 0x00u
#define ASCON_MMIO_ID_ALGORITHMS 0x0000ffffu
#define ASCON_MMIO_ID_ALGORITHMS_SHIFT 0
#define ASCON_MMIO_ID_DATAPATH 0x00030000u
#define ASCON_MMIO_ID_DATAPATH_SHIFT 16
#define ASCON_MMIO_ID_MASKED 0x00040000u
#define ASCON_MMIO_ID_MASKED_SHIFT 18
#define ASCON_MMIO_ID_GUARDS 0x00080000u
#define ASCON_MMIO_ID_GUARDS_SHIFT 19
#define ASCON_MMIO_ID_VERSION 0x00f00000u
#define ASCON_MMIO_ID_VERSION_SHIFT 20
#define ASCON_MMIO_ID_MAGIC 0xff000000u
#define ASCON_MMIO_ID_MAGIC_SHIFT 24

/* r: The state of the core. Reading it never waits. */
#define ASCON_MMIO_STATUS 0x04u
#define ASCON_MMIO_STATUS_READY 0x00000001u
#define ASCON_MMIO_STATUS_READY_SHIFT 0
#define ASCON_MMIO_STATUS_ACTIVE 0x00000002u
#define ASCON_MMIO_STATUS_ACTIVE_SHIFT 1
#define ASCON_MMIO_STATUS_KEY_LOADED 0x00000004u
#define ASCON_MMIO_STATUS_KEY_LOADED_SHIFT 2
#define ASCON_MMIO_STATUS_OUTPUT_WAITING 0x00000008u
#define ASCON_MMIO_STATUS_OUTPUT_WAITING_SHIFT 3
#define ASCON_MMIO_STATUS_NEEDS_SEED 0x00000010u
#define ASCON_MMIO_STATUS_NEEDS_SEED_SHIFT 4
#define ASCON_MMIO_STATUS_FRESH_STUCK 0x00000020u
#define ASCON_MMIO_STATUS_FRESH_STUCK_SHIFT 5
#define ASCON_MMIO_STATUS_BAD_ACCESS 0x00000100u
#define ASCON_MMIO_STATUS_BAD_ACCESS_SHIFT 8
#define ASCON_MMIO_STATUS_BAD_ORDER 0x00000200u
#define ASCON_MMIO_STATUS_BAD_ORDER_SHIFT 9
#define ASCON_MMIO_STATUS_BAD_VALUE 0x00000400u
#define ASCON_MMIO_STATUS_BAD_VALUE_SHIFT 10
#define ASCON_MMIO_STATUS_NO_KEY 0x00000800u
#define ASCON_MMIO_STATUS_NO_KEY_SHIFT 11
#define ASCON_MMIO_STATUS_LOST_OUTPUT 0x00001000u
#define ASCON_MMIO_STATUS_LOST_OUTPUT_SHIFT 12
#define ASCON_MMIO_STATUS_ERRORS 0x00001f00u
#define ASCON_MMIO_STATUS_ERRORS_SHIFT 8

/* w: Ends a job. */
#define ASCON_MMIO_CONTROL 0x08u
#define ASCON_MMIO_CONTROL_STOP 0x00000001u
#define ASCON_MMIO_CONTROL_STOP_SHIFT 0
#define ASCON_MMIO_CONTROL_WIPE 0x00000002u
#define ASCON_MMIO_CONTROL_WIPE_SHIFT 1

/* rw: What raises the port irq. */
#define ASCON_MMIO_INTERRUPTS 0x0cu
#define ASCON_MMIO_INTERRUPTS_READY 0x00000001u
#define ASCON_MMIO_INTERRUPTS_READY_SHIFT 0
#define ASCON_MMIO_INTERRUPTS_ERROR 0x00000002u
#define ASCON_MMIO_INTERRUPTS_ERROR_SHIFT 1

/* w: The key, in four writes between jobs. */
#define ASCON_MMIO_KEY 0x10u

/* w: Starts a job. */
#define ASCON_MMIO_START 0x14u
#define ASCON_MMIO_START_VARIANT 0x0000000fu
#define ASCON_MMIO_START_VARIANT_SHIFT 0
#define ASCON_MMIO_START_DECRYPT 0x00000010u
#define ASCON_MMIO_START_DECRYPT_SHIFT 4
#define ASCON_MMIO_START_FORGET_KEY 0x00000020u
#define ASCON_MMIO_START_FORGET_KEY_SHIFT 5

/* w: The nonce, in four writes. */
#define ASCON_MMIO_NONCE 0x18u

/* w: The bytes in Ascon-CXOF128's customization string, 0 to 256. */
#define ASCON_MMIO_CUSTOMIZATION 0x1cu

/* w: A word of associated data, or of the customization string. */
#define ASCON_MMIO_ASSOCIATED 0x20u

/* w: With a generator: ten random bytes, in three writes between jobs. */
#define ASCON_MMIO_SEED 0x24u

/* w: Its last n bytes. Add 4n to the offset. */
#define ASCON_MMIO_ASSOCIATED_LAST 0x30u

/* w: A word to encrypt, decrypt or hash. */
#define ASCON_MMIO_MESSAGE 0x40u

/* r: That word, encrypted or decrypted. Unused bytes are zero. */
#define ASCON_MMIO_OUTPUT 0x44u

/* r: The key stream of the next message word. The job does not move on. */
#define ASCON_MMIO_PEEK 0x48u

/* w: The message's last n bytes. Add 4n to the offset. */
#define ASCON_MMIO_MESSAGE_LAST 0x50u

/* rw: The next word of the tag. Read it to encrypt, and write it to decrypt. */
#define ASCON_MMIO_TAG 0x60u

/* r: The next word of the digest. */
#define ASCON_MMIO_DIGEST 0x64u

/* r: 1 if the tag is right, and otherwise 0. */
#define ASCON_MMIO_VERDICT 0x68u

/* w: The last n bytes of a tag that is shorter than 16. Add 4n to the offset. */
#define ASCON_MMIO_TAG_LAST 0x70u

#endif
