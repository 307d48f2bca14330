"""Makes the copies of a user's Liberty files that the tools read: unpacked, in UTF-8, and under plain names."""

from __future__ import annotations

import gzip
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from ascon_hls import text
from ascon_hls.toolchain import cache

#: Of all files together, unpacked.
MAX_BYTES = 256 << 20

_GZIP_MAGIC = b"\x1f\x8b"
# ABC would leave out a cell with this attribute, whatever its value.
_USABLE = re.compile(r'\bdont_use\s*:\s*"?\s*false\b[ \t]*"?[ \t]*;?', re.IGNORECASE)


def copies(paths: Sequence[Path]) -> dict[Path, Path]:
    """Each copy, with the file that it was made from. Two files with the same content count as one."""
    made, room = {}, MAX_BYTES
    for path in paths:
        data = _unpacked(path, room)
        room -= len(data)
        made[_copy(path, data)] = path
    return made


def _unpacked(path: Path, room: int) -> bytes:
    limit = f"a library may have at most {MAX_BYTES >> 20} MiB, unpacked"
    if not path.is_file():
        raise ValueError(f"{path} is not a file")
    if path.stat().st_size > room:
        raise ValueError(f"{path}: {limit}")
    data = path.read_bytes()
    if data.startswith(_GZIP_MAGIC):
        try:
            with gzip.open(path) as file:
                data = file.read(room + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ValueError(f"cannot unpack the gzip file {path}: {error}") from None
    if len(data) > room:
        raise ValueError(f"{path}: {limit}")
    return data


def _copy(path: Path, data: bytes) -> Path:
    content = _USABLE.sub("", re.sub(r"\r\n?", "\n", text.decode(data, "replace")))
    if not re.search(r"\blibrary\s*\(", content):
        raise ValueError(f"{path} is not a Liberty file, plain or gzipped: it has no library group")
    folder = cache.entry("cells", [content], lambda new: (new / "cells.lib").write_text(content, encoding="utf-8"))
    return folder / "cells.lib"
