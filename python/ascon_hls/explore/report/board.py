"""Matches the files that `ascon-hls bench --json` wrote on a board with the bitstreams of a sweep."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import PositiveFloat, PositiveInt

from ascon_hls.api import bench
from ascon_hls.explore.report.study import Study
from ascon_hls.explore.sweep.results import read_json
from ascon_hls.targets.records import Implementation, Record


class Measurement(Record):
    variant: str
    operation: str
    message_bytes: PositiveInt
    batch: PositiveInt
    seconds: PositiveFloat | None = None
    mbit_per_s: PositiveFloat | None = None


class _Build(Record):
    config: str
    build_id: str | None = None


class _Answers(Record):
    passed: bool


class _Host(Record):
    board: str | None = None


class Document(Record):
    simulated: bool
    host: _Host
    build: _Build
    clock_mhz: float | None = None
    known_answers: _Answers
    throughput: list[Measurement]
    latency: list[Measurement]


@dataclass(frozen=True)
class Run:
    """One file. It has either the build that it measured or the reason why it is left out."""

    name: str
    document: Document
    made: Implementation | None = None
    refusal: str | None = None

    @property
    def measurements(self) -> list[Measurement]:
        return [*self.document.latency, *self.document.throughput] if self.made else []


def files_in(folders: Sequence[Path]) -> list[Path]:
    """The files that were copied from a board into the sweeps' folders."""
    return [path for folder in folders if folder.is_dir() for path in sorted(folder.glob("bench*.json"))]


def read(path: Path, study: Study) -> Run:
    document = read_json(path, Document, bench.FORMAT, bench.VERSION)
    wanted = document.build.build_id
    builds = (made for point in study.points for made in point.implementations)
    made = next((made for made in builds if wanted and made.build_id == wanted), None)
    if document.simulated:
        return Run(path.name, document, refusal="it comes from a simulation, not from a board")
    if not document.known_answers.passed:
        return Run(path.name, document, refusal="the board gave a wrong known answer")
    if made is None:
        return Run(path.name, document, refusal=f"no bitstream of this sweep has its build identity, {wanted}")
    return Run(path.name, document, made)
