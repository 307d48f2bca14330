"""Runs one point in a process of its own, which can be stopped at the time limit with all of its tools."""

from __future__ import annotations

import sys
import tempfile
import time
import traceback
from dataclasses import dataclass, field
from pathlib import Path

from ascon_hls.errors import Error
from ascon_hls.explore.sweep import results
from ascon_hls.explore.sweep.results import Point
from ascon_hls.targets.records import Task
from ascon_hls.toolchain import tools

MAX_LOG_CHARACTERS = 20_000
_POINT = "point.json"
_FILES = "files"
# A point runs in the sweep's own folder, where relative paths hold. Python must not import from there.
_START = f"import sys; sys.path[:] = filter(None, sys.path); import {__name__} as worker; worker.main(sys.argv[1])"


@dataclass(frozen=True)
class Outcome:
    """Everything that a point produced, as values: its machine may share no disk with the caller."""

    point: Point
    files: dict[str, bytes] = field(default_factory=dict)


def run(task: Task) -> Outcome:
    """Measure a point. Whatever goes wrong becomes its error and log."""
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="ascon-hls-point-") as name:
        folder = Path(name)
        results.write(folder / _POINT, Point(task=task))
        command = [sys.executable, "-u", "-c", _START, name]
        try:
            log, crash = tools.run("the point", command, timeout=task.time_limit), None
        except tools.ToolError as error:
            log, crash = error.log, str(error)
        point = Point.model_validate_json((folder / _POINT).read_bytes())
        made = (path for path in (folder / _FILES).rglob("*") if path.is_file())
        files = {path.relative_to(folder / _FILES).as_posix(): path.read_bytes() for path in made}
    point.seconds = round(time.monotonic() - started, 1)
    if point.status != "ok":
        point.status, point.error = "failed", point.error or crash
        point.log = f"{log}\n{point.error}\n".lstrip()[-MAX_LOG_CHARACTERS:]
    return Outcome(point, files)


def main(name: str) -> None:
    """The point's own process: fill in the point that lies in the folder of this name."""
    from ascon_hls.explore.sweep import environment, stages

    folder = Path(name)
    point = Point.model_validate_json((folder / _POINT).read_bytes())
    try:
        point.environment = environment.probe(point.task)
        for stage in stages.run(point, folder / _FILES):
            results.write(folder / _POINT, point)
            print(f"== {stage}")
        if environment.kernel_digest() != point.environment.kernel:
            raise Error("the kernel's sources changed while this point ran")
        point.status = "ok"
    except (Error, ValueError, OSError) as error:
        print(getattr(error, "log", ""))
        point.error = str(error)
    except Exception as error:
        traceback.print_exc()
        point.error = f"{type(error).__name__}: {error}"
    results.write(folder / _POINT, point)
