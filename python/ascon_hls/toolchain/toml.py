"""Reads TOML files as users save them, at a bounded cost."""

from __future__ import annotations

import functools
import re
import sys
from pathlib import Path
from typing import Any

from ascon_hls.text import decode

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

# The parser's memory grows with the square of a dotted key's length, and each dot can cost it a table.
MAX_DOTS = 50_000
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){32}""")


def read_toml(path: Path, max_bytes: int) -> dict[str, Any]:
    """Raises ValueError, whose text leaves the file's name to the caller."""
    with path.open("rb") as file:
        data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        size = f"{max_bytes >> 20} MiB" if max_bytes >> 20 else f"{max_bytes >> 10} KiB"
        raise ValueError(f"the file may have at most {size}")
    return _parse(data)


@functools.lru_cache(maxsize=4)  # A space file can ask for a board thousands of times.
def _parse(data: bytes) -> dict[str, Any]:
    # A comment in another encoding does no harm, and text from a web page has no-break spaces.
    text = "\n".join(decode(data, "replace").replace("\xa0", " ").splitlines())
    if _DEEP_KEY.search(text):
        raise ValueError("its tables are nested too deeply")
    if text.count(".") > MAX_DOTS:
        raise ValueError(f"the file may have at most {MAX_DOTS:,} dots")
    try:
        document: dict[str, Any] = tomllib.loads(text)
    except RecursionError:
        raise ValueError("its lists or tables are nested too deeply") from None
    return document
