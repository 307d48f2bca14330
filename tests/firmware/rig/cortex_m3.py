"""A Cortex-M3 in the emulator Unicorn, which counts instructions and knows nothing of cycles."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from pathlib import Path

import unicorn
from ascon_hls.toolchain import tools
from unicorn import arm_const

from firmware.rig.machine import RIG, Footprint, Machine, footprint, kept, linked, produced

OPTIONS = ("-mcpu=cortex-m3", "-mthumb", "-Os", "-ffreestanding", "-ffunction-sections", "-fdata-sections")
# As in simulators/port.h.
_PORT, _ARENA, _ARENA_BYTES = 0x10000000, 0x30000, 0x10000
_START, _STOP, _FORGET, _EXIT = 1, 2, 3, 4
_STACK_BYTES, _PAINT = 0x1000, b"\xc5"
_SUPERVISOR_CALL = 2
_PATIENCE = 50_000_000


class _Run:
    """One program from its reset to its end. A signal of port.h is an `svc`, which ends a block of code."""

    def __init__(self, image: bytes, given: bytes) -> None:
        self.output = bytearray()
        #: The blocks of code that each call ran through, as their addresses and sizes.
        self.paths: list[list[tuple[int, int]]] = []
        self._image, self._given = image, iter(given)
        self._lengths: dict[tuple[int, int], int] = {}
        self._arena, self._prepared = bytearray(_ARENA_BYTES), bytearray(_ARENA_BYTES)
        self._calling, self._stack = False, 0

        cpu = self._cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        cpu.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M3)
        cpu.mem_map(0, _ARENA)
        cpu.mem_write(0, image)
        cpu.mmio_map(_PORT, 0x1000, self._read, None, self._write, None)
        cpu.hook_add(unicorn.UC_HOOK_INTR, self._signal)
        cpu.hook_add(unicorn.UC_HOOK_BLOCK, self._block)
        # A hook on memory would be simpler, but it makes Unicorn 2.1.4 misrun the code after an IT block.
        cpu.mmio_map(_ARENA, _ARENA_BYTES, self._load, None, self._store, None)
        cpu.reg_write(arm_const.UC_ARM_REG_SP, _ARENA)
        try:
            cpu.emu_start(1, _PORT)
        except unicorn.UcError as error:
            raise tools.ToolError(f"the program failed: {error}") from error

    def _read(self, *_: object) -> int:
        return next(self._given, 0)

    def _write(self, _cpu: object, _offset: int, _size: int, value: int, _data: object) -> None:
        self.output.append(value & 0xFF)

    def _touched(self, offset: int, size: int) -> slice:
        touched = slice(offset, offset + size)
        if not self._calling:
            self._prepared[touched] = b"\1" * size
        elif not all(self._prepared[touched]):
            raise tools.ToolError(f"the program touched byte {offset} of the arena, which is in none of its buffers")
        return touched

    def _load(self, _cpu: object, offset: int, size: int, _data: object) -> int:
        return int.from_bytes(self._arena[self._touched(offset, size)], "little")

    def _store(self, _cpu: object, offset: int, size: int, value: int, _data: object) -> None:
        self._arena[self._touched(offset, size)] = value.to_bytes(8, "little")[:size]

    def _block(self, _cpu: object, address: int, size: int, _data: object) -> None:
        if self._calling:
            self.paths[-1].append((address, size))
            if len(self.paths[-1]) > _PATIENCE:
                raise tools.ToolError(f"the program hangs near the address {address:#x}")

    def _length(self, block: tuple[int, int]) -> int:
        """In instructions, with those that an IT skips. The first halfword of a long one is 0xe800 or more."""
        if block not in self._lengths:
            at, end, count = block[0], sum(block), 0
            while at < end:
                at, count = at + (4 if self._image[at + 1] >= 0xE8 else 2), count + 1
            self._lengths[block] = count
        return self._lengths[block]

    def _signal(self, cpu: unicorn.Uc, number: int, _data: object) -> None:
        pc = cpu.reg_read(arm_const.UC_ARM_REG_PC)
        if number != _SUPERVISOR_CALL:
            raise tools.ToolError(f"the program faulted at the address {pc:#x}")
        signal = self._image[pc - 2]
        self._calling = signal == _START
        if signal == _START:
            self.paths.append([])
            self._stack = cpu.reg_read(arm_const.UC_ARM_REG_SP) - _STACK_BYTES
            cpu.mem_write(self._stack, _PAINT * _STACK_BYTES)
        elif signal == _STOP:
            depth = len(cpu.mem_read(self._stack, _STACK_BYTES).lstrip(_PAINT))
            self.output += struct.pack("<3I", 0, sum(map(self._length, self.paths[-1])) - 1, depth)
        elif signal == _FORGET:
            self._prepared = bytearray(_ARENA_BYTES)
        elif signal == _EXIT:
            cpu.emu_stop()


class CortexM3(Machine):
    #: Of the last run.
    paths: list[list[tuple[int, int]]]

    @property
    def compiler(self) -> list[str]:
        return [tools.program("arm-none-eabi-gcc", "gcc-arm-none-eabi"), *OPTIONS]

    def _link(self, *options: str) -> Path:
        script = RIG / "cortex_m3" / "link.ld"
        linker = tools.program("arm-none-eabi-ld", "gcc-arm-none-eabi")
        return linked([linker, "-T", script, *options, *self.objects()], script)

    def run(self, given: bytes) -> bytes:
        objcopy = tools.program("arm-none-eabi-objcopy", "gcc-arm-none-eabi")
        done = _Run(produced([objcopy, "-O", "binary", self._link("--gc-sections")]).read_bytes(), given)
        self.paths = done.paths
        return bytes(done.output)

    def footprint(self, functions: Sequence[str]) -> Footprint:
        return footprint(tools.program("arm-none-eabi-size", "gcc-arm-none-eabi"), self._link(*kept(functions)))

    def versions(self) -> str:
        version = tools.run("GCC", [self.compiler[0], "-dumpversion"]).strip()
        return f"Unicorn {tools.package_version('unicorn')}, arm-none-eabi-gcc {version} -Os"
