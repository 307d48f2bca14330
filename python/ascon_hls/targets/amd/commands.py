"""What `ascon-hls overlay`, `ip`, `vitis-rtl` and `xclbin` do. Each says what to do with its result."""

from __future__ import annotations

from pathlib import Path

from ascon_hls.config import Config
from ascon_hls.targets.amd import boards, hls, vivado
from ascon_hls.targets.amd.core import require_streams
from ascon_hls.targets.amd.record import STEM, Build
from ascon_hls.targets.amd.workspace import BuildError, Options, offering_open_rtl
from ascon_hls.targets.amd.xclbin import link


def _folder(command: str, *names: str, mhz: float | None = None, core_mhz: float | None = None) -> Path:
    clocks = f"{mhz:g}mhz" if mhz else "", f"core{core_mhz:g}mhz" if core_mhz else ""
    return Path("build", command, "-".join(filter(None, (*names, *clocks))))


def _timing_verdict(options: Options, build: Build, folder: Path) -> str:
    """The sentence that says that timing is met. If it is not, the error says what to try."""
    clocks = f"{build.clock_mhz:.1f} MHz"
    if build.core_clock_mhz:
        clocks += f" with the core at {build.core_clock_mhz:.1f} MHz"
    if build.met:
        return f"Timing is met at {clocks}."
    suggested = {"freq": build.suggested_mhz, "core_freq": build.suggested_core_mhz}
    changes = " and ".join(options.setting(name, f"{mhz:g}") for name, mhz in suggested.items() if mhz)
    advice = f"; try {changes}" if changes else ""
    with offering_open_rtl(options, after_vitis=True):
        raise BuildError(f"at {clocks}, {build.failure}{advice} (reports are in {folder / 'work'})")


def overlay(
    config: Config, options: Options, output: Path | None, *, board: str, freq: float, core_freq: float | None
) -> str:
    chosen = boards.board(board, options.boards)
    mhz, core_mhz = chosen.clock(freq), None if core_freq is None else chosen.core_clock(core_freq)
    folder = output or _folder("overlay", chosen.name, config.slug, options.rtl, mhz=mhz, core_mhz=core_mhz)
    build = vivado.bitstream(config, chosen.name, freq, folder, options, core_mhz=core_freq)
    return f"{_timing_verdict(options, build, folder)} Copy {folder / STEM}.bit, .hwh and .json to the board."


def ip(config: Config, options: Options, output: Path | None, *, part: str) -> str:
    folder = output or _folder("ip", config.slug, options.rtl)
    vivado.export_ip(config, part, folder, options)
    return f"Add {folder / 'ip'} to Vivado's IP repositories. The core is called {vivado.ip_name(config)}."


def vitis_rtl(config: Config, options: Options, output: Path | None, *, part: str) -> str:
    verilog = hls.vitis_rtl(config, part, output or _folder("vitis-rtl", config.slug), options)
    return f"Check it with: ascon-hls kat --engine rtl --verilog {verilog} FILE..."


def xclbin(
    config: Config,
    options: Options,
    output: Path | None,
    *,
    platform: Path | None,
    freq: float | None,
    core_freq: float | None,
    part: str | None,
    dtbo: Path | None,
) -> str:
    require_streams(config, "xclbin")
    if platform is None:
        setting = options.setting("platform")
        raise ValueError(f"set {setting} to the path of a .xpfm file; docs/build/boards.md says where to get one")
    folder = output or _folder("xclbin", platform.stem, config.slug, options.rtl, mhz=freq, core_mhz=core_freq)
    build = link(config, platform, folder, options, mhz=freq, core_mhz=core_freq, part=part, device_tree=dtbo)
    app = folder / "firmware" / STEM
    result = f"Copy {app} to /lib/firmware/xilinx on the board." if app.is_dir() else f"See {folder / STEM}.xclbin."
    return f"{_timing_verdict(options, build, folder)} {result}"
