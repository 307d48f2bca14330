"""Reads the official test vectors: the designers' KAT files and NIST's ACVP files."""

from __future__ import annotations

import contextlib
import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ascon_hls import text
from ascon_hls.config import AEAD_VARIANTS, VARIANTS, variant_name
from ascon_hls.jobs import Decrypt, Encrypt, Hash, Job, Mac

MAX_FILE_BYTES = 64 << 20

Trial = Callable[[Job, bytes | None], bool]

_MAC_VARIANTS = ("Ascon-Mac", "Ascon-Prf", "Ascon-PrfShort")
_FIELD = re.compile(r"([A-Za-z]+)\s*=(.*)")


@dataclass(frozen=True)
class Case:
    """One test case: jobs, each with the result that it must give, or None if its tag must fail."""

    name: str
    checks: tuple[tuple[Job, bytes | None], ...]


@dataclass
class Vectors:
    """The cases of one file. `skipped` counts those whose lengths are not whole bytes, which no core takes."""

    variant: str
    cases: list[Case] = field(default_factory=list)
    skipped: int = 0


def read(path: str | Path, variant: str | None = None, gives: Trial | None = None) -> Vectors:
    """Read a KAT or ACVP file, gzipped or not.

    An ACVP file names its variant. For a KAT file it is `variant`, or else what the name of the file or of its
    folder says. Failing that, `gives(job, result)` is asked which variant makes the first case come out right.
    """
    path = Path(path)
    variant = variant and variant_name(variant)
    try:
        content = text.decode(_read_bytes(path))
        if re.match(r"\s*(\{|\[\s*\{)", content):
            vectors = _read_acvp(content, variant)
        else:
            records = list(_records(content))
            if not records:
                raise ValueError("no test cases found")
            variant = variant or _variant_from_path(path) or _variant_by_trial(records[0][1], gives)
            vectors = _read_kat(records, variant)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return vectors


def _read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        try:
            data = (gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file).read(MAX_FILE_BYTES + 1)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"damaged gzip data: {error}") from None
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"a file of test vectors may hold at most {MAX_FILE_BYTES >> 20} MiB")
    return data


def _variant_from_path(path: Path) -> str | None:
    """The designers name folders like asconaead128 and ascon128av12, and the files inside them all alike."""
    spellings = {name.removeprefix("Ascon-").lower(): name for name in VARIANTS}
    pattern = re.compile(rf"ascon[-_ ]?({'|'.join(spellings)})(?:v12)?(?![a-z0-9])")
    for part in (path.name, path.absolute().parent.name):
        if found := pattern.search(part.lower()):
            return spellings[found[1]]
    return None


def _variant_by_trial(fields: Mapping[str, str], gives: Trial | None) -> str:
    for variant in VARIANTS:
        # Most variants fail on a missing field or a wrong length.
        with contextlib.suppress(ValueError):
            if gives and all(gives(*check) for check in _kat_checks(fields, variant)):
                return variant
    raise ValueError("its name gives no variant, and none in this build passes its first case; give --variant")


