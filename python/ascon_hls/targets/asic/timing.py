"""The fastest clock of a netlist, from OpenSTA. Wires are the library's estimate, and the clock is ideal."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from ascon_hls.targets.asic.library import Library
from ascon_hls.targets.asic.mapping import OUTPUT_LOAD, Mapped
from ascon_hls.toolchain import cache, tools
from ascon_hls.toolchain.tcl import tcl_word

_TRIAL_NS = 10
_SCRIPT = """\
foreach file {{{files}}} {{read_liberty $file}}
read_verilog netlist.v
link_design {top}
set_cmd_units -time ns -capacitance fF
create_clock -name clock -period {period} [get_ports {clock}]
foreach port [all_inputs] {{
    if {{[get_full_name $port] ne {clock}}} {{
        set_input_delay -clock clock 0 $port
        set_driving_cell -lib_cell {driver} $port
    }}
}}
set_output_delay -clock clock 0 [all_outputs]
set_load {load} [all_outputs]
report_checks -path_delay max -digits 4
"""


class Timing(NamedTuple):
    mhz: float
    #: Has the critical path.
    log: Path


def _sta() -> str:
    return tools.program("sta", "opensta")


def version() -> str:
    return tools.run("OpenSTA", [_sta(), "-version"]).strip()


def analyze(mapped: Mapped, library: Library, clock: str, *, timeout: float) -> Timing:
    files = {f"cells{index}.lib": path for index, path in enumerate(library.files)}
    names = {"top": tcl_word(mapped.top), "clock": tcl_word(clock), "driver": tcl_word(library.buffer.name)}
    script = _SCRIPT.format(**names, files=" ".join(files), period=_TRIAL_NS, load=OUTPUT_LOAD)

    def build(folder: Path) -> None:
        links = {folder / name: path for name, path in (files | {"netlist.v": mapped.verilog}).items()}
        for link, file in links.items():
            link.symlink_to(file)
        (folder / "timing.tcl").write_text(script)
        command = [_sta(), "-no_init", "-no_splash", "-exit", "timing.tcl"]
        log = tools.run("OpenSTA", command, cwd=folder, timeout=timeout)
        # It ends with status 0 whatever has happened.
        if errors := re.findall(r"^Error.*", log, re.M):
            raise tools.ToolError(f"OpenSTA failed: {errors[0]}", log)
        if not _slacks(log):
            raise tools.ToolError(f"OpenSTA found no timed path; does {library.name} have delays?", log)
        (folder / "timing.log").write_text(log)
        for link in links:
            link.unlink()

    inputs: list[str | Path] = [tools.identity([_sta()]), script, *library.files, mapped.verilog]
    log = cache.entry("opensta", inputs, build) / "timing.log"
    return Timing(round(1000 / (_TRIAL_NS - min(_slacks(log.read_text()))), 1), log)


def _slacks(log: str) -> list[float]:
    return [float(slack) for slack in re.findall(r"(-?[\d.]+)\s+slack \(", log)]
