"""The Python names that the user docs show. Taking one away needs an upgrade step in CHANGELOG.md."""

import functools
import importlib

import pytest

JOB_CALLS = "encrypt decrypt hash mac run encrypt_many decrypt_many hash_many encrypt_file decrypt_file stream"
JOB_CALLS += " seal unseal seal_many unseal_many"
NAMES = {
    "ascon_hls": "open Device Encrypt Decrypt Hash Mac Packets Stalls generate_key Error InvalidTag SetupError "
    "DeviceError DeviceTimeout __version__ config.parse Packets.from_list Packets.to_list "
    "Device.validate Device.allocate Device.aead Device.hasher Device.close "
    + " ".join(f"Device.{call} Device.{call}_async" for call in JOB_CALLS.split()),
    "ascon_hls.api.bench": "measure report",
    "ascon_hls.ethernet": "open",
    "ascon_hls.explore.report.best": "best_point",
    "ascon_hls.explore.sweep": "load frame",
    "ascon_hls.leakage": "check Verdict Refusal",
    "ascon_hls.leakage.checks": "as_gates cached_verdict",
    "ascon_hls.rtl.lower": "lower",
    "ascon_hls.simulated_board": "SimulatedBoard",
}


@pytest.mark.parametrize("path", NAMES)
def test_a_documented_name_stays(path):
    if path.endswith("simulated_board"):
        pytest.importorskip("pynq")
    module = importlib.import_module(path)
    for name in NAMES[path].split():
        assert functools.reduce(getattr, name.split("."), module) is not None
