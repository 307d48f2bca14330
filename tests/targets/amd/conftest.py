import importlib.metadata
import shutil

import pytest
from ascon_hls import cli
from ascon_hls.toolchain import sources
from support.shared import ROOT
from targets.amd import amd_tools


@pytest.fixture
def amd(tmp_path, monkeypatch):
    """Puts the stand-ins on PATH, and returns a function that sets their STANDIN_ variables."""
    monkeypatch.setenv("PATH", amd_tools.install(tmp_path / "bin"))

    def steer(**knobs):
        for name, value in knobs.items():
            monkeypatch.setenv(f"STANDIN_{name.upper()}", str(value))

    return steer


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def build(amd, out, capsys):
    """Runs a build, and returns what it printed. `fails` expects one line of error."""

    def run(target, *, fails=False, **options):
        words = [target]
        for name, value in {"config": "compact", "output": options.pop("out", out), **options}.items():
            # So that one test can serve every kind of build.
            if name != "platform" or target == "xclbin":
                words.append(f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}"))
        code = cli.main(words)
        printed = capsys.readouterr()
        assert (code, printed.err.count("\n")) == ((1, 1) if fails else (0, 0)), printed.err
        return printed.err if fails else printed.out

    return run


@pytest.fixture
def command(amd, capsys):
    """Runs ascon-hls, and returns what it printed."""

    def run(*words, code=0):
        returned = cli.main(list(map(str, words)))
        printed = capsys.readouterr()
        assert returned == code, printed.err
        return printed.err if code else printed.out

    return run


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of the sources that a test may edit."""
    for name in ("hls", "kernels", "overlay"):
        shutil.copytree(ROOT / name, tmp_path / "checkout" / name)
    monkeypatch.setattr(sources, "root", lambda: tmp_path / "checkout")
    return tmp_path / "checkout"


@pytest.fixture(scope="session")
def amd_headers(tmp_path_factory):
    """AMD's own ap_int.h and hls_stream.h, which hls4ml ships. It has no ap_axi_sdata.h."""
    shipped = importlib.metadata.distribution("hls4ml").locate_file("hls4ml/templates/vivado/ap_types")
    folder = shutil.copytree(shipped, tmp_path_factory.mktemp("headers") / "amd")
    shutil.copy(ROOT / "kernels" / "standin" / "ap_axi_sdata.h", folder)
    return folder


@pytest.fixture
def platform(tmp_path):
    """A KV260 platform, as the stand-in for platforminfo reads it."""
    path = tmp_path / "platform" / "kv260_base.xpfm"
    path.parent.mkdir()
    path.write_text("xck26-sfvc784-2LV-c")
    return path