def _records(content: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each case's first line number and fields. A case ends where a field comes again."""
    start, fields = 0, dict[str, str]()
    for number, line in enumerate(map(str.strip, content.splitlines()), 1):
        if not line.strip("\x1a\ufeff") or line.startswith(("#", "[")):
            continue
        found = _FIELD.fullmatch(line)
        if not found:
            other = "" if start else ", nor does it start an ACVP file's JSON"
            raise ValueError(f"line {number} is not of the form 'Name = HEX'{other}")
        name = found[1].lower()
        if fields and (name in fields or name == "count"):
            yield start, fields
            fields = {}
        if not fields:
            start = number
        fields[name] = found[2].strip()
    if fields:
        yield start, fields


def _hex(fields: Mapping[str, Any], name: str) -> bytes:
    value = fields.get(name.lower())
    if not isinstance(value, str):
        raise ValueError(f"{name} is missing" if value is None else f"{name} must be a string of hex digits")
    try:
        return bytes.fromhex(value)
    except ValueError:
        try:
            return text.parse_hex(value)
        except ValueError as error:
            raise ValueError(f"{name} is not hex: {error}") from None


def _read_kat(records: list[tuple[int, dict[str, str]]], variant: str) -> Vectors:
    vectors = Vectors(variant)
    for line, fields in records:
        name = f"Count {fields['count']}" if "count" in fields else f"line {line}"
        try:
            vectors.cases.append(Case(name, _kat_checks(fields, variant)))
        except ValueError as error:
            raise ValueError(f"the {variant} case at line {line}: {error}") from None
    return vectors


def _kat_checks(fields: Mapping[str, str], variant: str) -> tuple[tuple[Job, bytes | None], ...]:
    if variant in AEAD_VARIANTS:
        key, nonce, plaintext, associated, sealed = (_hex(fields, name) for name in ("Key", "Nonce", "PT", "AD", "CT"))
        return (
            (Encrypt(key, nonce, associated, plaintext, variant), sealed),
            (Decrypt(key, nonce, associated, sealed, variant), plaintext),
        )
    if variant in _MAC_VARIANTS:
        tag = _hex(fields, "Tag")
        return ((Mac(_hex(fields, "Key"), _hex(fields, "Msg"), variant, len(tag)), tag),)
    digest = _hex(fields, "MD")
    customization = _hex(fields, "Z") if variant == "Ascon-CXOF128" else b""
    return ((Hash(_hex(fields, "Msg"), variant, len(digest), customization), digest),)


def _read_acvp(content: str, variant: str | None) -> Vectors:
    try:
        document = json.loads(content, object_pairs_hook=lambda pairs: {k.strip().lower(): v for k, v in pairs})
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"not valid JSON: {error}") from None
    # The ACVP server wraps a vector set in a list, after the protocol's version.
    vector_set = document[-1] if isinstance(document, list) else document
    if not isinstance(vector_set, dict) or str(vector_set.get("algorithm")).strip().lower() != "ascon":
        raise ValueError("not an ACVP vector set for Ascon")
    vectors = Vectors(variant_name(str(vector_set.get("mode"))))
    if variant not in (None, vectors.variant):
        raise ValueError(f"the file is for {vectors.variant}, not {variant}")
    for group in _objects(vector_set, "testGroups"):
        for test in _objects(group, "tests"):
            name, fields = f"tcId {test.get('tcid')}", group | test
            try:
                if any(_bits(fields, key) % 8 for key in ("len", "outLen", "csLen", "payloadLen", "adLen", "tagLen")):
                    vectors.skipped += 1
                else:
                    vectors.cases.append(Case(name, (_acvp_check(fields, vectors.variant),)))
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
    if not vectors.cases and not vectors.skipped:
        raise ValueError("no test cases found")
    return vectors


def _objects(parent: Mapping[str, Any], name: str) -> list[dict[str, Any]]:
    children = parent.get(name.lower())
    if not isinstance(children, list) or not all(isinstance(child, dict) for child in children):
        raise ValueError(f"{name} must be a list of objects")
    return children


def _bits(fields: Mapping[str, Any], name: str) -> int:
    value = fields.get(name.lower(), 0)
    if not re.fullmatch(r"\d{1,18}(\.0)?", str(value)):
        raise ValueError(f"{name} must be a number of bits")
    return int(str(value).removesuffix(".0"))


def _sized(fields: Mapping[str, Any], name: str, length: str) -> bytes:
    data = _hex(fields, name)
    if length.lower() not in fields:
        return data
    bits = _bits(fields, length)
    # Some generators write an empty value as 00.
    if bits == 0 and data == b"\0":
        return b""
    if bits != 8 * len(data):
        raise ValueError(f"{name} has {8 * len(data)} bits, but {length} is {bits}")
    return data


def _acvp_check(fields: Mapping[str, Any], variant: str) -> tuple[Job, bytes | None]:
    if variant not in AEAD_VARIANTS:
        digest = _sized(fields, "md", "outLen")
        customization = _sized(fields, "cs", "csLen") if variant == "Ascon-CXOF128" else b""
        return Hash(_sized(fields, "msg", "len"), variant, len(digest), customization), digest
    common = _hex(fields, "key"), _hex(fields, "nonce"), _sized(fields, "ad", "adLen")
    tag = _sized(fields, "tag", "tagLen")
    sealed = _sized(fields, "ct", "payloadLen") + tag
    options = variant, len(tag), _hex(fields, "secondKey") if fields.get("secondkey") else None
    direction = str(fields.get("direction")).strip().lower()
    if direction == "encrypt":
        return Encrypt(*common, _sized(fields, "pt", "payloadLen"), *options), sealed
    if direction != "decrypt":
        raise ValueError("direction must be encrypt or decrypt")
    must_fail = str(fields.get("testpassed")).strip().lower() == "false"
    return Decrypt(*common, sealed, *options), None if must_fail else _sized(fields, "pt", "payloadLen")
