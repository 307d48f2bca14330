"""The wheel builds hardware with no checkout."""

import subprocess
import sys

import pytest
from ascon_hls.toolchain import build_record
from support.shared import ROOT

pytestmark = pytest.mark.slow


def test_an_installed_package_builds_everything(amd, platform, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("UV_SYSTEM_CERTS", "1")
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", sys.executable, "venv"], check=True)
    subprocess.run([*uv, "pip", "install", "--python", "venv", f"{ROOT}[flow]"], check=True)

    def run(*words):
        subprocess.run([tmp_path / "venv/bin/ascon-hls", *words, "--config", "compact"], check=True)

    run("rtl", "-o", "rtl")
    amd(verilog=tmp_path / "rtl" / "ascon_core.v")
    run("overlay", "--core-freq", "250", "-o", "overlay")
    assert build_record.read(tmp_path / "overlay" / "ascon.bit")["known_answers"] == "passed"
    run("ip", "--rtl", "open", "-o", "ip")
    run("xclbin", "--platform", platform, "-o", "xclbin")
    run("sources", "-o", "sources")
    for name in ("ip/ip/component.xml", "xclbin/firmware/ascon/ascon.xclbin", "sources/testbench.cpp"):
        assert (tmp_path / name).is_file()
