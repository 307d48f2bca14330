"""The encrypt and decrypt commands."""

from __future__ import annotations

import argparse
import contextlib
from pathlib import Path

from ascon_hls import Device
from ascon_hls.cli import options
from ascon_hls.device import NONCE_BYTES
from ascon_hls.jobs import key_size
from ascon_hls.text import read_key


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    for name, method, nonce_help in (
        ("encrypt", Device.encrypt_file, "never use one twice with a key (default: random, in front of the output)"),
        ("decrypt", Device.decrypt_file, "default: the first 16 bytes of the input"),
    ):
        parser = commands.add_parser(name, help=f"{name} a file")
        parser.add_argument("input", metavar="IN", help="a file, or - for standard input")
        parser.add_argument("-o", "--output", metavar="OUT", required=True, help="a file, or - for standard output")
        parser.add_argument("--key-file", metavar="FILE", required=True, help="the key, as raw bytes or as hex")
        parser.add_argument("--nonce", metavar="HEX", type=options.hex_argument, help=nonce_help)
        parser.add_argument(
            "--variant", type=options.variant_argument, default="Ascon-AEAD128", help="default: %(default)s"
        )
        associated = parser.add_mutually_exclusive_group()
        associated.add_argument("--ad", metavar="HEX", type=options.hex_argument, help="associated data")
        associated.add_argument("--ad-file", metavar="FILE", help="associated data, as raw bytes")
        parser.add_argument(
            "--tag-length", metavar="BYTES", type=int, default=16, help="4 to 16 for Ascon-AEAD128 (default: 16)"
        )
        parser.add_argument("--nonce-mask-file", metavar="FILE", help="the second key, for nonce masking")
        options.add_device_options(parser)
        parser.set_defaults(run=_run, method=method)


def _run(arguments: argparse.Namespace) -> int:
    if arguments.input == "-" and arguments.ad_file == "-":
        raise ValueError("standard input cannot be both the input and the associated data")
    _protect_keys(arguments)
    key = read_key(arguments.key_file, key_size(arguments.variant))
    mask = None if arguments.nonce_mask_file is None else read_key(arguments.nonce_mask_file, NONCE_BYTES)
    destination = options.standard_output() if arguments.output == "-" else arguments.output
    with contextlib.ExitStack() as stack:
        source = stack.enter_context(options.open_input(arguments.input))
        associated = arguments.ad
        if arguments.ad_file is not None:
            associated = stack.enter_context(options.open_input(arguments.ad_file))
        device = stack.enter_context(options.open_device(arguments))
        source = stack.enter_context(options.showing_progress(source, arguments.input))
        arguments.method(
            device, key, arguments.nonce, associated, source, destination, arguments.variant, arguments.tag_length, mask
        )
    return 0


def _protect_keys(arguments: argparse.Namespace) -> None:
    """Output that replaced the key could never be decrypted."""
    output = Path(arguments.output)
    if arguments.output == "-" or not output.is_file():
        return
    for key_file in filter(None, (arguments.key_file, arguments.nonce_mask_file)):
        if output.samefile(key_file):
            raise ValueError(f"{output} is the key file; choose another output")
