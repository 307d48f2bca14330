"""Wycheproof's vectors, with their forged tags, on each front end that takes a caller's nonce."""

import pytest
from ascon_hls.api import kat
from firmware import checks
from firmware.rig import machine_for
from support import needs_shared
from support.shared import SHARED

pytestmark = needs_shared("wycheproof")

FILES = sorted((SHARED / "wycheproof").glob("*.json.gz"))


@pytest.mark.parametrize(
    ("config", "files"), [("all", 4), ("line-rate", 1), ("masked1", 1), ("packet8", 1), ("mmio", 1)]
)
def test_through_the_driver(cli, config, files):
    code, out, err = cli("kat", "--config", config, *FILES)
    assert (code, err) == (0, "")
    assert b"Ascon-AEAD128: 252 of 252 passed\n" in out
    assert out.count(b"passed\n") >= files


@pytest.mark.slow
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_the_coprocessor_through_the_firmware(path):
    cases = [check for case in kat.read(path).cases for check in case.checks]
    assert len(cases) > 192
    assert checks.wrong(machine_for("cvxif"), cases, pieces=False) == []
