"""The targets. Each takes Verilog, and returns its area with a unit, a clock and, where it can, energy.

A new one is a module whose `TARGET` is an `interface.Target`, and a line in `TARGETS`.
"""

from __future__ import annotations

import importlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from ascon_hls.spec.fronts import Front
    from ascon_hls.targets.interface import Target

_Path = TypeVar("_Path")


@dataclass(frozen=True)
class Listing:
    """What the command line and space files know of a target, without its module or its tools."""

    module: str
    #: Files that a user may give it, with their help. Each is an option of `synth` and a key of a space file.
    files: Mapping[str, str] = field(default_factory=dict)
    #: The time that one point of a sweep may take, unless its space says otherwise.
    seconds: float = 1800
    #: Whether it builds for a given part and clock. Only a space file's `backend` can ask for that.
    needs_part: bool = False
    #: Whether it has to know a design's clock port.
    timed: bool = True
    #: Why it cannot build a front end that has RAMs, if it cannot.
    no_rams: str | None = None


#: Reports keep this order.
TARGETS = {
    "ultrascale": Listing("ascon_hls.targets.ultrascale", timed=False),
    "ecp5": Listing("ascon_hls.targets.ecp5", seconds=3 * 3600),
    "amd": Listing("ascon_hls.targets.amd.target", needs_part=True),
    "asic": Listing(
        "ascon_hls.targets.asic.target",
        files={
            "liberty": "The target asic's cells, gzipped or not; repeat it for several files.  [default: Nangate45]"
        },
        no_rams="its buffers need RAM macros, which a library of standard cells does not have",
    ),
}


def selectable() -> list[str]:
    """The targets that need nothing but a configuration."""
    return [name for name, listing in TARGETS.items() if not listing.needs_part]


def file_options() -> dict[str, str]:
    """The files of all targets, with their help."""
    return {key: text for listing in TARGETS.values() for key, text in listing.files.items()}


def file_keys(option: str, paths: Iterable[_Path]) -> dict[str, _Path]:
    """An option's files as entries of `Task.files`: "liberty", "liberty 2" and so on."""
    return {option if count == 1 else f"{option} {count}": path for count, path in enumerate(paths, 1)}


def given_files(files: Mapping[str, str], option: str) -> list[str]:
    return [path for key, path in files.items() if key.split()[0] == option]


def check(names: Collection[str], files: Collection[str]) -> None:
    """Refuse a target that does not exist, and a file that none of these targets reads."""
    for name in names:
        if name not in TARGETS:
            raise ValueError(f"unknown target {name!r}; choose from {', '.join(selectable())}")
    for key in (name.split()[0] for name in files):
        if not any(key in TARGETS[name].files for name in names):
            readers = [name for name, listing in TARGETS.items() if key in listing.files]
            raise ValueError(f"{key} is for the target {' or '.join(readers)}, not for {' or '.join(names)}")


def refusal(names: Collection[str], front: Front) -> str | None:
    """Why one of these targets cannot build a front end."""
    for name in names:
        if front.block_ram and (reason := TARGETS[name].no_rams):
            return f"the target {name} cannot build the front end {front.name}: {reason}"
    return None


def load(name: str) -> Target:
    target: Target = importlib.import_module(TARGETS[name].module).TARGET
    return target
