"""What every simulated processor offers."""

from __future__ import annotations

import functools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ascon_hls.toolchain import cache, tools

RIG = Path(__file__).resolve().parent
FIRMWARE = RIG.parents[2] / "host" / "firmware"
LIBRARY = tuple(sorted((FIRMWARE / "src").rglob("*.c")))
STRICT = ("-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror")
RUNNER = RIG / "runner.c"
SIMULATORS = RIG / "simulators"


@dataclass(frozen=True)
class Program:
    """C files that are linked with the library, and the options that all are compiled with."""

    sources: tuple[Path, ...] = (RUNNER,)
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Footprint:
    flash: int
    static_ram: int


class Machine(ABC):
    """A processor with one of the library's back ends, and a program for it."""

    def __init__(self, backend: str, program: Program | None = None) -> None:
        self.backend, self.program = backend, program or Program()

    @property
    @abstractmethod
    def compiler(self) -> list[str]:
        """The command with its options for this processor."""

    @abstractmethod
    def run(self, given: bytes) -> bytes:
        """Run the program from reset, and return its output."""

    @functools.cached_property
    def functions(self) -> list[str]:
        """What runner.c can call, in the order of its numbers."""
        return self.run(b"L").decode().split()

    def objects(self, *more: Path) -> list[Path]:
        """The library, the program and `more`, compiled."""
        macro = f"ASCON_BACKEND_{self.backend.upper().replace('-', '_')}"
        command = [*self.compiler, *STRICT, f"-I{FIRMWARE / 'src'}", f"-DASCON_BACKEND={macro}", *self.program.options]
        own = [*self.program.sources, *more]
        return [*_compiled(command, LIBRARY), *(_compiled(command, own) if own else [])]


def _compiled(command: list[str], sources: Sequence[Path]) -> list[Path]:
    def build(folder: Path) -> None:
        tools.run("the C compiler", [*command, "-c", *sources], cwd=folder)

    inputs: list[str | Path] = [tools.identity(command), FIRMWARE / "src", SIMULATORS / "port.h", *sources]
    folder = cache.entry("firmware", inputs, build)
    return [folder / f"{source.stem}.o" for source in sources]


def produced(command: Sequence[str | Path], *inputs: Path) -> Path:
    """The cached output of a command whose last argument is to name it."""

    def build(folder: Path) -> None:
        tools.run(Path(command[0]).name, [*command, "program"], cwd=folder)

    return cache.entry("firmware-program", [*map(str, command), *inputs], build) / "program"


def linked(command: Sequence[str | Path], *inputs: Path) -> Path:
    return produced([*command, "-o"], *inputs)


def footprint(size_program: str, elf: Path) -> Footprint:
    text, data, bss = map(int, tools.run("size", [size_program, elf]).splitlines()[-1].split()[:3])
    return Footprint(text + data, data + bss)


def kept(functions: Sequence[str]) -> list[str]:
    """Linker options that keep these functions and what they need, and nothing else."""
    return ["--gc-sections", f"--entry={functions[0]}", *(f"--undefined={name}" for name in functions)]
