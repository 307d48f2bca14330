"""What `ascon-hls overlay`, `ip`, `vitis-rtl` and `xclbin` do.

Settings come as text. Make passes every variable, set or not, so an empty one means the default.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from pathlib import Path

from ascon_hls import config as configs
from ascon_hls.targets.amd import boards, hls, vivado, xclbin
from ascon_hls.targets.amd.core import require_streams
from ascon_hls.targets.amd.record import STEM, Build
from ascon_hls.targets.amd.wording import Wording
from ascon_hls.targets.amd.workspace import BuildError, Options, offering_open_rtl

DEFAULT_MHZ = 100


class _Request:
    def __init__(self, target: str, settings: Mapping[str, object], wording: Wording) -> None:
        self._target, self._settings, self.wording = target, settings, wording
        self.options = Options(
            rtl=self.text("rtl").lower() or "vitis",
            csim=self._switch("csim", default=True),
            cosim=self._amount("cosim", "s", "seconds") or 0,
            allow_leakage=self._switch("allow_leakage", default=False),
            board_files=self.path("board_files"),
            boards=self.path("boards"),
            progress=lambda message: print(message, flush=True),
            wording=wording,
        )
        self.config = configs.parse(self.text("config") or configs.DEFAULT)

    def text(self, name: str) -> str:
        return str(self._settings.get(name) or "").strip()

    def path(self, name: str) -> Path | None:
        return Path(self.text(name)).expanduser() if self.text(name) else None

    def mhz(self, name: str) -> float | None:
        return self._amount(name, "mhz", "MHz")

    def folder(self, *names: str) -> Path:
        return self.path("out") or Path(self.text("builds") or "build", self._target, "-".join(filter(None, names)))

    def _amount(self, name: str, suffix: str, unit: str) -> float | None:
        if not (text := self.text(name)):
            return None
        try:
            value = float(text.lower().removesuffix(suffix))
        except ValueError:
            value = math.nan
        if not 0 <= value <= 1e6:
            raise ValueError(f"{self.wording.setting(name)} must be a number of {unit}, not {text!r}")
        return value

    def _switch(self, name: str, *, default: bool) -> bool:
        text = self.text(name).lower()
        if text not in ("1", "yes", "true", "on", "", "0", "no", "false", "off"):
            raise ValueError(f"{self.wording.setting(name)} must be 1 or 0, not {self.text(name)!r}")
        return text in ("1", "yes", "true", "on") if text else default


def _clock_names(mhz: float | None, core_mhz: float | None) -> tuple[str, str]:
    return f"{mhz:g}mhz" if mhz else "", f"core{core_mhz:g}mhz" if core_mhz else ""


def _timing_verdict(request: _Request, build: Build, folder: Path) -> str:
    """The sentence that says that timing is met. If it is not, the error says what to try."""
    clocks = f"{build.clock_mhz:.1f} MHz"
    if build.core_clock_mhz:
        clocks += f" with the core at {build.core_clock_mhz:.1f} MHz"
    if build.met:
        return f"Timing is met at {clocks}."
    suggested = {"freq": build.suggested_mhz, "core_freq": build.suggested_core_mhz}
    changes = " and ".join(request.wording.setting(name, f"{mhz:g}") for name, mhz in suggested.items() if mhz)
    advice = f"; try {changes}" if changes else ""
    with offering_open_rtl(request.options, after_vitis=True):
        raise BuildError(f"at {clocks}, {build.failure}{advice} (reports are in {folder / 'work'})")


def _overlay(request: _Request) -> str:
    config, options = request.config, request.options
    board = boards.board(request.text("board") or boards.DEFAULT, options.boards)
    asked, core_mhz = request.mhz("freq"), request.mhz("core_freq")
    mhz = DEFAULT_MHZ if asked is None else asked
    clocks = _clock_names(board.clock(mhz), None if core_mhz is None else board.core_clock(core_mhz))
    folder = request.folder(board.name, config.slug, options.rtl, *clocks)
    build = vivado.bitstream(config, board.name, mhz, folder, options, core_mhz=core_mhz)
    return f"{_timing_verdict(request, build, folder)} Copy {folder / STEM}.bit, .hwh and .json to the board."


def _ip(request: _Request) -> str:
    folder = request.folder(request.config.slug, request.options.rtl)
    vivado.export_ip(request.config, request.text("part") or boards.DEFAULT, folder, request.options)
    return f"Add {folder / 'ip'} to Vivado's IP repositories. The core is called {vivado.ip_name(request.config)}."


def _vitis_rtl(request: _Request) -> str:
    folder = request.folder(request.config.slug)
    verilog = hls.vitis_rtl(request.config, request.text("part") or boards.DEFAULT, folder, request.options)
    return f"Check it with: ascon-hls kat --engine rtl --verilog {verilog} FILE..."


def _xclbin(request: _Request) -> str:
    config, options = request.config, request.options
    xpfm, mhz, core_mhz = request.path("platform"), request.mhz("freq"), request.mhz("core_freq")
    require_streams(config, "xclbin")
    if xpfm is None:
        platform = request.wording.setting("platform")
        raise ValueError(f"set {platform} to the path of a .xpfm file; docs/build/boards.md says where to get one")
    folder = request.folder(xpfm.stem, config.slug, options.rtl, *_clock_names(mhz, core_mhz))
    part, device_tree = request.text("part"), request.path("dtbo")
    build = xclbin.link(config, xpfm, folder, options, mhz=mhz, core_mhz=core_mhz, part=part, device_tree=device_tree)
    app = folder / "firmware" / STEM
    result = f"Copy {app} to /lib/firmware/xilinx on the board." if app.is_dir() else f"See {folder / STEM}.xclbin."
    return f"{_timing_verdict(request, build, folder)} {result}"


TARGETS = {"overlay": _overlay, "ip": _ip, "vitis-rtl": _vitis_rtl, "xclbin": _xclbin}


def run(target: str, settings: Mapping[str, object], wording: Wording) -> None:
    """Build a target, printing each step and then what to do with the result."""
    print(TARGETS[target](_Request(target, settings, wording)))
