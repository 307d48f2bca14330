"""The kat command: run official test vectors on any engine."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

import ascon_hls
from ascon_hls import Device, InvalidTag
from ascon_hls.api import kat, known_answers
from ascon_hls.cli import options, streams
from ascon_hls.spec.variants import MAC_VARIANTS

_CASES_PER_BATCH = 128
_FAILURES_SHOWN = 5
_BYTES_SHOWN = 16


@options.command("kat")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--variant", type=options.VARIANT, help="For files that do not state it.")
@options.device
def _kat(files: tuple[str, ...], variant: str | None, **where: Any) -> int:
    """Run files of test vectors, gzipped or not."""
    inputs = streams.InputsInTurn(files)
    ran = failed = False
    sets: list[kat.VectorSet] = []
    for name in files:
        try:
            with inputs.open(name) as file:
                sets += kat.load(Path(name), file)
        except (ValueError, OSError) as error:
            options.report(error)
            failed = True
    names = {Path(name): name for name in files}
    with ascon_hls.open(**where) as device:
        for found in sets:
            try:
                whole = kat.whole(found, sets)
                if found.half == "results" and whole.path in names:
                    continue  # The set runs under the name of its inputs.
                vectors = kat.vectors(whole, variant, lambda job, result: device.run([job]) == [result])
                name = names[found.path]
                if vectors.variant not in device.config.algorithms:
                    print(f"{name}: skipped, since the build {device.config} lacks {vectors.variant}")
                    continue
                failed |= not _run_file(device, name, vectors, stated=bool(variant or whole.variant))
                ran |= bool(vectors.cases)
            except BrokenPipeError:
                raise
            except (ValueError, OSError) as error:
                options.report(error)
                failed = True
    if not ran and not failed:
        options.report("no test case was run")
    return 0 if ran and not failed else 1


def _run_file(device: Device, name: str, vectors: kat.Vectors, *, stated: bool) -> bool:
    failures = []
    with tqdm(total=len(vectors.cases), unit="case", **options.progress_style(name)) as progress:
        for first in range(0, len(vectors.cases), _CASES_PER_BATCH):
            cases = vectors.cases[first : first + _CASES_PER_BATCH]
            failures += _failures(device, cases)
            progress.update(len(cases))
    # The cases that must fail pass under any algorithm.
    passable = [case.name for case in vectors.cases if case.checks[0][1] is not None]
    failed = {failure.partition(":")[0] for failure in failures}
    if passable and failed == set(passable) and _is_right(device, vectors.variant):
        options.report(f"{name}: no result matches, but {kat.misfit(vectors.variant)}")
        if not stated or vectors.variant in MAC_VARIANTS:
            return False
    for failure in failures[:_FAILURES_SHOWN]:
        print(f"{name}: {failure}")
    summary = f"{name}: {vectors.variant}: {len(vectors.cases) - len(failures)} of {len(vectors.cases)} passed"
    if failures:
        summary += f", {len(failures)} FAILED"
    if vectors.skipped:
        summary += f", {vectors.skipped} more skipped for lengths that are not whole bytes"
    print(summary, flush=True)
    return not failures


def _is_right(device: Device, variant: str) -> bool:
    return all(device.run([job]) == [answer] for job, answer in known_answers.cases(variant))


def _failures(device: Device, cases: list[kat.Case]) -> list[str]:
    """A line for each case that fails."""
    try:
        results = iter(device.run(job for case in cases for job, _ in case.checks))
    except ValueError as error:
        # One job with a wrong length stops its batch, so find out whose it is.
        if len(cases) > 1:
            return [failure for case in cases for failure in _failures(device, [case])]
        if cases[0].checks[0][1] is None:
            return []  # It had to be refused, and it was.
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
