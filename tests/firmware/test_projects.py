"""The library drops into a CMake project and into an Arduino sketch, and builds with other options than ours."""

import re
import shutil
import subprocess

import pytest
from ascon_hls import Encrypt
from support import ROOT, expected

from firmware import checks
from firmware.rig.atmega import Atmega, simulate
from firmware.rig.cv32e40x import Cv32e40x
from firmware.rig.machine import FIRMWARE, Program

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


@pytest.mark.parametrize("backend", ["avr", "cvxif", "mmio"])
def test_the_library_needs_no_heap_and_no_c_library(backend):
    machine = Atmega(backend) if backend == "avr" else Cv32e40x(backend)
    library = [path for path in machine.objects() if path.stem != "runner"]
    needed = {line.split()[-1] for line in run("nm", "--undefined-only", *library).stdout.splitlines() if " U " in line}
    assert needed and all(name.startswith(("ascon_", "__")) for name in needed), needed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("processor", "backend", "option"),
    [
        *((Atmega, "avr", option) for option in ("-O0", "-O2")),
        (Atmega, "portable", "-Os"),
        *((Cv32e40x, "cvxif", option) for option in ("-O0", "-Os", "-DASCON_ALIGNED_ONLY")),
        (Cv32e40x, "cvxif-bru", "-O0"),
        *((Cv32e40x, "mmio", option) for option in ("-O0", "-Os")),
    ],
)
def test_other_options(processor, backend, option):
    machine = processor(backend, Program(options=(option,)))
    rows = checks.variants_of(machine)[:: 1 if checks.is_quick(machine) else 11]
    assert checks.wrong(machine, [case for row in rows for case in checks.known_cases(row)], pieces=False) == []


# Sends what the sketch prints to the simulator, and ends after setup().
SERIAL = """\
#include <Arduino.h>
struct Console {
    void begin(long) {}
    void println(const char* text) {
        while (*text) GPIOR1 = *text++;
        GPIOR1 = '\\n';
    }
} console;
#define Serial console
#line 1
"""


@pytest.mark.slow
def test_the_arduino_example(tmp_path):
    shutil.copytree(FIRMWARE, tmp_path / "libraries" / "AsconHls")
    sketch, build = tmp_path / "RoundTrip" / "RoundTrip.ino", tmp_path / "build"
    for folder in (sketch.parent, build):
        folder.mkdir()
    example = (FIRMWARE / "examples" / "RoundTrip" / sketch.name).read_text()
    sketch.write_text(SERIAL + example.replace("void loop() {}", "void loop() { GPIOR0 = 4; }"))
    done = run(
        *("arduino-builder", "-compile", "-fqbn", "arduino:avr:mega:cpu=atmega2560", "-build-path", build),
        *("-hardware", "/usr/share/arduino/hardware", "-hardware", "/usr/share/arduino-builder", "-tools", "/usr/bin"),
        # Debian 12's avr-gcc lacks this macro in C++, and the Arduino core needs it.
        *("-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__"),
        *("-libraries", tmp_path / "libraries", sketch),
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert simulate(build / "RoundTrip.ino.elf", b"") == b"21.5 degrees\nThe changed message was refused.\n"
