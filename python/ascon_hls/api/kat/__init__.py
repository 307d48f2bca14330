"""Reads test vectors as NIST's ACVP server, the designers' generators and other libraries write them."""

from __future__ import annotations

import contextlib
import dataclasses
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ascon_hls.api.jobs import Job
from ascon_hls.api.kat.cases import Case, Record, checks
from ascon_hls.api.kat.layouts import MAX_FILE_BYTES, VectorSet, load
from ascon_hls.spec.variants import AEAD_VARIANTS, MAC_VARIANTS, VARIANTS, variant_name

__all__ = ["MAX_FILE_BYTES", "Case", "Trial", "VectorSet", "Vectors", "load", "misfit", "read", "vectors", "whole"]

Trial = Callable[[Job, bytes | None], bool]

_EDITIONS = (
    "This core has the Mac, Prf and PrfShort of Ascon v1.2. The designers' newer ones (v1.3, in today's ascon-c and "
    "pyascon) have the same names but other results"
)
_HALF_NAMES = {"inputs": "prompt", "results": "expectedResults"}


@dataclass
class Vectors:
    """The cases of one file. `skipped` counts those whose lengths are not whole bytes, which no core takes."""

    variant: str
    cases: list[Case] = field(default_factory=list)
    skipped: int = 0


def read(path: str | Path, variant: str | None = None, gives: Trial | None = None) -> Vectors:
    """Read a file of one variant's vectors, gzipped or not. See `vectors` for how the variant is chosen."""
    first, *others = (vectors(whole(found), variant, gives) for found in _load(Path(path)))
    for other in others:
        if other.variant != first.variant:
            raise ValueError(f"{path}: it has vectors for both {first.variant} and {other.variant}")
        first.cases += other.cases
        first.skipped += other.skipped
    return first


def _load(path: Path) -> list[VectorSet]:
    with path.open("rb") as file:
        return load(path, file)


def whole(found: VectorSet, among: Sequence[VectorSet] = ()) -> VectorSet:
    """The set or, if it is half of one, that joined with its other half: from `among`, or from the file beside it."""
    if found.half is None:
        return found
    lacking = "results" if found.half == "inputs" else "inputs"
    beside = found.path.with_name(found.path.name.replace(_HALF_NAMES[found.half], _HALF_NAMES[lacking]))
    other = _other_half(found, among)
    if other is None and beside != found.path and beside.is_file():
        other = _other_half(found, _load(beside))
    if other is None:
        raise ValueError(
            f"{found.path}: it has no {lacking}; also give the {_HALF_NAMES[lacking]}.json of the same set"
        )
    inputs, results = (found, other) if found.half == "inputs" else (other, found)
    answers = {record.name: record.fields for record in results.records}
    records = [Record(case.name, case.place, {**case.fields, **answers[case.name]}) for case in inputs.records]
    return dataclasses.replace(inputs, records=records, half=None)


def _other_half(found: VectorSet, among: Sequence[VectorSet]) -> VectorSet | None:
    names = {record.name for record in found.records}
    fitting = [
        other
        for other in among
        if other.half not in (None, found.half)
        and other.set_id == found.set_id
        and (other.variant == found.variant or None in (other.variant, found.variant))
        and {record.name for record in other.records} == names
    ]
    # NIST's samples all have the same number.
    return min(fitting, key=lambda other: other.path.parent != found.path.parent, default=None)


def vectors(found: VectorSet, variant: str | None = None, gives: Trial | None = None) -> Vectors:
    """The cases of a whole set.

    An ACVP set states its variant. For others it is `variant`, or else the one for which `gives(job, result)` says
    that the first case comes out right. Failing that, it is what the file's title, name or folder says.
    """
    try:
        variant = variant and variant_name(variant)
        if variant and found.mixed and not _fits(found.records[0], variant):
            variant = None  # It names the file's other cases.
        if variant and found.variant not in (None, variant):
            raise ValueError(f"the file is for {found.variant}, not {variant}")
        result = Vectors(variant or found.variant or _choose_variant(found, gives))
        for record in found.records:
            try:
                if record.has_whole_bytes:
                    result.cases.append(Case(record.name, checks(record, result.variant)))
                else:
                    result.skipped += 1
            except ValueError as error:
                raise ValueError(f"{record.place}: {error}") from None
    except ValueError as error:
        raise ValueError(f"{found.path}: {error}") from None
    return result


def misfit(variant: str) -> str:
    """What to tell a user whose file has no case that passes, on a core that is known to be right."""
    advice = _EDITIONS if variant in MAC_VARIANTS else "Check --variant: Ascon v1.2 and SP 800-232 differ in every mode"
    return f"the core gives its own known answer for {variant}, so the file is for another algorithm. {advice}"


def _fits(record: Record, variant: str) -> bool:
    return record.has("Key") == (variant in (*AEAD_VARIANTS, *MAC_VARIANTS))


def _choose_variant(found: VectorSet, gives: Trial | None) -> str:
    named = _named_variant(found)
    # A wrong tag fails under any cipher, and so tells nothing.
    first = next((case for case in found.records if not case.must_fail and case.has_whole_bytes), found.records[0])
    for variant in sorted(VARIANTS, key=lambda variant: variant != named):
        # Most variants fail on a missing field or a wrong length.
        with contextlib.suppress(ValueError):
            if gives and all(gives(*check) for check in checks(first, variant)):
                return variant
    if named and (not found.mixed or _fits(first, named)):
        return named
    problem = "its name gives no variant, and none in this build passes its first case; give --variant"
    if first.has("Key") and not first.has("Nonce", "IV"):
        problem += f". {_EDITIONS}, and it has no Maca or Prfa"
    elif "v13" in found.path.absolute().parent.name:
        problem += ". Of the designers' v1.3, this core has only what became SP 800-232"
    raise ValueError(problem)


def _named_variant(found: VectorSet) -> str | None:
    """The designers name folders like asconaead128 and ascon128av12, and the files inside them all alike."""
    spellings = {name.removeprefix("Ascon-").lower(): name for name in VARIANTS} | {"prfs": "Ascon-PrfShort"}
    pattern = re.compile(rf"ascon({'|'.join(sorted(spellings, key=len, reverse=True))})(?:v12)?(?![a-z0-9])")
    for part in (found.title, found.path.name, found.path.absolute().parent.name):
        # This makes ascon-hash-256 and Ascon_Hash256 alike.
        joined = re.sub(r"(?<=ascon)[-_ ]|[-_ ](?=128|256)", "", part.lower())
        if match := pattern.search(joined) or pattern.search(re.sub(r"(?<=ascon)[-_ ]", "", part.lower())):
            return spellings[match[1]]
    return None
