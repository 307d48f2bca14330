"""The package, installed into a fresh environment on the oldest Python and run outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from ascon_hls import PRESETS, Hash
from support import ROOT, expected

pytestmark = pytest.mark.slow

UV = [sys.executable, "-m", "uv", "--quiet"]
DIGEST = f"{expected(Hash(b'')).hex()}  -\n"
SMOKE_TEST = """
import sys, ascon_hls
for preset in sys.argv[1:]:
    with ascon_hls.open("sim", preset) as device:
        print(device.config, device.encrypt(bytes(range(16)), bytes(range(16, 32)), b"0", b" ").hex())
"""


def run(*command, **changes):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"UV_SYSTEM_CERTS": "1", "UV_PYTHON_DOWNLOADS": "never", **changes}
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    return subprocess.run(command, env=environment, check=True, **options).stdout


def oldest_python():
    """Python 3.10 from pyenv or the system, or else the one that is running."""
    found = [*Path.home().glob(".pyenv/versions/3.10*/bin/python"), *Path("/usr/bin").glob("python3.10")]
    return found[0] if found else sys.executable


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_package_runs_every_engine(origin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASCON_HLS_CACHE", str(tmp_path / "cache"))
    run(*UV, "venv", "--python", oldest_python(), "venv")
    if origin == "wheel":
        # This builds the wheel from a source archive, and so tests that too.
        run(*UV, "build", "--python", "venv", "--out-dir", "dist", ROOT)
        location = next(tmp_path.glob("dist/*.whl")).as_uri()
    else:
        location = f"git+{ROOT.as_uri()}"
    run(*UV, "pip", "install", "--python", "venv", f"ascon-hls[flow] @ {location}")
    python, command = tmp_path / "venv/bin/python", tmp_path / "venv/bin/ascon-hls"

    shipped = [name for name, config in PRESETS.items() if config.front_end.native_model]
    results = run(python, "-c", SMOKE_TEST, *shipped, PATH="", CXX="false")
    assert results.splitlines() == [f"{preset} 962b8016836c75a7d86866588ca245d886" for preset in shipped]
    assert not list(tmp_path.glob("cache/**/*.so"))

    assert run(command, "hash", "--config", "nist,unroll=2") == DIGEST
    assert run(command, "hash", "--config", "nist", "--engine", "rtl") == DIGEST
    assert "LUT" in run(command, "synth", "--config", "compact", "--no-clocks")
