"""The kat command: run official test vectors on any engine."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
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


@dataclass
class _Tally:
    """What became of a set's cases. Only one that the core has run passes or fails."""

    passed: list[kat.Case] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    too_long: int = 0
    #: Cases that must fail, and that the host refuses without asking the core.
    refused: int = 0
    #: Cases that should pass, but that no core takes.
    unusable: list[str] = field(default_factory=list)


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
                tally = _run_set(device, name, vectors.cases)
                _report(device, name, vectors, tally, stated=bool(variant or whole.variant))
                failed |= bool(tally.failed or tally.unusable)
                ran |= bool(tally.passed)
            except BrokenPipeError:
                raise
            except (ValueError, OSError) as error:
                options.report(error)
                failed = True
    if not ran and not failed:
        options.report("no test case was run")
    return 0 if ran and not failed else 1


def _run_set(device: Device, name: str, cases: list[kat.Case]) -> _Tally:
    tally = _Tally()
    with tqdm(total=len(cases), unit="case", **options.progress_style(name)) as progress:
        for first in range(0, len(cases), _CASES_PER_BATCH):
            batch = cases[first : first + _CASES_PER_BATCH]
            taken = [case for case in batch if _is_taken(device, case, tally)]
            results = iter(device.run([job for case in taken for job, _ in case.checks], allow_repeated_nonces=True))
            for case in taken:
                differences = [_difference(next(results), wanted) for _, wanted in case.checks]
                if any(differences):
                    tally.failed.append(f"{case.name}: {next(filter(None, differences))}")
                else:
                    tally.passed.append(case)
            progress.update(len(batch))
    return tally


def _is_taken(device: Device, case: kat.Case, tally: _Tally) -> bool:
    """Whether the core can run the case. If not, the tally says why."""
    if (reason := _refusal(device, case)) is None:
        return True
    if _refusal(_core_without_limits(), case) is None:
        tally.too_long += 1
    elif case.must_fail:
        tally.refused += 1
    else:
        tally.unusable.append(f"{case.name}: {reason}")
    return False


def _refusal(device: Device, case: kat.Case) -> str | None:
    try:
        for job, _ in case.checks:
            device.validate(job)
    except ValueError as error:
        return str(error).removeprefix("job 0: ")
    return None


@functools.cache
def _core_without_limits() -> Device:
    return ascon_hls.open("sim", "all")


def _report(device: Device, name: str, vectors: kat.Vectors, tally: _Tally, *, stated: bool) -> None:
    # The cases that must fail pass under any algorithm.
    if tally.failed and all(case.must_fail for case in tally.passed) and _is_other_algorithm(device, vectors):
        options.report(f"{name}: no result matches, but {kat.misfit(vectors.variant)}")
        if not stated or vectors.variant in MAC_VARIANTS:
            return
    for problem in (tally.failed + tally.unusable)[:_FAILURES_SHOWN]:
        print(f"{name}: {problem}")
    others = {
        "FAILED": len(tally.failed),
        "more CANNOT RUN on any core": len(tally.unusable),
        "more skipped for lengths that are not whole bytes": vectors.skipped,
        "more skipped as too long for this core": tally.too_long,
        "more skipped as invalid cases that the host itself refuses": tally.refused,
    }
    summary = f"{name}: {vectors.variant}: {len(tally.passed)} of {len(tally.passed) + len(tally.failed)} passed"
    print(summary, *(f"{count} {what}" for what, count in others.items() if count), sep=", ", flush=True)


def _is_other_algorithm(device: Device, vectors: kat.Vectors) -> bool:
    if all(case.must_fail for case in vectors.cases):
        return False
    return all(device.run([job]) == [answer] for job, answer in known_answers.cases(vectors.variant))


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
