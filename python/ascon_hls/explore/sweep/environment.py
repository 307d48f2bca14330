"""The sources and tool versions that a point depends on, which make its cache key."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import ascon_hls
from ascon_hls import rtl, targets
from ascon_hls.explore.sweep.results import Environment
from ascon_hls.rtl import verilate
from ascon_hls.targets import own, synth
from ascon_hls.targets.records import Task
from ascon_hls.toolchain import cache, sources, tools

_PACKAGE = Path(ascon_hls.__file__).parent
_SOURCES = sources.root()
# All of the package counts but these, so a module that is new or has moved cannot be forgotten.
_NOT_MEASURING = {"choose", "cli", "report", "simulated_board", "sources"}


def kernel_digest() -> str:
    return cache.key([sources.root() / "hls", sources.root() / "kernels"])


def logic_digest(files: Sequence[Path]) -> str:
    """It changes with the logic alone, so it tells whether an old figure is still that of today's design."""
    return cache.key(map(rtl.logic_only, files))


def checker_digest() -> str:
    return cache.key([_PACKAGE / "leakage"])


def _flow_digest(inputs: Sequence[Path]) -> str:
    """A digest of the package's code and of these files and folders, each of which must exist."""
    names = (path.relative_to(_PACKAGE) for kind in ("py", "cpp", "hpp") for path in _PACKAGE.rglob(f"[!.]*.{kind}"))
    code = sorted(_PACKAGE / name for name in names if _NOT_MEASURING.isdisjoint(name.parts))
    return cache.key([*code, *inputs])


def probe(task: Task) -> Environment:
    """What this machine would use for the task. A missing tool is an error."""
    versions = {"ascon-hls": tools.package_version("ascon-hls")}
    if not task.core:
        versions["verilator"] = verilate.verilator_version().split()[-1]
        versions |= {"ziglang": tools.package_version("ziglang")} if task.rtl == "open" else {}
    # An installed package has no codec sources: its version stands for them.
    folders = ["host/model", "host/protocol"] if sources.in_checkout() else ["host/model"]
    for target in map(targets.load, task.targets):
        versions |= target.versions(task)
        folders += target.sources
    inputs = [*(_SOURCES / name for name in folders), *map(Path, task.files.values())]
    if task.core:
        inputs += [*(verilog := own.files(task.core)), *synth.companions(verilog).values()]
    return Environment(kernel=kernel_digest(), flow=_flow_digest(inputs), tools=versions)


def probe_all(tasks: Sequence[Task]) -> list[Environment]:
    """One environment per task. Asking Vivado for its version is slow, so tasks of a kind share the answer."""
    kinds = [(task.targets, task.rtl, task.core and task.core.verilog, *task.files.values()) for task in tasks]
    probed = {kind: probe(task) for kind, task in dict(zip(kinds, tasks, strict=True)).items()}
    return [probed[kind] for kind in kinds]


def key(task: Task, environment: Environment) -> str:
    """Equal keys give equal figures. The time limit is no part of it."""
    described = task.model_dump_json(exclude={"time_limit"})
    return cache.key([described, environment.model_dump_json()])
