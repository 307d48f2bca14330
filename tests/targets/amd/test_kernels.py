"""The movers and the C test bench, compiled natively."""

import shutil
import subprocess
from pathlib import Path

import pytest
from ascon_hls import config
from ascon_hls.toolchain import tools
from support import slow
from support.shared import ROOT

KERNELS = ROOT / "kernels"
STANDIN = KERNELS / "standin"
MOVER_SOURCES = ("mm2s.cpp", "s2mm.cpp", "record_movers.cpp")


def compile_and_run(folder, *arguments):
    program = folder / "program"
    subprocess.run([*tools.compiler(), "-std=c++14", "-w", *arguments, "-o", program], check=True)
    return subprocess.run([program], capture_output=True, text=True, timeout=60)


def check_movers(folder, *flags):
    sources = [Path(__file__).with_name("check_movers.cpp"), *(KERNELS / "movers" / name for name in MOVER_SOURCES)]
    result = compile_and_run(folder, *flags, f"-I{KERNELS}", *sources)
    assert (result.returncode, result.stdout) == (0, "ok\n"), result.stdout + result.stderr


def test_movers_stay_inside_their_buffers(tmp_path):
    check_movers(tmp_path, f"-I{STANDIN}", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


def test_movers_work_with_amds_headers(tmp_path, amd_headers):
    check_movers(tmp_path, f"-I{amd_headers}")


def run_bench(folder, text, hls=ROOT / "hls"):
    (folder / "ascon_config.hpp").write_text(config.parse(text).header())
    includes = (f"-I{path}" for path in (folder, hls, KERNELS, STANDIN))
    return compile_and_run(folder, *includes, *(KERNELS / "frames").glob("*.cpp"))


QUICK = ["all", "nist,interleave=4", "masked2,algorithms=aead"]
SLOW = [name for name in config.presets_of("frames") if name not in QUICK] + [
    "all,partition=64",
    "masked1,order=5,partition=64",
]
SLOW += ["masked1,interleave=2"]


@pytest.mark.parametrize("text", QUICK + slow(SLOW))
def test_bench_passes(tmp_path, text):
    result = run_bench(tmp_path, text)
    assert result.returncode == 0 and result.stdout.startswith("PASS"), result.stdout


def test_bench_fails_a_wrong_kernel(tmp_path):
    hls = shutil.copytree(ROOT / "hls", tmp_path / "hls")
    table = hls / "ascon" / "spec" / "variants.hpp"
    table.write_text(table.read_text().replace("0x0000080000cc0003", "0x0000080000cc0005"))
    result = run_bench(tmp_path, "nist", hls)
    assert (result.returncode, result.stdout) == (1, "ERROR: test bench: variant 2: an output beat is wrong\n")


def test_the_scripts_own_sources_and_flags_simulate_with_amds_headers(build, amd, amd_headers, out):
    amd(headers=amd_headers)
    build("ip", config="nist")
    assert "PASS" in (out / "work" / "ascon_core_nist" / "output.log").read_text()
