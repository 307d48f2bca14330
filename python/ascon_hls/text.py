"""Text as people save and type it: encodings, hex and key files."""

from __future__ import annotations

import codecs
import re
import string
from pathlib import Path

MAX_KEY_FILE_BYTES = 4096

_SEPARATORS = re.compile(r"""[\s:,;_\-"'\[\]{}()\u200b\u2010-\u2015\u2018\u2019\u201c\u201d\ufeff]+""")
_BYTE_PREFIX = re.compile(r"0[xX]|\\x")


def decode(data: bytes) -> str:
    """UTF-8, or UTF-16 with its mark. Bytes that are not UTF-8 survive, as they do in file names."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    return data.decode("utf-8-sig", "surrogateescape")


def parse_hex(text: str) -> bytes:
    """Hex in either case, with any of the usual separators and prefixes. Errors do not repeat the text."""
    groups = []
    for word in _SEPARATORS.split(text):
        first, *prefixed = _BYTE_PREFIX.split(word)
        # C allows 0x7 for 0x07.
        groups += [first, *(group.zfill(2) if group else "?" for group in prefixed)]
    if not all(digit in string.hexdigits for group in groups for digit in group):
        raise ValueError("it has a character that is not a hex digit")
    digits = "".join(groups)
    if len(digits) % 2:
        raise ValueError(f"it has an odd number of hex digits ({len(digits)})")
    return bytes.fromhex(digits)


def read_key(path: str | Path, size: int) -> bytes:
    """A key of `size` bytes, stored raw or as hex."""
    with Path(path).open("rb") as file:
        data = file.read(MAX_KEY_FILE_BYTES + 1)
    wanted = f"{path}: a key is {size} raw bytes or {2 * size} hex digits"
    if len(data) > MAX_KEY_FILE_BYTES:
        raise ValueError(f"{wanted}, but the file has more than {MAX_KEY_FILE_BYTES} bytes")
    # Raw bytes that are all hex digits are far more likely to be half of a key.
    if len(data) == size and not re.fullmatch(rb"[0-9A-Fa-f]+\r?\n?", data):
        return data
    try:
        key = parse_hex(decode(data))
    except ValueError as error:
        raise ValueError(f"{wanted}, but the file has {len(data)} bytes, and as hex {error}") from None
    if len(key) != size:
        raise ValueError(f"{wanted}, but the file has {2 * len(key)} hex digits")
    return key
