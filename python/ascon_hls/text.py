"""Text as people save and type it: encodings, paths and hex."""

from __future__ import annotations

import os
import re
from pathlib import Path

import webencodings

_HEX_TOKEN = re.compile(
    r"""[ \t-\r\xa0:,;_\-"'\[\]{}()]+|(?P<prefix>0[xX]|\\x)?(?P<digits>(?:(?!0[xX])[0-9A-Fa-f])+)|(?P<other>.)"""
)


def decode(data: bytes, errors: str = "surrogateescape") -> str:
    """UTF-8, or UTF-16 with its mark. By default, bytes that are not UTF-8 survive, as they do in file names."""
    return str(webencodings.decode(data, "utf-8", errors)[0])


def read_text(path: Path) -> str:
    """A file that a person or a vendor's tool saved, with plain line ends. A comment in another encoding is no harm."""
    return re.sub(r"\r\n?", "\n", decode(path.read_bytes(), "replace"))


def user_path(name: str | os.PathLike[str]) -> Path:
    """The path with ~ expanded. As in a shell, a ~name that is no user's stays as it is."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises RuntimeError for that)


def parse_hex(text: str) -> bytes:
    """Hex in either case, with any of the usual separators and prefixes. Errors do not repeat the text."""
    groups = []
    for token in _HEX_TOKEN.finditer(text):
        if token["other"]:
            at = token.start()
            line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
            raise ValueError(f"it has a character that is not a hex digit at line {line}, column {column}")
        if token["digits"]:
            # C allows 0x7 for 0x07.
            groups.append(token["digits"].zfill(2 if token["prefix"] else 0))
    digits = "".join(groups)
    if len(digits) % 2:
        raise ValueError(f"it has an odd number of hex digits ({len(digits)})")
    return bytes.fromhex(digits)
