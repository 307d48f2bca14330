"""The kernel's sources for a Vitis HLS project of the user's own."""

from __future__ import annotations

import re
from pathlib import Path

from ascon_hls import rtl
from ascon_hls.config import Config, parse
from ascon_hls.targets.amd import boards, hls
from ascon_hls.toolchain import sources
from ascon_hls.toolchain.outputs import Outputs
from ascon_hls.toolchain.tcl import tcl_settings

SCRIPT = "hls.tcl"


def write_sources(config: Config | str, folder: Path, part: str = "kv260") -> list[Path]:
    """Write the top, its test bench, their headers and a script that builds them. `folder` is the one include path."""
    config, root = parse(config), sources.root()
    front, kernels, library = config.front_end, root / "kernels", root / "hls"
    top, bench = (root / path for path in hls.files_for_vitis(config))
    contents = {
        **{path.relative_to(library): path.read_bytes() for path in sorted(library.rglob("*.hpp"))},
        **{Path(path.name): path.read_bytes() for path in _with_headers(kernels, top, bench)},
        Path("ascon_config.hpp"): config.header().encode(),
        Path("common.tcl"): (root / "overlay" / "common.tcl").read_bytes(),
    }
    # Several tops get a folder each, for their script and its project.
    for name in front.wrapped or [front.top]:
        place, back = (Path(name), Path("..")) if front.wrapped else (Path(), Path())
        settings = hls.settings(name, back / top.name, [back], boards.part(part), "ip", testbench=back / bench.name)
        contents[place / "settings.tcl"] = tcl_settings(
            {"folder": ".", "scripts": back, **settings, "plain": front.plain}
        ).encode()
        contents[place / SCRIPT] = (kernels / SCRIPT).read_bytes()
    if front.wrapper:
        contents[Path(f"{front.top}.v")] = rtl.wrapper(config, root).encode()
    if folder.resolve() in (kernels, library):
        raise ValueError(f"{folder} holds the package's own sources; choose another folder")
    Outputs(folder, "sources").replace_all({str(name): data for name, data in contents.items()})
    return [folder / name for name in contents]


def _with_headers(kernels: Path, *units: Path) -> list[Path]:
    """These files of kernels/, and those there that they include."""
    found = list(units)
    for path in found:
        names = re.findall(r'#include "([^"]+)"', path.read_text())
        included = (folder / name for name in names for folder in (path.parent, kernels))
        found += [header for header in included if header.is_file() and header not in found]
    return found
