"""Sealed files: clocks, the host's own time and peak memory, each beside its baseline."""

from __future__ import annotations

import argparse
import functools
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import ascon_hls
from ascon_hls.errors import Error
from ascon_hls.explore.report import software
from ascon_hls.explore.report.document import Section
from ascon_hls.explore.report.tables import Cell, Table
from ascon_hls.explore.sweep import results
from ascon_hls.targets.records import Record

from benchmarks import verdicts
from benchmarks.subjects import host
from benchmarks.verdicts import Target

FILE_BYTES = 4 << 20
#: A bare message reaches its peak within the first megabytes.
BARE_BYTES = 64 << 20
FABRIC_MHZ = 125
ROUNDS = 9
#: Peak MB on a file of 1 GiB in release 0.1.0, which wrote one message.
RELEASED_MB = {"ascon-hls": 36, "ascon-host": 8.7}

_FILE = "files.json"
_KEY, _NONCE = bytes(range(16)), bytes(16)


class Core(Record):
    """The worse direction counts in each figure."""

    config: str
    bits_per_clock: float
    #: None if the core takes no message that long.
    bare_bits_per_clock: float | None
    host_ms: float
    fabric_ms: float


class Program(Record):
    name: str
    peak_mb: float
    #: With `--nonce`, which still gives one message as release 0.1.0 did.
    bare_peak_mb: float


class Files(Record):
    version: int = 1
    machine: str
    cores: list[Core]
    programs: list[Program]


def _directions(device: ascon_hls.Device, nonce: bytes | None) -> list[Callable[[], None]]:
    """Calls that encrypt and decrypt between buffers in memory, which have grown once these have been checked."""
    data = os.urandom(FILE_BYTES)
    plain, sealed, opened = io.BytesIO(data), io.BytesIO(), io.BytesIO()

    def run(method: Callable[..., None], source: io.BytesIO, destination: io.BytesIO) -> None:
        source.seek(0)
        destination.seek(0)
        method(_KEY, nonce, None, source, destination)

    calls: list[Callable[[], None]] = [
        functools.partial(run, device.encrypt_file, plain, sealed),
        functools.partial(run, device.decrypt_file, sealed, opened),
    ]
    for call in calls:
        call()
    if opened.getvalue() != data:
        raise Error(f"a file came back changed from {device.config}")
    return calls


def _clocks(device: ascon_hls.Device, call: Callable[[], None]) -> int:
    before = device.cycles or 0
    call()
    return (device.cycles or 0) - before


def _core(config: str) -> Core:
    with ascon_hls.open("sim", config) as device:
        calls = _directions(device, None)
        clocks = [_clocks(device, call) for call in calls]
        seconds = max(min(software.own_seconds(call, device) for _ in range(ROUNDS)) for call in calls)
        bare = [] if device.config.front == "packet" else _directions(device, _NONCE)
        return Core(
            config=config,
            bits_per_clock=8 * FILE_BYTES / max(clocks),
            bare_bits_per_clock=min((8 * FILE_BYTES / _clocks(device, call) for call in bare), default=None),
            host_ms=1e3 * seconds,
            fabric_ms=min(clocks) / FABRIC_MHZ / 1e3,
        )


def _program(name: str, command: Sequence[str | Path], peak_mb: float) -> Program:
    return Program(
        name=name, peak_mb=peak_mb, bare_peak_mb=host.file_peak_mb(command, BARE_BYTES, "--nonce", _NONCE.hex())
    )


def run(options: argparse.Namespace) -> Files:
    cores = [_core(config) for config in ("line-rate", "packet8")]
    application = (options.build / "host/release/ascon-host").resolve()
    python, cpp = host.peaks_mb(application)
    programs = [
        _program("ascon-hls", [sys.executable, "-m", "ascon_hls"], python),
        _program("ascon-host", [application], cpp),
    ]
    return Files(machine=software.machine(), cores=cores, programs=programs)


def targets(files: Files) -> list[Target]:
    found = [
        Target(
            core.config, "a file of 4 MiB, bit/clock", core.bits_per_clock, "at least", 110, core.bare_bits_per_clock
        )
        for core in files.cores
    ]
    found += [
        Target(core.config, "the host's own ms, beside the fabric's", core.host_ms, "under", core.fabric_ms)
        for core in files.cores
        if core.config == "packet8"
    ]
    return found + [
        Target(
            each.name,
            "peak MB on a 1 GiB file",
            each.peak_mb,
            "at most",
            1.1 * RELEASED_MB[each.name],
            each.bare_peak_mb,
        )
        for each in files.programs
    ]


def _speed(files: Files) -> Table:
    rows: list[dict[str, Cell]] = [
        {
            "Configuration": core.config,
            "Bit/clock": core.bits_per_clock,
            "As one bare message": core.bare_bits_per_clock or "refused",
            "Host's ms": core.host_ms,
            f"Fabric's ms at {FABRIC_MHZ} MHz (projected)": core.fabric_ms,
        }
        for core in files.cores
    ]
    source = (
        f"encrypt_file and decrypt_file on {FILE_BYTES >> 20} MiB in memory, in the worse direction. The native model "
        f"counts the clocks. The host's time is the best of {ROUNDS} calls on {files.machine}, less the time inside "
        "the model. It is mostly copying, and other work on a shared machine can triple it. Host and fabric take turns "
        "on a file, so on a board their times add, with that of the DMA."
    )
    return Table.of("sealed-files", rows, source)


def tables(files: Files) -> dict[str, Table]:
    source = (
        f"The figures above. Memory is the resident peak of both commands: on a sealed file, and on one bare message "
        f"of {BARE_BYTES >> 20} MiB. Its bound is a tenth above that of release 0.1.0."
    )
    return {"Sealed files": _speed(files), "Targets of sealed files": verdicts.table(targets(files), source)}


def save(files: Files, folder: Path) -> None:
    results.write(folder / _FILE, files)


def sections(folder: Path) -> list[Section]:
    return [Section("Sealed files", [_speed(Files.model_validate_json((folder / _FILE).read_bytes()))])]
