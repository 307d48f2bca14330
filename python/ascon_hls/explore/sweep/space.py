"""Crosses the parameters of a space file into tasks."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ascon_hls import config as configs
from ascon_hls import targets
from ascon_hls.config import ConfigError
from ascon_hls.explore.measure import NO_METER
from ascon_hls.explore.sweep import space_file
from ascon_hls.explore.sweep.results import Skipped
from ascon_hls.leakage import EFFORTS
from ascon_hls.targets import own
from ascon_hls.targets.amd import boards, search
from ascon_hls.targets.records import SIZES, OwnCore, Task
from ascon_hls.text import user_path

DEFAULT_SPACE = Path(__file__).with_name("default.toml")
MAX_COMBINATIONS = 10_000
MAX_POINTS = 1_000
TIME_LIMITS = {"open": 1800, "vivado": 4 * 3600, "bitstream": 8 * 3600}

_CROSSED = ("config", *configs.PARAMETERS, "rtl", "part", "board", "mhz")
_VENDOR_KEYS = ("rtl", "mhz", "search", "allow_leakage")
_BACKEND_KEYS = {
    "open": ("route", "leakage", "target", *targets.file_options()),
    "vivado": ("part", *_VENDOR_KEYS),
    "bitstream": ("board", "board_files", *_VENDOR_KEYS),
}

Grid = dict[str, Any]


class SpaceError(ValueError):
    """A space file cannot be read, or asks for something impossible."""


@dataclass(frozen=True)
class Space:
    tasks: list[Task]
    skipped: list[Skipped]
    file: Path | None = field(default=None, compare=False)


def read(path: Path) -> Space:
    """The legal points of a space file, each once, and the combinations that were left out."""
    try:
        file = space_file.read(path)
        found = _cross(_grids(file), _own_cores(file, path))
    except ValueError as error:
        raise SpaceError(f"{path}: {error}") from None
    for task in found.tasks:
        task.board_files = task.board_files and _located(task.board_files, path)
        task.files = {key: _located(name, path) for key, name in task.files.items()}
    return Space(found.tasks, found.skipped, path)


def _located(name: str, space: Path) -> str:
    """A file or folder that is neither here nor beside the space file may still be on a cluster's workers."""
    places = (user_path(name).absolute(), space.absolute().parent / name)
    return str(next(filter(Path.exists, places), name))


def _grids(file: space_file.SpaceFile) -> list[Grid]:
    shared = {key: value for key, value in file.given().items() if key in space_file.Grid.model_fields}
    if not (shared or file.grid or file.core):
        raise SpaceError("it is empty; give at least one parameter, such as unroll = [1, 2, 4]")
    if not file.grid:
        only_own = file.core and shared.keys() <= space_file.Measuring.model_fields.keys()
        return [] if only_own else [_checked(shared)]
    grids = []
    for number, table in enumerate(file.grid, 1):
        given = table.given()
        overridden = ("mhz", "search") if given.keys() & {"mhz", "search"} else ()
        try:
            grids.append(_checked({key: shared[key] for key in shared if key not in overridden} | given))
        except SpaceError as error:
            raise SpaceError(f"grid {number}: {error}") from None
    return grids


def _own_cores(file: space_file.SpaceFile, path: Path) -> list[Task]:
    tasks: dict[str, Task] = {}
    for number, table in enumerate(file.core, 1):
        given = file.given() | table.given()
        stated = {key: value for key, value in table.given().items() if key in OwnCore.model_fields}
        core = OwnCore.model_validate(stated | {"verilog": _located(table.verilog, path)})
        settings = _settings({key: given[key] for key in space_file.Measuring.model_fields if key in given})
        task = Task(core=core, config=table.name or table.top, **settings)
        try:
            own.top(core)
        except ValueError as error:
            raise SpaceError(f"core {number}: {error}") from None
        if tasks.setdefault(task.name, task) is not task:
            raise SpaceError(f"core {number}: another core is called {task.config} too; give each a name")
    return list(tasks.values())


def _checked(grid: Grid) -> Grid:
    backend = grid.get("backend", "open")
    for key in grid:
        takers = [name for name, keys in _BACKEND_KEYS.items() if key in keys]
        if takers and backend not in takers:
            raise SpaceError(f"{key} needs backend = {' or '.join(map(repr, takers))}, not {backend!r}")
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


def _cross(grids: list[Grid], own_cores: list[Task]) -> Space:
    count = sum(math.prod(len(grid[key]) for key in _CROSSED if key in grid) for grid in grids)
    if count > MAX_COMBINATIONS:
        raise SpaceError(f"it has {count:,} combinations, and the limit is {MAX_COMBINATIONS:,}")
    tasks = {task.name: task for task in own_cores}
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


def _settings(grid: Grid) -> dict[str, Any]:
    """The fields of a task that all points of a grid share."""
    settings = {key: value for key, value in grid.items() if key not in _CROSSED}
    settings["files"] = {}
    for option in targets.file_options():
        settings["files"] |= targets.file_keys(option, settings.pop(option, ()))
    settings["message_bytes"] = sorted({*SIZES, *grid.get("message_bytes", ())})
    task = Task(config="compact", **settings)
    targets.check(task.targets, task.files)
    limits = (TIME_LIMITS[task.backend], *(targets.TARGETS[name].seconds for name in task.targets))
    return {"time_limit": max(limits), **settings}


def _combinations(grid: Grid) -> Iterator[Task | Skipped]:
    crossed, settings = [key for key in _CROSSED if key in grid], _settings(grid)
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
        if settings.get("backend", "open") != "open":
            chosen.setdefault("rtl", config.front_end.default_rtl)
        task = Task.model_validate({"config": str(config), **settings, **chosen})
        task.leakage = task.leakage if config.shares > 1 else None
        if reason := targets.refusal(task.targets, config.front_end):
            yield Skipped(parameters=str(config), reason=reason)
        else:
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
    line = f"{task.config}  ({', '.join(steps)})"
    if task.core:
        return f"{line}: your own core, from {task.core.verilog}"
    return line if configs.parse(task.config).front_end.meter else f"{line}: no clocks are counted, since {NO_METER}"
