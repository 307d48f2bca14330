"""Packages the folder that `xmutil loadapp` loads on a Kria board."""

from __future__ import annotations

import json
import re
import shutil
from pathlib import Path

from ascon_hls.targets.amd.record import STEM
from ascon_hls.targets.amd.workspace import Workspace, program
from ascon_hls.text import decode
from ascon_hls.toolchain import tools

_STEP = "kria"
_BITSTREAM = f"{STEM}.bit.bin"
_BLOB_MAGIC = bytes.fromhex("d00dfeed")


def _app_folder(space: Workspace) -> Path:
    folder = space.step(_STEP) / "firmware" / STEM
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def add_device_tree(space: Workspace, xpfm: Path, chosen: Path | None) -> None:
    """Take the chosen overlay, or else the platform's, or else ours, and point it at our bitstream."""
    dtc, step = tools.program("dtc", "device-tree-compiler"), space.step(_STEP)
    source = chosen or next(iter(sorted(xpfm.parent.glob("sw/**/pl.dtbo"))), None)
    if source is None:
        source = space.sources / "overlay" / "kria" / f"{STEM}.dts"
        advice = f"see docs/build/boards.md, or set {space.options.setting('dtbo')}"
        space.say(f"warning: the platform has no pl.dtbo, so a generic one is used: {advice}")
    data = source.read_bytes()
    if data.startswith(_BLOB_MAGIC):
        space.run(_STEP, [dtc, "-q", "-I", "dtb", "-O", "dts", "-o", "platform.dts", source])
        data = (step / "platform.dts").read_bytes()
    text = decode(data, "replace")
    text, named = re.subn(r'firmware-name\s*=\s*"[^"]*"', f'firmware-name = "{_BITSTREAM}"', text)
    if not named or "xlnx,zocl" not in text:
        raise ValueError(f"{source} is not a device tree overlay for XRT: it needs firmware-name and an xlnx,zocl node")
    (step / f"{STEM}.dts").write_text(text, encoding="utf-8")
    blob = _app_folder(space) / f"{STEM}.dtbo"
    space.run(_STEP, [dtc, "-q", "-@", "-i", source.parent, "-I", "dts", "-O", "dtb", "-o", blob, f"{STEM}.dts"])


def package(space: Workspace, bit: Path, *files: Path) -> Path:
    """Complete the folder with the bitstream and `files`. The result holds one application."""
    step, app = space.step(_STEP), _app_folder(space)
    shutil.copyfile(bit, step / f"{STEM}.bit")
    (step / f"{STEM}.bif").write_text(f"all:\n{{\n    [destination_device = pl] {STEM}.bit\n}}\n")
    space.run(_STEP, [program("bootgen"), "-image", f"{STEM}.bif", "-arch", "zynqmp", "-o", app / _BITSTREAM, "-w"])
    (app / "shell.json").write_text(json.dumps({"shell_type": "XRT_FLAT", "num_slots": "1"}, indent=2) + "\n")
    for path in files:
        shutil.copyfile(path, app / path.name)
    return app.parent
