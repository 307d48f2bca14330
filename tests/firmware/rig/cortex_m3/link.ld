/* The emulator enters at address 0, with the stack pointer set and all other memory zero. */
ENTRY(main)
SECTIONS {
    . = 0;
    .text : { *(.text.main .text.startup.main) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.*) }
    .data : { *(.data .data.*) }
    .bss : { *(.bss .bss.*) }
}
