"""The hosts: the speed of `sim` against pyascon, the codec's speed, and peak memory on a large file."""

from __future__ import annotations

import argparse
import functools
import os
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ascon_hls
from ascon_hls import _host
from ascon_hls.config import parse
from ascon_hls.errors import Error
from ascon_hls.explore.report import offload, software
from ascon_hls.explore.report.build import DEFAULT_MHZ
from ascon_hls.explore.report.document import Section
from ascon_hls.explore.report.tables import Cell, Table, number
from ascon_hls.explore.sweep import results
from ascon_hls.targets.records import Record
from ascon_hls.toolchain import cache, models, tools

from benchmarks import stored_points, verdicts
from benchmarks.verdicts import Target

FILE_BYTES = 1 << 30
_FILE = "host.json"
_PRESET = "all"
_PACKAGE = Path(ascon_hls.__file__).parent
# Linux starts a child's peak at its parent's size, so a bare interpreter stands between.
_LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
if not status:
    print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(bool(status))
"""


class Codec(Record):
    """What bench-codec writes: speeds as fractions of memcpy's."""

    memcpy_mb_per_s: float
    plain: float
    wiped: float
    interleaved: float
    bare_copies: float


class Host(Record):
    version: int = 1
    software: software.Software
    sim_mbit_per_s: float
    pyascon_mbit_per_s: float
    python_peak_mb: float
    cpp_peak_mb: float
    codec: Codec


def sim_and_pyascon() -> tuple[float, float]:
    """Mbit/s of each on the same 64 KiB, which they have to encrypt alike."""
    import ascon

    arguments = os.urandom(16), os.urandom(16), b"", os.urandom(software.LONG_BYTES), software.PYASCON_VARIANT
    with ascon_hls.open("sim", _PRESET) as device:
        if device.encrypt(*arguments) != ascon.encrypt(*arguments):
            raise Error("sim and pyascon give different ciphertexts")
        calls = [functools.partial(encrypt, *arguments) for encrypt in (device.encrypt, ascon.encrypt)]
        ours, theirs = software.seconds_per_call(calls, rounds=9)
    return 8e-6 * software.LONG_BYTES / ours, 8e-6 * software.LONG_BYTES / theirs


def peak_mb(command: Sequence[str | Path]) -> float:
    """The largest resident size of a command."""
    return int(tools.run(Path(command[0]).name, [sys.executable, "-IS", "-c", _LAUNCHER, *command]).split()[-1]) / 1e6


def file_peak_mb(program: Sequence[str | Path], size: int, *more: str) -> float:
    """The larger peak of encrypting a file and decrypting it again, on the default simulated core."""
    with tempfile.TemporaryDirectory(prefix="ascon-hls-bench-") as name:
        key, plain, sealed = (Path(name, file) for file in ("key", "plain", "sealed"))
        key.touch(0o600)
        key.write_text(os.urandom(16).hex())
        with plain.open("wb") as file:
            file.truncate(size)
        options: list[str | Path] = ["--key-file", key, *more]
        encrypting = peak_mb([*program, "encrypt", *options, plain, "-o", sealed])
        plain.unlink()
        decrypting = peak_mb([*program, "decrypt", *options, sealed, "-o", plain])
        if plain.stat().st_size != size:
            raise Error(f"{Path(program[-1]).name} decrypted {plain.stat().st_size} bytes of {size}")
    return max(encrypting, decrypting)


def _cached_peak_mb(program: Sequence[str | Path], code: Sequence[Path]) -> float:
    """A gigabyte takes minutes, and peak memory changes only with the host's code."""

    def build(folder: Path) -> None:
        print(f"Measuring {Path(program[-1]).name} on a file of {FILE_BYTES >> 20:,} MiB", file=sys.stderr)
        (folder / "peak").write_text(str(file_peak_mb(program, FILE_BYTES)))

    return float(
        (cache.entry("peak", [str(FILE_BYTES), sys.version, Path(__file__), *code], build) / "peak").read_text()
    )


def peaks_mb(application: Path) -> tuple[float, float]:
    """Of ascon-hls and of ascon-host, on the large file."""
    code = [_PACKAGE, Path(_host.__file__), models.native_model(parse(_PRESET))]
    with ThreadPoolExecutor() as threads:
        python = threads.submit(_cached_peak_mb, [sys.executable, "-m", "ascon_hls"], code)
        cpp = threads.submit(_cached_peak_mb, [application.resolve()], [application])
    return python.result(), cpp.result()


def measure(codec_json: Path, application: Path) -> Host:
    codec = Codec.model_validate_json(codec_json.read_bytes())
    sim, pyascon = sim_and_pyascon()
    timed = software.measure()
    peaks = dict(zip(("python_peak_mb", "cpp_peak_mb"), peaks_mb(application), strict=True))
    return Host(version=1, software=timed, sim_mbit_per_s=sim, pyascon_mbit_per_s=pyascon, codec=codec, **peaks)


def run(options: argparse.Namespace) -> Host:
    return measure(options.build / "bench/codec.json", options.build / "host/release/ascon-host")


def _published(host: Host) -> list[Target]:
    speedup = host.sim_mbit_per_s / host.pyascon_mbit_per_s
    return [
        Target("sim, all", "times pyascon's speed at 64 KiB", speedup, "at least", 200),
        Target("Python host", "peak MB on a 1 GiB file", host.python_peak_mb, "under", 200),
        Target("C++ host", "peak MB on a 1 GiB file", host.cpp_peak_mb, "under", 100),
    ]


def targets(host: Host) -> list[Target]:
    return [
        *_published(host),
        Target("codec", "packing and parsing, over memcpy's speed", host.codec.plain),
        Target("codec", "the same with wiping", host.codec.wiped),
        Target("codec", "the same, interleaved over 8 slots", host.codec.interleaved),
        Target("no codec", "its two copies alone, the limit", host.codec.bare_copies),
    ]


def _source(host: Host) -> str:
    return (
        f"Measured on {host.software.machine}. In one run on Ascon-128a, sim reached {number(host.sim_mbit_per_s)} "
        f"Mbit/s and pyascon {number(host.pyascon_mbit_per_s)}, in processor time. "
        "Memory is the resident peak of encrypting and decrypting on the native model."
    )


def tables(host: Host) -> dict[str, Table]:
    codec = (
        f"The codec ran 256 packets of 1,536 bytes beside memcpy at {number(host.codec.memcpy_mb_per_s)} MB/s. "
        "That ratio has no target, since it follows the processor's caches: memcpy is timed warm on 0.8 MB, while the "
        "codec copies twice through four buffers of 0.4 MB. On a shared machine it moves by a third between runs."
    )
    return {"Targets of the hosts": verdicts.table(targets(host), f"{_source(host)} {codec}")}


def save(host: Host, folder: Path) -> None:
    results.write(folder / _FILE, host)


def sections(folder: Path) -> list[Section]:
    host = Host.model_validate_json((folder / _FILE).read_bytes())
    rows: list[dict[str, Cell]] = [
        {"Subject": target.subject, "Figure": target.figure, "Measured": target.measured} for target in _published(host)
    ]
    beside = offload.beside_software(stored_points.published(folder), [], host.software, [], DEFAULT_MHZ)
    return [
        *map(offload.without_repeats, filter(None, [beside])),
        Section("The hosts", [Table.of("hosts", rows, _source(host))]),
    ]
