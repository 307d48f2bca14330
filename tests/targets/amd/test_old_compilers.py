"""Every top and its C test bench, with the compilers that are nearest to Vitis HLS's and with AMD's headers.

Vitis HLS 2022.1 to 2023.2 simulate with GCC 8.3, and every release synthesizes with a front end near clang 8.
`make old-compilers` installs the two.
"""

import os
import re
import subprocess
import warnings
from pathlib import Path

import pytest
from ascon_hls import config
from ascon_hls.spec.fronts import FRONTS
from ascon_hls.targets.amd import project
from ascon_hls.targets.amd.hls import MOVERS
from support.shared import ROOT

PREFIX = Path(os.environ.get("OLD_COMPILERS") or ROOT / "build" / "old-compilers")
TARGET = "x86_64-conda-linux-gnu"
KERNELS = ROOT / "kernels"
FOR_VITIS = [name for name, preset in config.PRESETS.items() if preset.front_end.bench]

# One worker runs them all, so that the headers are precompiled once.
pytestmark = pytest.mark.xdist_group("old-compilers")


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, (result.stdout + result.stderr)[:4000]
    return result.stdout


@pytest.fixture(scope="module")
def compilers(amd_headers, tmp_path_factory):
    """The commands of GCC 8.5 and clang 8. AMD's headers take longer than any kernel, so each precompiles them."""
    if not (PREFIX / "installed").exists():
        reason = "GCC 8.5 and clang 8 are not installed, so no kernel was compiled with them; run `make old-compilers`"
        warnings.warn(reason, stacklevel=1)
        pytest.skip(reason)
    common = ["-std=c++14", "-w", f"-I{amd_headers}"]
    gcc = [PREFIX / "bin" / f"{TARGET}-g++", *common]
    library = PREFIX / TARGET / "include" / "c++" / "8.5.0"
    clang = [PREFIX / "bin" / "clang++", *common, f"--sysroot={PREFIX / TARGET / 'sysroot'}", "-nostdinc++"]
    clang += [f"-isystem{library}", f"-isystem{library / TARGET}", f"-isystem{library / 'backward'}"]
    assert " 8.5.0" in run(gcc[0], "--version") and "version 8." in run(clang[0], "--version")

    header = tmp_path_factory.mktemp("precompiled") / "amd.h"
    header.write_text("#include <ap_axi_sdata.h>\n#include <ap_int.h>\n#include <hls_stream.h>\n")
    run(*gcc, "-x", "c++-header", header, "-o", f"{header}.gch")
    run(*clang, "-x", "c++-header", header, "-o", f"{header}.pch")
    return [*gcc, "-include", header, "-static-libstdc++"], [*clang, "-include-pch", f"{header}.pch", "-fsyntax-only"]


def test_no_top_is_left_out():
    definition = re.compile(r'extern "C" void (\w+)\([^)]*\)\s*\{')
    defined = {name for path in KERNELS.rglob("*.cpp") for name in definition.findall(path.read_text())}
    assert defined == {name for front in FRONTS.values() for name in front.wrapped or [front.top]} | {*MOVERS}


@pytest.mark.parametrize("preset", [*FOR_VITIS, "mmio,bus=axi-lite,algorithms=nist"])
def test_a_presets_exported_sources_compile_and_pass_their_bench(compilers, tmp_path, preset):
    gcc, clang = compilers
    units = [path for path in project.write_sources(preset, tmp_path) if path.suffix == ".cpp"]
    run(*clang, f"-I{tmp_path}", *units)
    run(*gcc, f"-I{tmp_path}", *units, "-o", tmp_path / "bench")
    assert run(tmp_path / "bench").startswith("PASS")


def test_the_movers_compile_and_work(compilers, tmp_path):
    gcc, clang = compilers
    movers = list((KERNELS / "movers").glob("*.cpp"))
    run(*clang, *movers)
    run(*gcc, f"-I{KERNELS}", *movers, Path(__file__).with_name("check_movers.cpp"), "-o", tmp_path / "check")
    assert run(tmp_path / "check") == "ok\n"


def test_without_an_installer_the_script_says_what_is_skipped(tmp_path):
    for name in ("uname", "dirname"):
        (tmp_path / name).symlink_to(run("sh", "-c", f"command -v {name}").strip())
    script = Path(__file__).with_name("install-old-compilers.sh")
    environment = {"PATH": str(tmp_path), "OLD_COMPILERS": str(tmp_path / "old")}
    result = subprocess.run(["/bin/sh", script], env=environment, capture_output=True, text=True)
    assert result.returncode == 0 and result.stderr.startswith("SKIPPED: the kernels will not be compiled")
    assert not (tmp_path / "old").exists()
