import shutil

import pytest
from ascon_hls import rtl
from ascon_hls.cli import main
from ascon_hls.explore import sweep
from ascon_hls.rtl import verilate
from ascon_hls.toolchain import cache
from targets.amd import amd_tools


@pytest.fixture(scope="session")
def new_cache():
    """Makes a cache that holds only the model of `compact`, so that no stand-in's result reaches the real cache."""
    built = [rtl.verilog("compact").parent, verilate.rtl_model("compact").parent]

    def make(folder):
        for entry in built:
            shutil.copytree(entry, folder / entry.name)
        for runtime in shared.glob("verilator-runtime-*"):
            (folder / runtime.name).symlink_to(runtime)
        return folder

    shared = cache.folder()
    return make


@pytest.fixture
def vivado(tmp_path, monkeypatch, new_cache):
    """Stand-ins for AMD's tools, for this process and its children."""
    monkeypatch.setenv("STANDIN_VERILOG", str(rtl.verilog("compact")))
    monkeypatch.setenv("PATH", amd_tools.install(tmp_path / "bin"))
    monkeypatch.setenv("ASCON_HLS_CACHE", str(new_cache(tmp_path / "cache")))


@pytest.fixture
def run_sweep(tmp_path, capsys):
    """Sweeps a space into tmp_path/out, and returns the points and what was printed."""

    def run(space, *options, code=0):
        (tmp_path / "space.toml").write_text(space)
        returned = main(["sweep", str(tmp_path / "space.toml"), "-o", str(tmp_path / "out"), *options])
        printed = "".join(capsys.readouterr())
        assert returned == code, printed
        return sweep.load(tmp_path / "out").points if (tmp_path / "out" / "results.json").exists() else None, printed

    return run
