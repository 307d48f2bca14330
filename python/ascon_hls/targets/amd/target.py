"""The target "amd", which ends in Vivado. Each run is cached, so an interrupted search repeats none of its clocks."""

from __future__ import annotations

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from ascon_hls import rtl
from ascon_hls.config import parse
from ascon_hls.errors import Error
from ascon_hls.targets import amd
from ascon_hls.targets.amd import boards, search
from ascon_hls.targets.interface import Design, Request, Target
from ascon_hls.targets.records import Implementation, Leakage, Record, Task
from ascon_hls.text import user_path
from ascon_hls.toolchain import cache

_RUN = "run.json"
_KEPT = "kept"


class _Run(Record):
    implementation: Implementation
    leakage: Leakage | None


class Amd(Target):
    name = "amd"
    sources = ("overlay",)
    stage_titles: ClassVar = {"out-of-context": "routed out of context", "overlay": "routed in the overlay"}

    def versions(self, task: Task) -> dict[str, str]:
        return amd.installed_versions(task.rtl)

    def design(self, request: Request) -> Design:
        """The Verilog that Vitis HLS makes, unless the task asks for the translator's."""
        task, config = request.task, parse(request.task.config)
        if task.rtl == "open":
            return Design.of(config)

        def build(folder: Path) -> None:
            with _scratch(folder) as scratch:
                amd.vitis_rtl(config, str(task.part), scratch, _options(task)).rename(folder / _KEPT)

        made = cache.entry("vitis", _inputs(request), build) / _KEPT
        return Design(config, rtl.verilog_files(made), config.front_end.top, folder=made)

    def measure(self, design: Design, request: Request) -> Iterator[Implementation | Leakage]:
        """Build at the task's clock, or at each clock of its search. Missed timing is a result, not a failure."""
        clocks = search.Search(search.candidates(request.task))
        while (mhz := clocks.next_clock()) is not None:
            print(f"Vivado at {mhz:g} MHz")
            folder = _build(request, mhz)
            done = _Run.model_validate_json((folder / _RUN).read_bytes())
            made = done.implementation
            if request.keep:
                shutil.copytree(folder / _KEPT, request.keep / run_folder(made))
            yield from filter(None, (done.leakage, made))
            if made.wns_ns is None:
                return  # Nothing was timed, and no other clock would change that.
            clocks.record(mhz, made.met_mhz is not None, made.slack_mhz)

    def commands(self, task: Task, made: Implementation) -> list[list[str]]:
        core = [f"CONFIG={task.config}", f"RTL={task.rtl}"]
        if task.board:
            return [["make", "overlay", *core, f"BOARD={task.board}", f"FREQ={made.mhz:.4g}"]]
        return [["make", "ip", *core, f"PART={task.part}"]]


TARGET = Amd()


def run_folder(made: Implementation) -> str:
    return f"{made.mhz:.4g}mhz"


def _options(task: Task) -> amd.Options:
    board_files = user_path(task.board_files) if task.board_files else None
    return amd.Options(
        rtl=task.rtl,
        allow_leakage=task.allow_leakage,
        board_files=board_files,
        progress=print,
        csim=False,  # A sweep runs the known answers on Vitis's Verilog itself.
        in_sweep=True,
    )


def _inputs(request: Request) -> list[str]:
    return [parse(request.task.config).header(), str(request.task.part), request.fingerprint]


@contextlib.contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    """A place for the tools' projects, which are too large to keep. After a failure their logs are printed."""
    scratch = folder / "scratch"
    try:
        yield scratch
    except (Error, ValueError) as error:
        if not getattr(error, "log", ""):
            for log in sorted(scratch.glob("work/*/output.log"), key=lambda path: path.stat().st_mtime):
                print(log.read_text(errors="replace"))
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _build(request: Request, mhz: float) -> Path:
    task, config = request.task, parse(request.task.config)

    def build(folder: Path) -> None:
        with _scratch(folder) as scratch:
            if task.board:
                made = amd.bitstream(config, task.board, mhz, scratch, _options(task))
            else:
                made = amd.out_of_context(config, str(task.part), mhz, scratch, _options(task))
            (folder / _KEPT).mkdir()
            for path in (*scratch.glob("ascon.*"), *scratch.glob("work/*/*.rpt")):
                path.rename(folder / _KEPT / path.name)
        verdict = Leakage(passed=made.leakage.passed, summary=made.leakage.summary) if made.leakage else None
        (folder / _RUN).write_text(_Run(implementation=_implementation(made), leakage=verdict).model_dump_json())

    settings = task.model_dump_json(include={"rtl", "board", "board_files", "allow_leakage"})
    board = boards.board(task.board) if task.board else None
    return cache.entry("vivado", [*_inputs(request), settings, repr(board), repr(mhz)], build)


def _implementation(build: amd.Build) -> Implementation:
    core, timing = build.core, build.timing
    source = f"Vitis HLS {build.tools['vitis_hls']}" if build.rtl == "vitis" else "the open flow"
    shared = build.shared_lut_sites
    return Implementation(
        stage="overlay" if build.board else "out-of-context",
        tool=f"Vivado {build.tools['vivado']}, RTL from {source}",
        part=build.part,
        luts=core.luts or None if core else None,
        flip_flops=core.flip_flops if core else None,
        brams=core.brams if core else None,
        dsps=core.dsps if core else None,
        overlay_luts=build.overlay.luts if build.overlay else None,
        hls_estimate_luts=build.csynth.estimate.luts if build.csynth else None,
        mhz=build.clock_mhz,
        timing_failure=build.failure,
        wns_ns=timing.wns_ns if timing else None,
        whs_ns=timing.whs_ns if timing else None,
        slack_mhz=build.slack_mhz and round(build.slack_mhz, 1),
        power_w=build.power.total_w if build.power else None,
        build_id=build.record()["build_id"] if build.board and build.met else None,
        note=f"{shared} LUT sites hold two of the masked core's LUTs" if shared else None,
    )
