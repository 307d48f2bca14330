"""Runs the points of a space that its folder does not hold yet, and saves each as it ends."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm

from ascon_hls.errors import Error
from ascon_hls.explore.sweep import environment, results, views
from ascon_hls.explore.sweep.pools import Pool
from ascon_hls.explore.sweep.results import Environment, Point, Results
from ascon_hls.explore.sweep.space import Space
from ascon_hls.explore.sweep.worker import Outcome
from ascon_hls.targets.records import Task
from ascon_hls.toolchain.outputs import Outputs


def run(space: Space, folder: Path, pool: Pool, *, retry_failed: bool = False) -> Results:
    """Sweep a space into `folder`. Its results.json is complete at every moment, with unfinished points pending."""
    names = [task.name for task in space.tasks]
    inputs = [*filter(None, [space.file]), *{Path(name) for task in space.tasks for name in task.files.values()}]
    own = (".lock", results.FILE_NAME, "results.csv", "logs/*.log", "points/*.json", "builds/*/*/*")
    results.refuse_overwriting((path for kind in own for path in folder.glob(kind)), inputs)
    expected = dict(zip(names, pool.environments(space.tasks), strict=True))
    with _claim(folder) as outputs:
        points = {
            name: _stored(folder, task, expected[name], retry_failed) or Point(task=task)
            for name, task in zip(names, space.tasks, strict=True)
        }

        def publish() -> Results:
            found = Results(points=list(points.values()), skipped=space.skipped)
            outputs.write(
                {results.FILE_NAME: found.model_dump_json(indent=1) + "\n", "results.csv": views.as_csv(found)}
            )
            return found

        waiting = [point.task for point in points.values() if point.status == "pending"]
        done = len(points) - len(waiting)
        found = publish()
        with tqdm(total=len(points), initial=done, unit="point", disable=None if waiting else True) as bar:
            tqdm.write(f"Points: {done} from earlier runs, {len(waiting)} to run", file=sys.stderr)
            for outcome in pool.run(waiting):
                point = points[outcome.point.task.name] = outcome.point
                _store(outputs, outcome, expected[point.task.name])
                found = publish()
                done += 1
                bar.update()
                took = f" in {point.seconds:.0f} s" if point.seconds is not None else ""
                tqdm.write(f"[{done}/{len(points)}] {point.task.name}: {point.status}{took}", file=sys.stderr)
        return found


def log_path(folder: Path, task: Task) -> Path:
    return folder / "logs" / f"{task.name}.log"


@contextlib.contextmanager
def _claim(folder: Path) -> Iterator[Outputs]:
    folder.mkdir(parents=True, exist_ok=True)
    if (folder / results.FILE_NAME).exists():
        try:
            results.load(folder)
        except results.ResultsError as error:
            raise Error(f"{error}; remove it, or choose another folder") from None
    outputs = Outputs(folder, "sweep")
    if (folder / ".lock").is_file() and (folder / ".lock").stat().st_size:
        outputs.check(".lock")  # Ours is empty, and locking would empty a user's.
    try:
        claim = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise Error(f"another sweep is running in {folder}") from None
    with claim:
        if (folder / results.FILE_NAME).exists() and not outputs.list.exists():
            # Stored results that came without their list.
            names = (point.task.name for point in results.load(folder).points)
            own = (path for name in names for path in (f"logs/{name}.log", f"builds/{name}"))
            outputs.adopt(results.FILE_NAME, "results.csv", *own)
        yield outputs


def _point_path(folder: Path, task: Task, where: Environment) -> Path:
    return folder / "points" / f"{task.name}-{environment.key(task, where)}.json"


def _stored(folder: Path, task: Task, where: Environment, retry_failed: bool) -> Point | None:
    """An earlier result. A failure counts too, unless the point now has more time."""
    try:
        point = Point.model_validate_json(_point_path(folder, task, where).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    if point.status != "ok" and (retry_failed or task.time_limit > point.task.time_limit):
        return None
    return point


def _store(outputs: Outputs, outcome: Outcome, expected: Environment) -> None:
    point, folder, log = outcome.point, outputs.folder, str(log_path(Path(), outcome.point.task))
    outputs.write({f"builds/{point.task.name}/{name}": content for name, content in outcome.files.items()})
    if point.log:
        outputs.write({log: point.log})
    else:
        outputs.remove(log)
    # Last, so that a stored point has its files. It goes under the sources and tools that it really met.
    results.write(_point_path(folder, point.task, point.environment or expected), point)


def summary(found: Results, folder: Path) -> str:
    """What went wrong, and where the results are."""
    lines = []
    failed = [point for point in found.points if point.status != "ok"]
    for point in found.points:
        name, runs = point.task.name, point.implementations
        if point.status != "ok":
            lines.append(f"{name} failed: {point.error} (log: {log_path(folder, point.task)})")
        elif point.task.clocks and not any(made.met_mhz for made in runs):
            lines.append(f"{name} did not meet timing: {runs[-1].timing_failure}")
        if point.leakage and not point.leakage.passed:
            lines.append(f"{name} failed its leakage check: {point.leakage.summary}")
    if failed:
        lines.append("Failed points are kept; --retry-failed runs them again.")
    counts = f"{len(found.points) - len(failed)} measured, {len(failed)} failed, {len(found.skipped)} skipped"
    return "\n".join([*lines, f"{counts}; the results are in {folder / results.FILE_NAME}"])
