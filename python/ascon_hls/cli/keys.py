"""Key files, and the keygen command."""

from __future__ import annotations

import os
import re
import stat
from pathlib import Path

import click

from ascon_hls.api import files
from ascon_hls.cli import options
from ascon_hls.spec import variants
from ascon_hls.text import decode, parse_hex

MAX_KEY_FILE_BYTES = 4096

# Control characters, and the stand-ins for bytes that are not UTF-8.
_NOT_TEXT = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f\udc80-\udcff]")


@options.command("keygen")
@click.option("-o", "--output", metavar="FILE", required=True, help="A file that does not exist yet.")
@click.option("--variant", type=options.VARIANT, default="Ascon-AEAD128", help="It sets the key's length.")
def _keygen(output: str, variant: str) -> None:
    """Write a random key to a new, private file."""
    if output == "-":
        raise click.UsageError("keygen writes a private file, not standard output; give its name")
    if not (size := variants.variant(variant).key_bytes):
        raise ValueError(f"{variant} takes no key")
    while _is_text(key := os.urandom(size)):
        pass
    try:
        files.create_private(output, key)
    except FileExistsError:
        raise ValueError(f"{output} exists already, and keygen never replaces a file") from None


def read_key(path: str, *sizes: int, encrypts: bool = False) -> bytes:
    """A key of one of these sizes, stored raw or as hex. Messages name the first size."""
    with Path(path).open("rb") as file:
        data, mode = file.read(MAX_KEY_FILE_BYTES + 1), os.fstat(file.fileno()).st_mode
    # Raw bytes that are all hex digits are far more likely to be half of a key.
    is_raw = len(data) in sizes and not re.fullmatch(rb"[0-9A-Fa-f]+\r?\n?", data)
    if is_raw and encrypts and _is_text(data):
        raise ValueError(f"{path} holds text, and a password is too easy to guess; make a key with keygen")
    key = data if is_raw else _from_hex(path, data, sizes)
    if stat.S_ISREG(mode) and mode & (stat.S_IRGRP | stat.S_IROTH):
        options.report(f"warning: others can read the key file {path}; chmod 600 makes it private")
    return key


def _is_text(data: bytes) -> bool:
    return not _NOT_TEXT.search(data.decode(errors="surrogateescape"))


def _from_hex(path: str, data: bytes, sizes: tuple[int, ...]) -> bytes:
    wanted = f"{path}: a key is {sizes[0]} raw bytes or {2 * sizes[0]} hex digits"
    if len(data) > MAX_KEY_FILE_BYTES:
        raise ValueError(f"{wanted}, but the file has more than {MAX_KEY_FILE_BYTES} bytes")
    try:
        key = parse_hex(decode(data, "replace"))
    except ValueError as error:
        cause = f"{len(data)} bytes, and as hex {error}{_likely_mistake(data, sizes[0])}"
        raise ValueError(f"{wanted}, but the file has {cause}") from None
    if len(key) not in sizes:
        raise ValueError(f"{wanted}, but the file has {2 * len(key)} hex digits")
    return key


def _likely_mistake(data: bytes, size: int) -> str:
    if _is_text(data):
        return "; keygen makes a key"
    if data[size:] in (b"\n", b"\r\n"):
        return "; it looks like a raw key followed by a line break"
    if len(data) >= 2 and not (any(data[::2]) and any(data[1::2])):
        return "; it looks like UTF-16 without a byte order mark"
    return ""
