"""The kat command: run official test vectors on any engine."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from ascon_hls import Device, InvalidTag
from ascon_hls.cli import options

if TYPE_CHECKING:
    from ascon_hls.kat import Case, Vectors

_CASES_PER_BATCH = 128
_FAILURES_SHOWN = 5
_BYTES_SHOWN = 16


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser("kat", help="run official KAT and ACVP files")
    parser.add_argument("files", nargs="+", metavar="FILE", help="a KAT or ACVP file, gzipped or not")
    parser.add_argument("--variant", type=options.variant_argument, help="for KAT files whose names do not say")
    options.add_device_options(parser)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    from ascon_hls import kat

    ran = failed = False
    with options.open_device(arguments) as device:
        for name in arguments.files:
            try:
                vectors = kat.read(name, arguments.variant, lambda job, result: device.run([job]) == [result])
                if vectors.variant not in device.config.algorithms:
                    print(f"{name}: skipped, since the build {device.config} lacks {vectors.variant}")
                    continue
                failed |= not _run_file(device, name, vectors)
                ran |= bool(vectors.cases)
            except (ValueError, OSError) as error:
                options.report(error)
                failed = True
    if not ran and not failed:
        options.report("no test case was run")
    return 0 if ran and not failed else 1


def _run_file(device: Device, name: str, vectors: Vectors) -> bool:
    from tqdm import tqdm

    failures = []
    with tqdm(total=len(vectors.cases), unit="case", **options.progress_style(name)) as progress:
        for first in range(0, len(vectors.cases), _CASES_PER_BATCH):
            cases = vectors.cases[first : first + _CASES_PER_BATCH]
            failures += _failures(device, cases)
            progress.update(len(cases))
    for failure in failures[:_FAILURES_SHOWN]:
        print(f"{name}: {failure}")
    summary = f"{name}: {vectors.variant}: {len(vectors.cases) - len(failures)} of {len(vectors.cases)} passed"
    if failures:
        summary += f", {len(failures)} FAILED"
    if vectors.skipped:
        summary += f", {vectors.skipped} more skipped for lengths that are not whole bytes"
    print(summary, flush=True)
    return not failures


def _failures(device: Device, cases: list[Case]) -> list[str]:
    """A line for each case that fails."""
    try:
        results = iter(device.run(job for case in cases for job, _ in case.checks))
    except ValueError as error:
        # One job with a wrong length stops its batch, so find out whose it is.
        if len(cases) > 1:
            return [failure for case in cases for failure in _failures(device, [case])]
        return [f"{cases[0].name}: {str(error).removeprefix('job 0: ')}"]
    failures = []
    for case in cases:
        differences = [_difference(next(results), wanted) for _, wanted in case.checks]
        if any(differences):
            failures.append(f"{case.name}: {next(filter(None, differences))}")
    return failures


def _difference(result: bytes | InvalidTag, wanted: bytes | None) -> str:
    if isinstance(result, InvalidTag):
        return "" if wanted is None else "a right tag was rejected"
    if wanted is None:
        return "a wrong tag was accepted"
    if len(result) != len(wanted):
        return f"expected {len(wanted)} bytes, got {len(result)}"
    if result == wanted:
        return ""
    at = next(index for index in range(len(result)) if result[index] != wanted[index])
    return (
        f"from byte {at}, expected {wanted[at : at + _BYTES_SHOWN].hex()}, got {result[at : at + _BYTES_SHOWN].hex()}"
    )
