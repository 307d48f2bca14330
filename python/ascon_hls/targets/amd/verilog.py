"""Prepares Verilog for Vivado. Only names and attributes change, so the logic is the one that was checked."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from ascon_hls.rtl import registers
from ascon_hls.spec.fronts import FRONTS


def rename(text: str, top: str) -> str:
    """Give every module the prefix `top`. Vitis starts the names of submodules with the top's."""
    tops = "|".join(front.top for front in FRONTS.values())
    return re.sub(rf"\b(?:{tops})(?=\b|_)(?!\.cpp)", top, text)


def stage(files: Iterable[Path], folder: Path, top: str, *, masked: bool) -> Path:
    """Copy the files of a design into `folder`, with its top renamed."""
    folder.mkdir()
    for path in files:
        text = rename(path.read_text(), top)
        (folder / rename(path.name, top)).write_text(registers.keep_shares_apart(text) if masked else text)
        # Vitis keeps a RAM's first contents in a file beside its module.
        for name in re.findall(r'\$readmem[hb]\s*\(\s*"([^"]+)"', path.read_text()):
            shutil.copyfile(path.parent / name, folder / rename(name, top))
    return folder
