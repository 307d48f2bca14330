"""Reads a space file and crosses its parameters into tasks."""

from __future__ import annotations

import difflib
import itertools
import math
import reprlib
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import Field, TypeAdapter, ValidationError

from ascon_hls import config as configs
from ascon_hls import targets
from ascon_hls.config import ConfigError
from ascon_hls.explore.sweep.results import Skipped
from ascon_hls.leakage import EFFORTS
from ascon_hls.spec.parameters import SPECS
from ascon_hls.targets.amd import boards, search
from ascon_hls.targets.amd.workspace import RTL_SOURCES
from ascon_hls.targets.records import SIZES, Backend, Task
from ascon_hls.text import user_path
from ascon_hls.toolchain.toml import read_toml

DEFAULT_SPACE = Path(__file__).with_name("default.toml")
VERSION = 1
MAX_FILE_BYTES = 1 << 18
MAX_COMBINATIONS = 10_000
MAX_POINTS = 1_000
MAX_SIZES = 16
MAX_MESSAGE_BYTES = 1 << 16
MAX_SECONDS = 1_000_000
TIME_LIMITS = {"open": 1800, "vivado": 4 * 3600, "bitstream": 8 * 3600}

Grid = dict[str, list[Any]]


class SpaceError(ValueError):
    """A space file cannot be read, or asks for something impossible."""


@dataclass(frozen=True)
class Space:
    tasks: list[Task]
    skipped: list[Skipped]
    file: Path | None = field(default=None, compare=False)


def _among(text: object, choices: Iterable[str], kind: str) -> str:
    names = list(choices)
    wanted = unicodedata.normalize("NFKC", str(text)).strip().lower().replace("-", "_")
    if wanted in names:
        return wanted
    nearest = difflib.get_close_matches(wanted, names, n=1, cutoff=0)[0]
    raise SpaceError(f"unknown {kind} {text!r}; did you mean {nearest}? (Choose from {', '.join(names)}.)")


def _reader(kind: Any, expected: str) -> Callable[[object], Any]:
    adapter = TypeAdapter(kind)

    def read(value: object) -> Any:
        try:
            # As text, "2" and 2.0 are the number 2, and true is no number.
            return adapter.validate_python(value if kind is str else str(value).strip())
        except ValidationError:
            raise SpaceError(f"expected {expected}, not {reprlib.repr(value)}") from None

    return read


def _number(least: float, most: float) -> Callable[[object], float]:
    return _reader(Annotated[float, Field(ge=least, le=most)], f"a number from {least:,} to {most:,}")


def _whole(least: int, most: int) -> Callable[[object], int]:
    number, whole = _number(least, most), _reader(int, "a whole number")
    return lambda value: whole(number(value))


def _text(value: object) -> str:
    return str(_quoted(value).strip())


_quoted = _reader(str, "text in quotes")


def _effort(value: object) -> str | None:
    effort = _among(value, (*EFFORTS, "true", "false"), "effort")
    return {"true": "standard", "false": None}.get(effort, effort)


_READERS: dict[str, Callable[[Any], object]] = {
    "config": lambda value: configs.parse(_text(value)),
    **{name: _whole(0, 1 << 16) if type(spec.default) is int else spec.read for name, spec in SPECS.items()},
    **dict.fromkeys(("route", "allow_leakage"), _reader(bool, "true or false")),
    "target": lambda value: _among(value, targets.selectable(), "target"),
    **dict.fromkeys(targets.file_options(), _text),
    "leakage": _effort,
    "backend": lambda value: _among(value, get_args(Backend), "back end"),
    "message_bytes": _whole(1, MAX_MESSAGE_BYTES),
    "time_limit": _number(0.001, MAX_SECONDS),
    "rtl": lambda value: _among(value, RTL_SOURCES, "RTL source"),
    "part": lambda value: boards.part(_text(value)),
    "board": lambda value: boards.board(_text(value)),
    "board_files": _text,
    **dict.fromkeys(("mhz", "search"), _number(1, 1000)),
}
_CROSSED = ("config", *configs.PARAMETERS, "rtl", "part", "board", "mhz")
_LISTS = (*_CROSSED, "message_bytes", "search", "target", *targets.file_options())
_VENDOR_KEYS = ("rtl", "mhz", "search", "allow_leakage")
_BACKEND_KEYS = {
    "open": ("route", "leakage", "target", *targets.file_options()),
    "vivado": ("part", *_VENDOR_KEYS),
    "bitstream": ("board", "board_files", *_VENDOR_KEYS),
}


