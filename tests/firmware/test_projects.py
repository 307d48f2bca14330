"""The library drops into a CMake project, catches mistakes there, and builds with other options than ours."""

import re
import shutil
import subprocess

import pytest
from ascon_hls import Encrypt
from support import ROOT, expected

from firmware import checks
from firmware.rig import simulated
from firmware.rig.atmega import Atmega
from firmware.rig.cortex_m3 import CortexM3
from firmware.rig.cv32e40x import ZIG, Cv32e40x
from firmware.rig.machine import FIRMWARE, Program
from firmware.rig.native import Native

PAGE = (ROOT / "docs/use/firmware.md").read_text(encoding="utf-8")
MAIN, PROJECT, OUTPUT = (re.search(f"```{kind}\n(.*?)```", PAGE, re.S)[1] for kind in ("c", "cmake", "text"))
IN_CPP = """\
enable_language(CXX)
add_executable(in_cpp main.cpp)
target_link_libraries(in_cpp PRIVATE ascon::firmware)
"""


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my project"
    shutil.copytree(FIRMWARE, folder / "ascon")
    (folder / "CMakeLists.txt").write_text(PROJECT + IN_CPP)
    for name in ("main.c", "main.cpp"):
        (folder / name).write_text(MAIN)
    return folder


def test_the_cmake_project_of_the_manual(project):
    build = project / "build"
    for command in (("-S", project, "-B", build, "-G", "Ninja"), ("--build", build, "-j1")):
        done = run("cmake", *command)
        assert done.returncode == 0, done.stdout + done.stderr
    assert run(build / "sensor").stdout == run(build / "in_cpp").stdout == OUTPUT
    assert expected(Encrypt(b"\1".ljust(16, b"\0"), bytes(16), b"node 7", b"21.5 C")).hex() in OUTPUT
    assert all(name in (build / "build.ninja").read_text() for name in (path.name for path in FIRMWARE.rglob("*.c")))

    assert "must be one of" in run("cmake", build, "-DASCON_BACKEND=fast").stderr
    for backend, reason in (("CVXIF-bru", "need a 32-bit RISC-V"), ("mmio", "needs its address")):
        assert run("cmake", build, f"-DASCON_BACKEND={backend}").returncode == 0
        assert reason in run("cmake", "--build", build, "-j1").stdout


def compiled(folder, text, *options):
    (folder / "main.c").write_text(f"#include <ascon.h>\nuint8_t b[64];\nascon_context c;\n{text}")
    return run("gcc", f"-I{FIRMWARE / 'src'}", *options, folder / "main.c", "-o", folder / "main")


ON_MMIO = ("-DASCON_BACKEND=ASCON_BACKEND_MMIO", "-DASCON_MMIO_BASE=0x40001000")


@pytest.mark.parametrize("call", ["ascon_aead128_start_encrypt(&c, b, b)", "ascon_hash256(b, b, 1)"])
def test_a_program_that_asks_for_hardware_does_not_link_with_software(tmp_path, call):
    library = Native("portable", Program(())).objects()
    done = compiled(
        tmp_path, f"int main(void) {{ return {call}; }}", *ON_MMIO, "-fsanitize=address,undefined", *library
    )
    assert re.search("undefined reference to .ascon_\\w+_with_backend_mmio", done.stderr)


@pytest.mark.parametrize(
    ("call", "options"),
    [
        ("ascon_aead128_decrypt(b, b, 32, 0, 0, b, b)", ()),
        ("ascon_verify(&c, b, 16, 0, 0)", ()),
        ("ascon_aead128_encrypt(b, b, 32, 0, 0, b, b)", ON_MMIO),
        ("ascon_hash256(b, b, 1)", ON_MMIO),
    ],
)
def test_a_dropped_status_draws_a_warning(tmp_path, call, options):
    assert "unused-result" in compiled(tmp_path, f"void f(void) {{ {call}; }}", "-c", *options).stderr


@pytest.mark.parametrize(
    ("backend", "options", "default"),
    [
        ("avr", [], "AVR"),
        ("avr", ["-mmcu=attiny85"], "AVR"),
        ("cortex-m3", [], "CORTEX_M3"),
        ("cortex-m3", ["-mcpu=cortex-m33"], "CORTEX_M3"),
        ("cortex-m3", ["-mcpu=cortex-m0plus"], "PORTABLE"),
        ("rv32", [], "RV32"),
    ],
)
def test_the_default_is_the_fastest_that_fits(tmp_path, backend, options, default):
    (tmp_path / "main.c").write_text(
        f"#include <ascon.h>\nchar right[ASCON_BACKEND == ASCON_BACKEND_{default} ? 1 : -1];"
    )
    compiler = [word for word in simulated(backend).compiler if not (options and word.startswith(("-mmcu", "-mcpu")))]
    done = run(*compiler, *options, f"-I{FIRMWARE / 'src'}", "-fsyntax-only", tmp_path / "main.c")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("backend", ["avr", "cortex-m3", "rv32", "cvxif", "mmio"])
def test_the_library_needs_no_heap_and_no_c_library(backend):
    machine = simulated(backend)
    library = [path for path in machine.objects() if path.stem != "runner"]
    needed = {line.split()[-1] for line in run("nm", "--undefined-only", *library).stdout.splitlines() if " U " in line}
    assert needed and all(name.startswith(("ascon_", "__")) for name in needed), needed


class CortexM3WithClang(CortexM3):
    @property
    def compiler(self):
        include = ZIG.parent / "lib" / "include"
        return [str(ZIG), "clang", "--target=thumbv7m-none-eabi", *super().compiler[1:], "-isystem", str(include)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("processor", "backend", "option"),
    [
        *((Atmega, "avr", option) for option in ("-O0", "-O2")),
        (Atmega, "portable", "-Os"),
        *((CortexM3, "cortex-m3", option) for option in ("-O0", "-O2")),
        (CortexM3, "portable", "-Os"),
        (CortexM3WithClang, "cortex-m3", "-O2"),
        *((Cv32e40x, "rv32", option) for option in ("-O0", "-Os")),
        (Cv32e40x, "portable", "-O2"),
        *((Cv32e40x, "cvxif", option) for option in ("-O0", "-Os", "-DASCON_ALIGNED_ONLY")),
        (Cv32e40x, "cvxif-bru", "-O0"),
        *((Cv32e40x, "mmio", option) for option in ("-O0", "-Os")),
    ],
)
def test_other_options(processor, backend, option):
    machine = processor(backend, Program(options=(option,)))
    rows = checks.variants_of(machine)[:: 1 if checks.is_quick(machine) else 11]
    assert checks.wrong(machine, [case for row in rows for case in checks.known_cases(row)], pieces=False) == []
