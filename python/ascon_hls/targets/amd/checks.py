"""Checks on a core's Verilog, made before Vivado spends an hour on it."""

from __future__ import annotations

import itertools
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

import ascon_hls
from ascon_hls import rtl
from ascon_hls.api import known_answers
from ascon_hls.api.stalls import Stalls
from ascon_hls.config import Config
from ascon_hls.errors import Error
from ascon_hls.rtl import registers
from ascon_hls.targets.amd import bench
from ascon_hls.targets.amd.record import Leakage
from ascon_hls.targets.amd.workspace import BuildError, Workspace
from ascon_hls.text import read_text

# C simulation has no back-pressure, so only here does the logic that Vitis adds for stalls get used.
_STALLS = (Stalls(1, 0, 0), Stalls(2, 30, 30), Stalls(3, 80, 0), Stalls(4, 0, 80))
# A flip-flop that the reset misses has a chance of one half to show in each.
_POWER_UPS = 16
# Vitis's name for the multiplexer that gives a static's reader the value that is about to be stored.
_BYPASS = "ap_sig_allocacmp_"
# A static's name starts a word, follows the function's name and argument types, or ends a mangled name.
_STATIC = re.compile(r"(?<![A-Za-z])(control|data)(?![A-Za-z])")


class LeakageError(BuildError):
    """A masked core did not pass the leakage check."""


def check_known_answers(space: Workspace, config: Config, folder: Path) -> str:
    """Simulate Vitis's Verilog. The result is for the build record: "passed", or why it was not simulated."""
    # Vitis does not know that plain ports are handshakes, and may delay one. So their check is never left out.
    simulate = _run_bench if config.front_end.plain else _run_jobs
    if not config.front_end.plain and (obstacle := _obstacle_to_simulation(config, folder)):
        space.say(f"warning: Vitis's Verilog is not simulated: {obstacle}")
        return f"not simulated: {obstacle}"
    space.say("Verilator: known answers from Vitis's Verilog, under stalls and from random register contents")
    scrambled = shutil.copytree(folder, space.work / "scrambled")
    for path in rtl.verilog_files(scrambled):
        path.write_text(registers.scramble(read_text(path)), encoding="utf-8")
    try:
        simulate(space, config, scrambled, _POWER_UPS)
    except BuildError as error:
        simulate(space, config, folder, len(_STALLS))
        raise BuildError(f"Vitis's Verilog does not obey its reset. From random register contents: {error}") from error
    return "passed"


def _run_jobs(_space: Workspace, config: Config, folder: Path, runs: int) -> None:
    clocks: dict[Stalls, int | None] = {}
    for stalls in itertools.islice(itertools.cycle(_STALLS), runs):
        when = f"with the input stalled in {stalls.input_percent}% of clocks and the output in {stalls.output_percent}%"
        try:
            with ascon_hls.open("rtl", config, verilog=folder, stalls=stalls) as device:
                wrong = [variant for variant, right in known_answers.check(device).items() if not right]
                taken = device.cycles
        except Error as error:
            raise BuildError(f"Vitis's Verilog failed in simulation, {when}: {error}") from error
        if wrong:
            raise BuildError(f"Vitis's Verilog gives a wrong known answer for {', '.join(wrong)}, {when}")
        # The driver recovers from much that a reset should have cleared, but that takes it longer.
        if clocks.setdefault(stalls, taken) != taken:
            raise BuildError(f"Vitis's Verilog takes now {clocks[stalls]} clocks and now {taken}, {when}")


def _run_bench(space: Workspace, config: Config, folder: Path, runs: int) -> None:
    try:
        bench.run(space, config, folder, runs)
    except (Error, ValueError) as error:
        raise BuildError(
            f"Vitis's Verilog of {config.front_end.top} has not passed its test bench, "
            f"which needs all ports in one pipeline stage: {error}"
        ) from error


def _obstacle_to_simulation(config: Config, folder: Path) -> str | None:
    if shutil.which("verilator") is None:
        return "Verilator is not on PATH; install it with: sudo apt install verilator"
    files = rtl.verilog_files(folder)
    try:
        rtl.top_module(files, ("ap_clk", *(f"{stream}_TDATA" for stream in config.front_end.streams)))
    except ValueError as error:
        return str(error)
    return None


def bypassed_registers(files: Iterable[Path]) -> list[str]:
    """The bypasses in Vitis's Verilog, short of those that can be traced to the static `control`."""
    text = "\n".join(path.read_text(errors="replace") for path in files)
    # A bypass is named after the load, which need not carry the static's name. One of its inputs does.
    names = {name: {name} for name in re.findall(rf"\b{_BYPASS}(\w+)", text)}
    for name, value in re.findall(rf"\b{_BYPASS}(\w+)\s*=(?!=)([^;]*);", text):
        names[name].update(re.findall(r"\w+", value.rpartition("?")[2]))
    owners = {name: {static for word in words for static in _STATIC.findall(word)[:1]} for name, words in names.items()}
    return [_BYPASS + name for name, found in owners.items() if "data" in found or "control" not in found]


def refuse_bypasses(folder: Path) -> None:
    """A masked gadget relies on its register to stop glitches, and a bypass leads them around it."""
    if found := bypassed_registers(rtl.verilog_files(folder)):
        more = f" and {len(found) - 1} more" if len(found) > 1 else ""
        raise BuildError(f"Vitis HLS bypassed a register of the masked datapath ({found[0]}{more}), so shares can meet")


def check_leakage(space: Workspace, config: Config, folder: Path | None) -> Leakage:
    """Check the open flow's Verilog, or that in `folder`. A check that cannot be made is not a pass."""
    from ascon_hls import leakage

    space.say(f"Leakage check: {config}")
    try:
        verdict = leakage.check(config, folder, progress=lambda step: space.say(f"  {step}"))
        passed, summary = verdict.passed, verdict.summary
    except (Error, ValueError) as error:
        passed, summary = False, f"the check could not be made: {error}"
    if not passed:
        if not space.options.allow_leakage:
            override = space.options.setting("allow_leakage", True)
            raise LeakageError(f"{config} failed the leakage check ({summary}); {override} builds it anyway")
        space.say(f"warning: building although the leakage check failed ({summary})")
    return Leakage(passed, overridden=not passed, summary=summary)
