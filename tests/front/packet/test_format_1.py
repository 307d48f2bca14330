"""The host still drives a core of format 1, which knows no `given_nonces` and encrypts under any key."""

import shutil

import ascon_hls
import pytest
from ascon_hls import rtl
from ascon_hls.config import parse
from leakage import designs
from support import sp800_232

FORMAT_1 = [
    ("front/packet/format.hpp", "unsigned format_version = 2", "unsigned format_version = 1"),
    ("front/packet/admission.hpp", ": Verdict::NotAllowed", ": Verdict::Ok"),
    ("front/packet/admission.hpp", "!well_formed || reserved_bits", "!well_formed"),
]


def test_the_host_drives_format_1(tmp_path):
    designs.patched_copy(tmp_path, FORMAT_1)
    (tmp_path / "core").mkdir()
    shutil.copy(rtl.verilog(parse("packet"), tmp_path), tmp_path / "core")
    key, nonce = bytes(range(16)), bytes(range(16, 32))
    sealed = b"".join(sp800_232.aead(key, nonce, b"header", b"payload", decrypting=False))
    with ascon_hls.open("rtl", verilog=tmp_path / "core") as device:
        assert device.encrypt(key, nonce, b"header", b"payload") == sealed
        assert device.decrypt(key, nonce, b"header", sealed) == b"payload"
        with pytest.raises(ascon_hls.InvalidTag):
            device.decrypt(key, nonce, b"forged", sealed)
