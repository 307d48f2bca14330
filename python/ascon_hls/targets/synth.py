"""Runs Yosys for the targets. Every result is cached."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ascon_hls import rtl, text
from ascon_hls.config import Config
from ascon_hls.toolchain import cache, tools

TIME_LIMIT = 1800.0

_RUN_YOSYS = "from pyosys import libyosys as ys; ys.run_pass('script script.ys', ys.Design())"
_MFS_STALLS_FROM_UNROLL = 4
_UNMARK = "setattr -mod -unset keep_hierarchy; setattr -unset keep_hierarchy"


def yosys_version() -> str:
    return f"Yosys {tools.package_version('pyosys')}"


def _identifier(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError(f"{name!r} is not a Verilog name")
    return name


def yosys(
    files: Sequence[Path], commands: Sequence[str], *, timeout: float = TIME_LIMIT, boundaries: bool = False
) -> Path:
    """Read `files`, run `commands` in a process of its own, and return the JSON netlist of the result.

    Yosys names cells after their file and line, and those names steer the mapping. So it reads plainly named copies
    of the logic alone: then only a change of logic changes a figure, or has to be measured again.

    Modules marked keep_hierarchy lose that mark first. With `boundaries` they keep it, and are flattened at the end.
    """
    originals = {f"source{i}{path.suffix.lower()}": path for i, path in enumerate(files)}
    # Vitis puts include files and the contents of ROMs beside its Verilog.
    companions = sorted({p for file in files for kind in ("*.vh", "*.dat") for p in file.parent.glob(kind)})
    copies = {path.name: text.read_text(path) for path in companions}
    copies |= {name: text.read_text(rtl.logic_only(path)) for name, path in originals.items()}
    if any("keep_hierarchy" in content for content in copies.values()):
        commands = [*commands, _UNMARK, "flatten; opt_clean"] if boundaries else ["hierarchy", _UNMARK, *commands]
    script = [
        "scratchpad -set abc9.verify 0",
        *(f"read_verilog {'-sv ' * name.endswith('.sv')}{name}" for name in originals),
        *commands,
        "write_json netlist.json",
    ]
    copies["script.ys"] = "\n".join(script) + "\n"

    def build(folder: Path) -> None:
        for name, content in copies.items():
            (folder / name).write_text(content, encoding="utf-8")
        try:
            log = tools.run("Yosys", [sys.executable, "-c", _RUN_YOSYS], cwd=folder, timeout=timeout)
        except tools.ToolError as error:
            message = re.sub(r"source\d+\.s?v", lambda copy: originals[copy[0]].name, str(error))
            raise tools.ToolError(message, error.log) from None
        (folder / "yosys.log").write_text(log)

    return cache.entry("yosys", [yosys_version(), *copies, *copies.values()], build) / "netlist.json"


def takes_mfs(config: Config) -> bool:
    """Whether the logic is shallow enough for ABC's step &mfs, which otherwise can stall."""
    return config.unroll < _MFS_STALLS_FROM_UNROLL


def preparation(top: str, as_inputs: str | None, mfs: bool) -> list[str]:
    """The commands before any mapping. Registers whose names start with `as_inputs` become input ports."""
    _identifier(top)
    commands = [] if mfs else ["scratchpad -set abc9.nomfs 1"]
    if as_inputs:
        _identifier(as_inputs.replace("*", "_"))
        registers = f"{top}/w:{as_inputs}*"
        commands += [f"hierarchy -top {top}", "proc", f"select -assert-any {registers}", f"expose -input {registers}"]
    return commands


def module(netlist: Path, top: str) -> Any:
    return json.loads(netlist.read_text())["modules"][top]
