"""Splits a file of test vectors into cases: lines of 'Name = HEX', or the JSON of ACVP, Wycheproof or pyascon."""

from __future__ import annotations

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ascon_hls import text
from ascon_hls.api import files
from ascon_hls.api.jobs import Readable
from ascon_hls.api.kat.cases import Record
from ascon_hls.spec.variants import variant_name

MAX_FILE_BYTES = 64 << 20

_FIELD = re.compile(r"([A-Za-z]\w*)\s*=(.*)")
# No case has fields of both kinds.
_KEYED_FIELDS = {"key", "nonce", "npub", "iv", "pt", "ct"}
_HASH_FIELDS = {"md", "digest", "hash", "hash_tag"}


@dataclass
class VectorSet:
    """The cases of a file. NIST's server gives a set in two halves: its inputs, and its results."""

    path: Path
    records: list[Record]
    #: The variant, if the layout states it.
    variant: str | None = None
    #: Text in the file that may name the variant.
    title: str = ""
    half: Literal["inputs", "results", None] = None
    set_id: str = ""
    #: Whether its file also has cases of the other kind: with a key, or without one.
    mixed: bool = False


def load(path: Path, file: Readable) -> list[VectorSet]:
    """The sets in an open file, gzipped or not."""
    try:
        content = text.decode(_read_bytes(file))
        is_json = re.match(r"\s*(\{|\[\s*[{\]])", content)
        sets = list(_json_sets(path, content)) if is_json else _line_sets(path, content)
        if not sets or not all(found.records for found in sets):
            raise ValueError("no test cases found")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return sets


def _read_bytes(file: Readable) -> bytes:
    data = files.read_up_to(file, MAX_FILE_BYTES + 1)
    if data.startswith(b"\x1f\x8b") and len(data) <= MAX_FILE_BYTES:
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"damaged gzip data: {error}") from None
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"a file of test vectors may hold at most {MAX_FILE_BYTES >> 20} MiB")
    return data


def _line_sets(path: Path, content: str) -> list[VectorSet]:
    """A case ends where a field comes again, or one of the other kind. Each kind makes a set."""
    cases: list[tuple[int, dict[str, str]]] = []
    seen: set[str] = set()
    titles: set[str] = set()
    for number, line in enumerate((line.lstrip("\ufeff").strip() for line in content.splitlines()), 1):
        if line.startswith("[") and "ascon" in line.lower():
            titles.add(line)
        if not line.strip("\x1a") or line.startswith(("#", "[")):
            continue
        found = _FIELD.fullmatch(line)
        if not found:
            other = "" if cases else ", nor does it start a JSON file"
            raise ValueError(f"line {number} is not of the form 'Name = HEX'{other}")
        name = found[1].lower()
        other_kind = _HASH_FIELDS if name in _KEYED_FIELDS else _KEYED_FIELDS if name in _HASH_FIELDS else set()
        if not cases or name in seen or name == "count" or seen & other_kind:
            cases.append((number, {}))
            seen.clear()
        seen.add(name)
        cases[-1][1][found[1]] = found[2].strip()
    if len(titles) > 1:
        raise ValueError(f"it has the sections {' and '.join(sorted(titles))}; give each variant a file of its own")
    kinds: dict[bool, list[Record]] = {}
    for number, fields in cases:
        record = _counted(fields, f"line {number}")
        kinds.setdefault(record.has(*_HASH_FIELDS), []).append(record)
    return [VectorSet(path, records, title="".join(titles), mixed=len(kinds) > 1) for records in kinds.values()]


def _counted(fields: Mapping[str, Any], place: str) -> Record:
    count = _get(fields, "Count")
    return Record(place if count is None else f"Count {count}", f"the case at {place}", fields)


def _get(fields: Mapping[str, Any], name: str) -> Any:
    return next((value for key, value in fields.items() if key.strip().lower() == name.lower()), None)


def _objects(children: object, name: str) -> list[dict[str, Any]]:
    if not isinstance(children, list) or not all(isinstance(child, dict) for child in children):
        raise ValueError(f"{name} must be a list of objects")
    return children


def _json_sets(path: Path, content: str) -> Iterator[VectorSet]:
    try:
        document = json.loads(content)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"not valid JSON: {error}") from None
    # The ACVP server wraps its sets in a list, after the protocol's version.
    items = _objects(document if isinstance(document, list) else [document], "the file")
    grouped = [item for item in items if _get(item, "testGroups") is not None]
    if grouped:
        yield from (_grouped_set(path, item) for item in grouped)
    elif isinstance(document, list) and not any(_get(item, "acvVersion") for item in items):
        yield VectorSet(path, [_counted(item, f"entry {number}") for number, item in enumerate(items, 1)])
    else:
        raise ValueError("not an ACVP vector set for Ascon: it has no testGroups")


def _grouped_set(path: Path, document: Mapping[str, Any]) -> VectorSet:
    """ACVP's layout, which is also Wycheproof's. A test has the fields of its group too."""
    algorithm, mode = _get(document, "algorithm"), _get(document, "mode")
    if algorithm is not None and "ascon" not in str(algorithm).lower():
        raise ValueError("not an ACVP vector set for Ascon")
    records = []
    for group in _objects(_get(document, "testGroups"), "testGroups"):
        for test in _objects(_get(group, "tests"), "tests"):
            name = f"tcId {_get(test, 'tcId')}"
            records.append(Record(name, name, group | test))
    found = VectorSet(
        path, records, mode and variant_name(str(mode)), str(algorithm), set_id=str(_get(document, "vsId"))
    )
    if not any(record.has("key", "msg") for record in records):
        found.half = "results"
    elif not any(map(_has_result, records)):
        found.half = "inputs"
    return found


def _has_result(record: Record) -> bool:
    if record.word("direction") == "decrypt":
        return record.has("pt", "testPassed")
    return record.has("md", "ct", "tag")
