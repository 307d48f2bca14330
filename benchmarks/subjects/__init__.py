"""One module for each subject that has targets and figures. Any of them can be run alone: `make results ONLY=host`.

A new subject is a module here with the functions of `Subject`. If Make has to build something first, it also gets a
line `NEEDS_<name> := ...` in benchmarks/benchmarks.mk.
"""

from __future__ import annotations

import argparse
import importlib
import pkgutil
from pathlib import Path
from typing import Any, Protocol, cast

from ascon_hls.explore.report.document import Section
from ascon_hls.explore.report.tables import Table

from benchmarks.verdicts import Target


class Subject(Protocol):
    def run(self, options: argparse.Namespace) -> Any:
        """Measure. `options.build` is the build folder."""

    def targets(self, measured: Any) -> list[Target]: ...

    def tables(self, measured: Any) -> dict[str, Table]:
        """What `make bench` prints, by title."""

    def save(self, measured: Any, folder: Path) -> None:
        """Store the figures in docs/results/. The docs are made from there alone, so a test can check them."""

    def sections(self, folder: Path) -> list[Section]:
        """Its part of docs/results.md: figures with their sources, and none of our targets."""

    def readme(self, folder: Path) -> str:
        """Its part of the README, if the README has its marks: see `docs.replace`."""


def names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__))


def load(name: str) -> Subject:
    return cast(Subject, importlib.import_module(f"{__name__}.{name}"))
