"""The encrypt and decrypt commands."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import ascon_hls
from ascon_hls.api import files, roles
from ascon_hls.api.device import NONCE_BYTES
from ascon_hls.cli import options, streams
from ascon_hls.cli.keys import read_key
from ascon_hls.spec.variants import AEAD_VARIANTS, key_size

_file_options = options.together(
    click.argument("source", metavar="IN"),
    click.option("-o", "--output", metavar="OUT", required=True, help="A file, or - for standard output."),
    click.option("--key-file", metavar="FILE", required=True, help="The key, as raw bytes or as hex."),
    click.option("--nonce", type=options.HEX, help="For a bare message. Never encrypt twice with one nonce."),
    click.option("--variant", type=options.VARIANT, help="By default Ascon-AEAD128, or what a sealed file says."),
    click.option("--ad", type=options.HEX, help="Associated data."),
    click.option("--ad-file", metavar="FILE", help="Associated data, as raw bytes."),
    click.option("--tag-length", metavar="BYTES", type=options.Count(0), default=16, help="4 to 16 for Ascon-AEAD128."),
    click.option("--nonce-mask-file", metavar="FILE", help="The second key, for nonce masking."),
    options.device,
)


@options.command("encrypt")
@_file_options
def _encrypt(**given: Any) -> None:
    """Encrypt a file, or standard input for -."""
    _run(encrypts=True, **given)


@options.command("decrypt")
@_file_options
def _decrypt(**given: Any) -> None:
    """Decrypt a file, or standard input for -."""
    _run(encrypts=False, **given)


def _run(
    *,
    encrypts: bool,
    source: str,
    output: str,
    key_file: str,
    nonce: bytes | None,
    variant: str | None,
    ad: bytes | None,
    ad_file: str | None,
    tag_length: int,
    nonce_mask_file: str | None,
    **where: Any,
) -> None:
    options.at_most_one(ad=ad, ad_file=ad_file)
    destination = streams.standard_output() if output == "-" else output
    _check_roles(source, destination, key_file, nonce_mask_file, ad_file)
    files.check_in_place(streams.named_input(source), destination, may_append=encrypts)
    if encrypts or nonce is not None:
        variant = variant or "Ascon-AEAD128"
    key = read_key(key_file, *map(key_size, [variant] if variant else AEAD_VARIANTS), encrypts=encrypts)
    mask = None if nonce_mask_file is None else read_key(nonce_mask_file, NONCE_BYTES, encrypts=encrypts)
    with contextlib.ExitStack() as stack:
        file = stack.enter_context(streams.open_input(source))
        associated = ad if ad_file is None else stack.enter_context(streams.open_input(ad_file))
        device = stack.enter_context(ascon_hls.open(**where))
        file = stack.enter_context(streams.showing_progress(file, source))
        method: Callable[..., None] = device.encrypt_file if encrypts else device.decrypt_file
        method(key, nonce, associated, file, destination, variant, tag_length, mask)


def _check_roles(
    source: str, destination: files.Destination, key_file: str, mask_file: str | None, ad_file: str | None
) -> None:
    if source == "-" and ad_file == "-":
        raise ValueError("standard input cannot be both the input and the associated data")
    # Without these, the output could never be decrypted. A key file called - is a file.
    needed: dict[str, object] = {}
    for role, name in (("the key file", key_file), ("the key file of the mask", mask_file)):
        if name is not None:
            Path(name).stat()
            needed[role] = name
    if ad_file is not None:
        needed["the associated data"] = streams.named_input(ad_file)
    roles.read_once([("the input", streams.named_input(source)), *needed.items()])
    roles.protect(destination, needed)
