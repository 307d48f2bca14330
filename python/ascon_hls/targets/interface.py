"""What `synth`, sweeps and reports may ask of a target."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from ascon_hls import rtl
from ascon_hls.config import Config, parse
from ascon_hls.targets import TARGETS, own, synth
from ascon_hls.targets.records import Implementation, Leakage, Task


@dataclass(frozen=True)
class Design:
    """Verilog, and the configuration that it was made from. A user's own core has none."""

    config: Config | None
    files: list[Path]
    top: str
    clock: str = "ap_clk"
    #: Where the Verilog lies, if it is not the translator's.
    folder: Path | None = None
    #: Whether ABC's step &mfs may run.
    mfs: bool = True

    @classmethod
    def of(cls, design: Design | Config | str) -> Design:
        """The translator's Verilog for a configuration."""
        if isinstance(design, Design):
            return design
        config = parse(design)
        return cls(config, rtl.verilog_files(config), config.front_end.top, mfs=synth.takes_mfs(config))


@dataclass(frozen=True)
class Request:
    task: Task
    #: Where to put what a user would keep, such as a bitstream.
    keep: Path | None = None
    #: Text that changes with the sources and tools, for cache keys.
    fingerprint: str = ""
    #: Whether to include the figures that need a simulation.
    simulate: bool = True


class Ratio(NamedTuple):
    """Throughput over area is bit/clock times `factor`."""

    factor: float
    unit: str


class Gates(NamedTuple):
    """A netlist as Yosys's JSON, in cells that the leakage check knows."""

    path: Path
    top: str
    description: str


class Target:
    """A target needs `name`, `versions` and `measure`. The base class itself stands for one that is unknown here."""

    name = ""
    #: Folders of the repository that its figures depend on, besides the kernel's.
    sources: tuple[str, ...] = ()
    #: What a reader has to know about its figures.
    caveat: str | None = None
    #: The size of the blocks that `Implementation.brams` counts.
    block_ram_kbits = 36
    #: Whether each figure has to name its stage, because later stages will change it.
    provisional = False
    #: A sentence on where its energy comes from.
    energy_method: str | None = None
    #: Words for those of its stages whose names do not say enough.
    stage_titles: ClassVar[dict[str, str]] = {}

    def versions(self, task: Task) -> dict[str, str]:
        """Its tools' versions. A missing tool is an error."""
        raise NotImplementedError

    def design(self, request: Request) -> Design:
        if (core := request.task.core) is None:
            return Design.of(request.task.config)
        timed = any(TARGETS[name].timed for name in request.task.targets)
        clock = own.clock(core, request.task.time_limit) if timed else ""
        return Design(None, own.files(core), own.top(core), clock, Path(core.verilog), core.mfs)

    def measure(self, design: Design, request: Request) -> Iterator[Implementation | Leakage]:
        """The figures of each run as it ends, and the verdict of any leakage check that the target makes itself."""
        raise NotImplementedError

    def gates(self, design: Design, request: Request) -> Gates | None:
        """Its own netlist, if a masked core's leakage check has to examine that in place of the UltraScale+ one."""
        return None

    def commands(self, task: Task, made: Implementation) -> list[list[str]]:
        """How a user builds the point."""
        return [["ascon-hls", "rtl", "--config", task.config, "-o", "rtl"]]

    def sections(self, design: Design, request: Request) -> dict[str, Any]:
        """Its part of `synth --json`. The two methods below read the whole of that document."""
        *_, made = (found for found in self.measure(design, request) if isinstance(found, Implementation))
        return {self.name: made.model_dump(exclude_none=True)}

    def ratios(self, found: dict[str, Any]) -> dict[str, Ratio]:
        """The entries of the section `efficiency`."""
        if (made := found.get(self.name)) is None or "area" not in made:
            return {}
        unit = f"{'Mbit/s' if 'mhz' in made else 'bit/clock'} per {made['area_unit']}"
        key = unit.lower().replace("/s", " per second").replace("bit/", "bits per ").replace(" ", "_")
        return {f"{self.name}_{key}": Ratio(made.get("mhz", 1) / made["area"], unit)}

    def describe(self, found: dict[str, Any]) -> list[str]:
        """Its paragraph of what `synth` prints."""
        if (made := found.get(self.name)) is None:
            return []
        units = {"area": made.get("area_unit"), "flip_flops": "flip-flops", "mhz": "MHz", "pj_per_bit": "pJ/bit"}
        figures = ", ".join(f"{made[key]:,g} {unit}" for key, unit in units.items() if key in made)
        remarks = (f"  {text}" for text in (made.get("note"), self.caveat) if text)
        return [f"{made['part']}, {made['stage']} ({made['tool']})", f"  {figures}", *remarks]


def section(result: object) -> dict[str, Any]:
    """A tool's result as JSON values, without its paths into the cache."""
    return {key: value for key, value in vars(result).items() if not isinstance(value, Path)}
