"""What a sweep measured, and the versioned JSON that holds it."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Final, Literal, TypeVar

import pydantic
from pydantic import Field, PositiveFloat, PositiveInt

from ascon_hls.api import files, roles
from ascon_hls.config import Config, parse
from ascon_hls.errors import Error
from ascon_hls.targets.records import Implementation, Leakage, Record, Task

FORMAT = "ascon-hls-sweep"
VERSION = 1
FILE_NAME = "results.json"
MAX_FILE_BYTES = 256 << 20

LONG: Final = "long"
MIX: Final = "mix"

Operation = Literal["aead", "hash"]
Size = PositiveInt | Literal["long", "mix"]


class ResultsError(Error):
    """A file is not the stored result that it should be."""


class Load(Record):
    """The clocks of one call with some messages, framing included."""

    operation: Operation
    variant: str
    size: Size
    messages: PositiveInt
    payload_bytes: PositiveInt
    clocks: PositiveInt
    clocks_per_block: PositiveFloat | None = None  # What one more block of a long message costs.

    @property
    def bits_per_clock(self) -> float:
        return 8 * self.payload_bytes / self.clocks


class Environment(Record):
    """All that a point's figures depend on, apart from its task."""

    kernel: str  # A digest of the kernel's sources.
    flow: str  # A digest of the code that builds and measures it.
    tools: dict[str, str]


class Point(Record):
    """A task and its figures. A failed point keeps those that it had got."""

    task: Task
    status: Literal["ok", "failed", "pending"] = "pending"
    environment: Environment | None = None
    error: str | None = None
    log: str | None = None
    seconds: float | None = None
    known_answers: bool | None = None
    simulator: str | None = None
    loads: list[Load] = Field(default_factory=list)
    leakage: Leakage | None = None
    implementations: list[Implementation] = Field(default_factory=list)
    logic: str | None = None  # A digest of its Verilog, without comments or the names of wires.
    checker: str | None = None  # A digest of the code that gave `leakage`.

    @property
    def config(self) -> Config:
        """Reports sort a user's own core with the plain ones of its masking order."""
        if core := self.task.core:
            return Config(masking="dom" if core.order else "none", order=core.order)
        return parse(self.task.config)

    def load(self, operation: Operation, size: Size, *, batch: bool = False) -> Load | None:
        matching = (load for load in self.loads if (load.operation, load.size) == (operation, size))
        return next((load for load in matching if (load.messages > 1) == batch), None)


class Skipped(Record):
    parameters: str
    reason: str


class Results(Record):
    format: str = FORMAT
    version: int = VERSION
    points: list[Point]
    skipped: list[Skipped] = Field(default_factory=list)


_Record = TypeVar("_Record", bound=Record)


def read_json(path: Path, kind: type[_Record], format_name: str, version: int) -> _Record:
    """A stored document, checked against its format, version and fields."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ResultsError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    try:
        document: Any = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ResultsError(f"{path} is not JSON: {error}") from None
    if not isinstance(document, dict) or document.get("format") != format_name:
        raise ResultsError(f"{path} is not in the format {format_name}")
    if document.get("version") != version:
        raise ResultsError(f"{path} has version {document.get('version')}, and this release reads version {version}")
    try:
        return kind.model_validate(document)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        raise ResultsError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None


def file_of(path: Path) -> Path:
    return path / FILE_NAME if path.is_dir() else path


def load(path: str | os.PathLike[str]) -> Results:
    """The results in a sweep's folder, or in a results.json itself."""
    given = Path(path)
    file = file_of(given)
    if not file.exists():
        raise ResultsError(f"there are no results in {given}; `ascon-hls sweep SPACE.toml -o {given}` makes them")
    return read_json(file, Results, FORMAT, VERSION)


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Raise if an output is one of the inputs, under any name."""
    sources = {f"also the input {path}": path for path in inputs}
    for output in outputs:
        roles.protect(output, sources)


def write(path: Path, content: str | bytes | Record) -> None:
    """Replace a file in one step, so that a reader or a kill never sees half of it."""
    if isinstance(content, Record):
        content = content.model_dump_json(indent=1) + "\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    with files.writing(path, withhold=True) as put:
        put(content.encode() if isinstance(content, str) else content)