def read(path: Path) -> Space:
    """The legal points of a space file, each once, and the combinations that were left out."""
    try:
        found = _cross(_grids(read_toml(path, MAX_FILE_BYTES)))
    except ValueError as error:
        raise SpaceError(f"{path}: {error}") from None
    for task in found.tasks:
        task.board_files = task.board_files and _located(task.board_files, path)
        task.files = {key: _located(name, path) for key, name in task.files.items()}
    return Space(found.tasks, found.skipped, path)


def _located(name: str, space_file: Path) -> str:
    """A file or folder that is neither here nor beside the space file may still be on a cluster's workers."""
    places = (user_path(name).absolute(), space_file.absolute().parent / name)
    return str(next(filter(Path.exists, places), name))


def _spelled(table: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    known = list(keys)
    spelled: dict[str, Any] = {}
    for name, value in table.items():
        key = _among(name, known, "key")
        if key in spelled:
            raise SpaceError(f"{key} is given twice")
        spelled[key] = value
    return spelled


def _values(key: str, given: object) -> list[Any]:
    if isinstance(given, list) and key not in _LISTS:
        raise SpaceError(f"{key} takes one value; use a [[grid]] for each")
    if given == []:
        raise SpaceError(f"{key} has no values")
    try:
        return list(dict.fromkeys(map(_READERS[key], given if isinstance(given, list) else [given])))
    except ValueError as error:
        raise SpaceError(f"{key}: {error}") from None


def _grids(document: dict[str, Any]) -> list[Grid]:
    """Keys at the top of the file hold for every [[grid]] that does not set them."""
    top = _spelled(document, [*_READERS, "grid", "version"])
    if (version := top.pop("version", VERSION)) not in (VERSION, str(VERSION)):
        raise SpaceError(f"it has version {version!r}, and this release reads version {VERSION}")
    if not top:
        raise SpaceError("it is empty; give at least one parameter, such as unroll = [1, 2, 4]")
    tables = top.pop("grid", [{}])
    tables = tables if isinstance(tables, list) else [tables]
    if not tables or not all(isinstance(table, dict) for table in tables):
        raise SpaceError("each grid is a table that starts with the line [[grid]]")
    shared = {key: _values(key, given) for key, given in top.items()}
    grids = []
    for number, table in enumerate(tables, 1):
        try:
            own = {key: _values(key, given) for key, given in _spelled(table, _READERS).items()}
            overridden = ("mhz", "search") if own.keys() & {"mhz", "search"} else ()
            grids.append(_checked({key: shared[key] for key in shared if key not in overridden} | own))
        except SpaceError as error:
            raise SpaceError(f"grid {number}: {error}" if table else str(error)) from None
    return grids


def _checked(grid: Grid) -> Grid:
    backend = grid.setdefault("backend", ["open"])[0]
    for key in grid:
        takers = [name for name, keys in _BACKEND_KEYS.items() if key in keys]
        if takers and backend not in takers:
            raise SpaceError(f"{key} needs backend = {' or '.join(map(repr, takers))}, not {backend!r}")
    if len(grid.get("message_bytes", [])) > MAX_SIZES:
        raise SpaceError(f"message_bytes may list at most {MAX_SIZES} sizes")
    if backend == "open":
        return grid
    target = _BACKEND_KEYS[backend][0]
    if target not in grid:
        raise SpaceError(f'the back end {backend} needs a {target}, such as {target} = "kv260"')
    if ("mhz" in grid) == ("search" in grid):
        raise SpaceError("give either the clocks to try, as mhz = [100, 250], or a range, as search = [100, 500]")
    if "search" in grid and (len(grid["search"]) != 2 or grid["search"] != sorted(grid["search"])):
        raise SpaceError("search takes the lowest and then the highest clock in MHz, such as [100, 500]")
    return grid


def _cross(grids: list[Grid]) -> Space:
    count = sum(math.prod(len(grid[key]) for key in _CROSSED if key in grid) for grid in grids)
    if count > MAX_COMBINATIONS:
        raise SpaceError(f"it has {count:,} combinations, and the limit is {MAX_COMBINATIONS:,}")
    tasks: dict[str, Task] = {}
    skipped: dict[str, Skipped] = {}
    for found in itertools.chain.from_iterable(map(_combinations, grids)):
        if isinstance(found, Skipped):
            skipped[found.parameters] = found
            continue
        name = found.name
        tasks[name] = _merged(tasks[name], found) if name in tasks else found
        if len(tasks) > MAX_POINTS:
            raise SpaceError(f"it has more legal points than the limit of {MAX_POINTS:,}")
    if not tasks:
        first = next(iter(skipped.values()))
        raise SpaceError(f"no combination is legal; the first, {first.parameters}: {first.reason}")
    return Space(list(tasks.values()), list(skipped.values()))


def _combinations(grid: Grid) -> Iterator[Task | Skipped]:
    crossed = [key for key in _CROSSED if key in grid]
    settings = {key: values[0] for key, values in grid.items() if key not in _LISTS}
    settings["target"] = grid.get("target", ())
    settings["files"] = {}
    for option in targets.file_options():
        settings["files"] |= targets.file_keys(option, grid.get(option, ()))
    asked = Task(config="compact", **settings).targets
    targets.check(asked, settings["files"])
    limits = (TIME_LIMITS[settings["backend"]], *(targets.TARGETS[name].seconds for name in asked))
    settings.setdefault("time_limit", max(limits))
    settings["message_bytes"] = sorted({*SIZES, *grid.get("message_bytes", ())})
    for values in itertools.product(*(grid[key] for key in crossed)):
        chosen = dict(zip(crossed, values, strict=True))
        base = chosen.pop("config", configs.PRESETS["compact"])
        overrides = {key: chosen.pop(key) for key in configs.PARAMETERS if key in chosen}
        try:
            config = base.replace(**overrides)
        except ConfigError as error:
            words = (f"{key}={'+'.join(v) if isinstance(v, tuple) else str(v).lower()}" for key, v in overrides.items())
            yield Skipped(parameters=",".join([str(base), *words]), reason=str(error))
            continue
        board = chosen.pop("board", None)
        if settings["backend"] != "open":
            chosen.setdefault("rtl", config.front_end.default_rtl)
        task = Task.model_validate({"config": str(config), "search": grid.get("search"), **settings, **chosen})
        task.leakage = task.leakage if config.shares > 1 else None
        yield _on_board(task, board) if board else task


def _on_board(task: Task, board: boards.Board) -> Task:
    """A board makes only some clocks, so two requests can be one point."""
    task.board, task.part, task.mhz = board.name, board.part, task.mhz and board.clock(task.mhz)
    if task.search and not search.candidates(task):
        raise SpaceError(f"{board.name} can make no clock from {task.search[0]:g} to {task.search[1]:g} MHz")
    return task


def _merged(first: Task, second: Task) -> Task:
    """A point that two grids share gets all that either asks for."""
    update: dict[str, Any] = {
        key: max(getattr(first, key), getattr(second, key)) for key in ("route", "allow_leakage", "time_limit")
    }
    update["leakage"] = max(first.leakage, second.leakage, key=[None, *EFFORTS].index)
    update["message_bytes"] = tuple(sorted({*first.message_bytes, *second.message_bytes}))
    if first.target or second.target:
        update["target"] = tuple(dict.fromkeys([*first.targets, *second.targets]))
    if first.files and second.files and first.files != second.files:
        raise SpaceError(f"two grids give {first.config} different files; sweep each into a folder of its own")
    return first.model_copy(update=update | {"files": first.files | second.files})


def describe(task: Task) -> str:
    """A point and what is done with it, in one line."""
    steps = [task.backend, *task.target, *(name for name in ("route", "leakage") if getattr(task, name))]
    if task.clocks:
        clock = " to ".join(f"{mhz:g}" for mhz in task.clocks)
        steps += [str(task.board or task.part), f"rtl={task.rtl}", f"{clock} MHz"]
    return f"{task.config}  ({', '.join(steps)})"
