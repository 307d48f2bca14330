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


def companions(files: Sequence[Path]) -> dict[str, Path]:
    """The files in or below their folder that these name in quotes, such as includes and the contents of ROMs."""
    found: dict[str, Path] = {}
    pending = [(file.parent, file) for file in files]
    while pending:
        folder, file = pending.pop()
        for name in map(Path, re.findall(r'"([\w./ -]{1,200})"', text.read_text(file))):
            if name.is_absolute() or ".." in name.parts:
                continue
            for path in filter(Path.is_file, (folder / name, file.parent / name)):
                if found.setdefault(path.relative_to(folder).as_posix(), path) is path:
                    pending.append((folder, path))
    return dict(sorted(found.items()))


def yosys(
    files: Sequence[Path], commands: Sequence[str], *, timeout: float = TIME_LIMIT, boundaries: bool = False
) -> Path:
    """Read `files`, run `commands` in a process of its own, and return the JSON netlist of the result.

    Yosys names cells after their file and line, and those names steer the mapping. So it reads plainly named copies
    of the logic alone: then only a change of logic changes a figure, or has to be measured again.

    Modules marked keep_hierarchy lose that mark first. With `boundaries` they keep it, and are flattened at the end.
    """
    originals = {f"source{i}{path.suffix.lower()}": path for i, path in enumerate(files)}
    copies = {name: text.read_text(path) for name, path in companions(files).items()}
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
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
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


def ports(files: Sequence[Path], top: str, timeout: float = TIME_LIMIT) -> Any:
    """By name, each with its `direction` and `bits`."""
    return module(yosys(files, [f"hierarchy -top {_identifier(top)}", "proc"], timeout=timeout), top)["ports"]


def module(netlist: Path, top: str) -> Any:
    return json.loads(netlist.read_text())["modules"][top]
