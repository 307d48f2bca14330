"""The hash command, which writes and checks lists in sha256sum's format."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from typing import Any

import click

import ascon_hls
from ascon_hls import Device, Hash, text
from ascon_hls.api import files
from ascon_hls.api.jobs import Readable
from ascon_hls.cli import options, streams

MAX_LIST_BYTES = 64 << 20
# A list that sets its own digests' length could be cut until other data matches.
MIN_LISTED_BYTES = 16

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_LINE = re.compile(r"[ \t]*(?P<escaped>\\?)(?P<digest>[0-9A-Fa-f]+)[ \t\xa0][ *]?(?P<name>[^\0]+)")


@dataclass(frozen=True)
class _Request:
    variant: str
    length: int | None
    customization: bytes
    quiet: bool


@options.command("hash")
@click.argument("names", nargs=-1, metavar="[FILE]...")
@click.option("-c", "--check", is_flag=True, help="Read lists of digests from the files and check them.")
@click.option("--quiet", is_flag=True, help="With --check, print only the failures.")
@click.option("--variant", type=options.VARIANT, default="Ascon-Hash256")
@click.option("--length", metavar="BYTES", type=options.Count(0), help="Of an XOF's output: 32, or as listed.")
@click.option("--customization", metavar="TEXT", default="", help="For Ascon-CXOF128.")
@options.device
def _hash(
    names: tuple[str, ...], check: bool, quiet: bool, variant: str, length: int | None, customization: str, **where: Any
) -> int:
    """Print or check digests, as sha256sum does.

    With no FILE, or with -, read standard input.
    """
    request = _Request(variant, length, os.fsencode(customization), quiet)
    failed = False
    names = names or ("-",)
    inputs = streams.InputsInTurn(names)
    with ascon_hls.open(**where) as device:
        # Wrong options get one error, not one for each file.
        device.validate(_job(request, b""))
        for name in names:
            try:
                if check:
                    failed |= not _check_list(device, request, inputs, name)
                else:
                    _print_digest(device, request, inputs, name)
            except BrokenPipeError:
                raise
            except (OSError, ValueError) as error:
                options.report(error)
                failed = True
    return int(failed)


def _job(request: _Request, message: bytes | Readable, length: int = 32) -> Hash:
    length = length if request.length is None else request.length
    return Hash(message, request.variant, length, request.customization)


def _escape(name: str) -> tuple[bytes, bytes]:
    """The mark that starts the line if the name has escapes, and the name."""
    escaped = name.translate(str.maketrans(_ESCAPES))
    return b"\\" if escaped != name else b"", os.fsencode(escaped)


class _HexWriter:
    """Prints a digest of any length as it comes. The prefix waits, so an unreadable file prints nothing."""

    def __init__(self, prefix: bytes) -> None:
        self._prefix = prefix

    def write(self, data: bytes) -> None:
        files.write_all(streams.standard_output(), self._prefix + data.hex().encode())
        self._prefix = b""


def _print_digest(device: Device, request: _Request, inputs: streams.InputsInTurn, name: str) -> None:
    mark, shown = _escape(name)
    with inputs.open(name) as file, streams.showing_progress(file, name) as source:
        device.stream(_job(request, source), _HexWriter(mark))
    _print_line(b"  " + shown)


def _print_line(line: bytes) -> None:
    output = streams.standard_output()
    files.write_all(output, line + b"\n")
    files.flush(output)


def _check_list(device: Device, request: _Request, inputs: streams.InputsInTurn, list_name: str) -> bool:
    with inputs.open(list_name) as file:
        data = files.read_up_to(file, MAX_LIST_BYTES + 1)
    if len(data) > MAX_LIST_BYTES:
        raise ValueError(f"{list_name}: a list of digests may hold at most {MAX_LIST_BYTES >> 20} MiB")
    try:
        content = text.decode(data)
    except UnicodeError as error:
        raise ValueError(f"{list_name}: {error}") from None
    # Lists that were joined have a byte order mark at the start of each.
    lines = [
        (number, line)
        for number, line in enumerate(re.split(r"(?:\r*\n|\r)\ufeff?", content), 1)
        if line.strip() not in ("", "\x1a") and not line.lstrip().startswith("#")
    ]
    if not any(_LINE.fullmatch(line) for _, line in lines):
        raise ValueError(f"{list_name}: no line has the form 'DIGEST  FILE'")
    failures = 0
    for number, line in lines:
        try:
            name, digest = _read_line(line, request)
        except ValueError as error:
            options.report(f"{list_name}: line {number} {error}")
            failures += 1
            continue
        verdict = _verdict(device, request, inputs, name, digest)
        failures += verdict != "OK"
        if verdict != "OK" or not request.quiet:
            _print_line(b"".join(_escape(name)) + f": {verdict}".encode())
    if failures:
        options.report(f"{list_name}: {failures} of {len(lines)} checks failed")
    return not failures


def _read_line(line: str, request: _Request) -> tuple[str, bytes]:
    found = _LINE.fullmatch(line)
    if not found or len(found["digest"]) % 2:
        raise ValueError("is not of the form 'DIGEST  FILE'")
    digest = bytes.fromhex(found["digest"])
    wanted = request.length or (len(digest) if "xof" in request.variant.lower() else 32)
    if len(digest) != wanted:
        raise ValueError(f"has a digest of {len(digest)} bytes, not {wanted}")
    if request.length is None and len(digest) < MIN_LISTED_BYTES:
        raise ValueError(f"has a digest of only {len(digest)} bytes; give --length {len(digest)} to accept it")
    name = found["name"]
    if found["escaped"]:
        name = re.sub(r"\\.", lambda escape: _UNESCAPES.get(escape[0], escape[0]), name)
    # Spaces can belong to a name, but more often an editor has left them.
    if name != name.strip() and not os.path.lexists(name):
        name = name.strip()
    return name, digest


def _verdict(device: Device, request: _Request, inputs: streams.InputsInTurn, name: str, digest: bytes) -> str:
    try:
        with inputs.open(name) as file, streams.showing_progress(file, name) as source:
            (result,) = device.run([_job(request, source, len(digest))])
    except (OSError, ValueError) as error:
        options.report(error)
        return "FAILED open or read"
    return "OK" if result == digest else "FAILED"
