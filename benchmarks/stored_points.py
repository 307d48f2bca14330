"""Keeps the published points of a space up to date, one by one.

Routing and leakage checks take hours. So a stored point keeps its record, with the sources and tools that it really
met, for as long as its logic and those tools are today's. Any other is measured again, or else stays pending.
"""

from __future__ import annotations

import argparse
import fnmatch
from collections.abc import Sequence
from pathlib import Path

from ascon_hls import rtl
from ascon_hls.config import parse
from ascon_hls.errors import Error
from ascon_hls.explore.choose.candidates import published_points
from ascon_hls.explore.report.study import Study
from ascon_hls.explore.sweep import environment, pools, results, runner, space
from ascon_hls.explore.sweep.results import Point
from ascon_hls.targets.records import Task

_IN_THE_LOGIC = ("ascon-hls", "ziglang")  # If a new version of these matters, the digest of the logic shows it.


def published(folder: Path) -> Study:
    """The stored points of every subject."""
    return Study([Point.model_validate(point) for file in published_points(folder).values() for point in file], [])


def _tools(point_environment: results.Environment | None) -> dict[str, str]:
    versions = point_environment.tools if point_environment else {}
    return {name: version for name, version in versions.items() if name not in _IN_THE_LOGIC}


def what_holds(point: Point) -> Point | None:
    """The part of a stored point that is still true. A verdict lapses with the checker that gave it."""
    if not point.logic or point.logic != environment.logic_digest(rtl.verilog_files(point.task.config)):
        return None
    if _tools(point.environment) != _tools(environment.probe(point.task)):
        return None
    if point.leakage and point.checker != environment.checker_digest():
        unchecked = point.task.model_copy(update={"leakage": None})
        return point.model_copy(update={"task": unchecked, "leakage": None, "checker": None})
    return point


def _is_complete(point: Point, task: Task) -> bool:
    return point.status == "ok" and point.task.model_copy(update={"time_limit": task.time_limit}) == task


def _named(tasks: Sequence[Task], patterns: Sequence[str]) -> list[Task]:
    names = [task.config for task in tasks]
    chosen: set[str] = set()
    for pattern in patterns:
        if not (matching := fnmatch.filter(names, pattern if "*" in pattern else str(parse(pattern)))):
            raise Error(f"no point is called {pattern}; there are {' '.join(names)}")
        chosen.update(matching)
    return [task for task in tasks if task.config in chosen]


def refresh(tasks: Sequence[Task], file: Path, work: Path, options: argparse.Namespace) -> list[Point]:
    """A point for each task. `options.points` names those to measure, in place of all that are not complete."""
    stored = {point.task.name: point for point in results.load(file).points} if file.exists() else {}
    held = {task.name: what_holds(stored[task.name]) for task in tasks if task.name in stored}
    points = {task.name: held.get(task.name) or Point(task=task) for task in tasks}
    if options.points is None:
        wanted = [task for task in tasks if not _is_complete(points[task.name], task)]
    else:
        wanted = _named(tasks, options.points)
    if options.effort:
        effort = None if options.effort == "none" else options.effort
        wanted = [task.model_copy(update={"leakage": task.leakage and effort}) for task in wanted]
    if wanted:
        found = runner.run(space.Space(wanted, []), work, pools.Local(options.jobs), retry_failed=True)
        print(runner.summary(found, work))
        # A failed point's error and log can hold paths of this machine, so they stay in `work`.
        points |= {point.task.name: point for point in found.points if point.status == "ok"}
    return list(points.values())
