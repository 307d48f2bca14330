"""Runs the scenarios of macs.py in Icarus."""

import pytest
from support import icarus


def failures(config, folder, thorough, only=None):
    settings = {"ETHERNET_THOROUGH": "1" * thorough}
    return icarus.failures(config, folder, "front.ethernet.macs", settings, only=only, precision="1ps")


def test_the_short_scenarios_pass(tmp_path):
    assert failures("eth1", tmp_path, thorough=False) == {}


@pytest.mark.slow
@pytest.mark.parametrize(("config", "only"), [("eth1", None), ("eth25", "frames_"), ("eth100", "frames_cross")])
def test_the_long_scenarios_pass(config, only, tmp_path):
    assert failures(config, tmp_path, thorough=True, only=only) == {}
