"""The CV32E40X from its package, in Verilator, with our hardware from the translator."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import pythondata_cpu_cv32e40x
import ziglang
from ascon_hls import rtl
from ascon_hls.rtl import verilate
from ascon_hls.toolchain import cache, tools

from firmware.rig.machine import FIRMWARE, RIG, RUNNER, SIMULATORS, Footprint, Machine, Program, footprint, kept, linked

CORE = Path(pythondata_cpu_cv32e40x.data_location)
ZIG = Path(ziglang.__file__).with_name("zig")
OPTIONS = (
    *("--target=riscv32-unknown-elf", "-march=rv32imc_zicsr_zifencei", "-O2", "-ffreestanding"),
    *("-ffunction-sections", "-fdata-sections", "-isystem", str(ZIG.parent / "lib" / "include")),
)
#: The configuration behind each module that soc.sv names.
UNITS = {"state_unit": "cvxif", "rotation_unit": "cvxif-bru", "peripheral": "mmio,algorithms=nist"}
MASKS = Program((RUNNER, RIG / "masks.c"), ("-DASCON_MMIO_RANDOM=next_mask",))
PERIPHERAL_BASE = 0x20000000
_HARDWARE = ("cvxif-bru", "cvxif", "mmio")
_OUTPUT_ROOM = 1 << 23
# By the numbers of `Ending` in soc.cpp.
_EXITED = 1
_FAILURES = {
    2: "hangs near the address {:#x}",
    3: "trapped with the cause {}",
    4: "used the address {:#x}",
    5: "touched byte {} of the arena, which is in none of its buffers",
    6: "wrote too much",
}


class _Run(ctypes.Structure):
    _NUMBERS = (
        *("image_size", "input_size", "output_room", "rotation_unit", "wiring", "hazards", "max_wait_states"),
        *("max_interrupt_gap", "patience", "output_size", "interrupts", "kills", "ending", "detail"),
    )
    _fields_ = (
        *((name, ctypes.c_char_p) for name in ("image", "input")),
        ("output", ctypes.c_void_p),
        *((name, ctypes.c_uint32) for name in _NUMBERS),
    )


def design(processor: Sequence[Path], peripheral: str = UNITS["peripheral"]) -> list[Path]:
    """The system's files, in the order in which Verilator has to read them."""
    configs = UNITS | {"peripheral": peripheral}
    units = {f"{name}.v": rtl.renamed(rtl.verilog(config), name) for name, config in configs.items()}

    def write(folder: Path) -> None:
        for name, text in units.items():
            (folder / name).write_text(text)

    folder = cache.entry("soc-units", units.values(), write)
    return [SIMULATORS / "waivers.vlt", SIMULATORS / "soc.sv", *processor, *(folder / name for name in units)]


@functools.cache
def _model(processor: tuple[Path, ...], peripheral: str) -> ctypes.CDLL:
    return ctypes.CDLL(str(verilate.library(design(processor, peripheral), "soc", SIMULATORS / "soc.cpp")))


class Wiring(IntEnum):
    DIRECT = 0
    ADAPTED = 1
    CVE2 = 2


@dataclass(frozen=True)
class Conditions:
    """Wait states and the gaps between interrupts are random, up to these numbers of clocks."""

    max_wait_states: int = 0
    max_interrupt_gap: int = 0  # No interrupts if 0.
    wiring: Wiring = Wiring.ADAPTED
    #: For hazard_model.sv.
    hazards: int = 0
    #: The clocks without input or output after which a program counts as hanging.
    patience: int = 2_000_000


class Cv32e40x(Machine):
    #: The module `processor` of soc.sv, and what it needs.
    processor: tuple[Path, ...] = (
        CORE / "rtl" / "include" / "cv32e40x_pkg.sv",
        *sorted((CORE / "rtl").glob("*.sv")),
        CORE / "bhv" / "cv32e40x_sim_clock_gate.sv",
        SIMULATORS / "cv32e40x.sv",
        FIRMWARE / "cv32e40x" / "ascon_xif.sv",
    )
    peripheral_base = PERIPHERAL_BASE
    #: Any other configuration needs a model of its own.
    peripheral = UNITS["peripheral"]

    def __init__(self, backend: str, program: Program | None = None, conditions: Conditions | None = None) -> None:
        super().__init__(backend, program)
        self.conditions = conditions or Conditions()
        #: Of the last run. `kills` counts the accepted instructions that the core has killed.
        self.interrupts = self.kills = 0

    @property
    def compiler(self) -> list[str]:
        return [str(ZIG), "clang", *OPTIONS, f"-DASCON_MMIO_BASE={self.peripheral_base:#x}"]

    def _link(self, *options: str) -> Path:
        script = RIG / "rv32" / "link.ld"
        objects = self.objects(RIG / "rv32" / "start.c", RIG / "rv32" / "string.c")
        return linked([ZIG, "ld.lld", "-T", script, *options, *objects], script)

    def run(self, given: bytes) -> bytes:
        image = self._link("--gc-sections", "--oformat=binary").read_bytes()
        output = ctypes.create_string_buffer(_OUTPUT_ROOM)
        buffers = image, given, ctypes.addressof(output), len(image), len(given), _OUTPUT_ROOM
        run = _Run(*buffers, rotation_unit=self.backend == "cvxif-bru", **vars(self.conditions))
        _model(self.processor, self.peripheral).run_program(ctypes.byref(run))
        self.interrupts, self.kills = run.interrupts, run.kills
        if run.ending != _EXITED:
            raise tools.ToolError(f"the program {_FAILURES[run.ending].format(run.detail)}")
        return ctypes.string_at(output, run.output_size)

    def footprint(self, functions: Sequence[str]) -> Footprint:
        suffix = f"_with_backend_{self.backend.replace('-', '_')}" * (self.backend in _HARDWARE)
        return footprint(tools.program("size", "binutils"), self._link(*kept([name + suffix for name in functions])))

    def versions(self) -> str:
        return f"{verilate.verilator_version()}, clang -O2 from ziglang {tools.package_version('ziglang')}"


def with_peripheral(config: str, program: Program | None = None) -> Cv32e40x:
    machine = Cv32e40x("mmio", program)
    machine.peripheral = config
    return machine
