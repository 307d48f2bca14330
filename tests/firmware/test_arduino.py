"""The folder is a library for Arduino and PlatformIO. Its sketches run on the Mega 2560's chip."""

import json
import re
import shutil
import subprocess

import pytest
from ascon_hls import Encrypt
from ascon_hls.toolchain import tools
from support import ROOT

from firmware.rig import jobs, machine_for
from firmware.rig.atmega import simulate
from firmware.rig.cv32e40x import ZIG
from firmware.rig.machine import FIRMWARE, LIBRARY, STRICT
from firmware.rig.script import Script

# Sends what the sketch prints to the simulator.
SERIAL = """\
#include <Arduino.h>
struct Console : Print {
    void begin(long) {}
    operator bool() { return true; }
    size_t write(uint8_t letter) { return (GPIOR1 = letter), 1; }
} console;
#define Serial console
#line 1
"""
REFUSED = "The changed message was refused."


def test_the_manifests_and_the_licence_agree():
    arduino = dict(line.split("=", 1) for line in (FIRMWARE / "library.properties").read_text().splitlines())
    platformio = json.loads((FIRMWARE / "library.json").read_text())
    names = {"name": "name", "version": "version", "sentence": "description", "includes": "headers"}
    assert [arduino[name] for name in names] == [platformio[name] for name in names.values()]
    licence = (FIRMWARE / "LICENSE").read_text()
    assert licence == (ROOT / "LICENSE").read_text() and licence.startswith(platformio["license"])


def printed_by(name, folder):
    """The lines that a sketch prints in setup()."""
    shutil.copytree(FIRMWARE, folder / "libraries" / "AsconHls")
    sketch, build = folder / name / f"{name}.ino", folder / "build"
    for each in (sketch.parent, build):
        each.mkdir()
    example = (FIRMWARE / "examples" / name / sketch.name).read_text()
    sketch.write_text(SERIAL + example.replace("void loop() {}", "void loop() { GPIOR0 = 4; }"))
    command = (
        *("arduino-builder", "-compile", "-fqbn", "arduino:avr:mega:cpu=atmega2560", "-build-path", build),
        *("-hardware", "/usr/share/arduino/hardware", "-hardware", "/usr/share/arduino-builder", "-tools", "/usr/bin"),
        # Debian 12's avr-gcc lacks this macro in C++, and the Arduino core needs it.
        *("-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__"),
        *("-libraries", folder / "libraries", sketch),
    )
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return simulate(build / f"{name}.ino.elf", b"").decode().splitlines()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "message"), [("RoundTrip", "21.5 degrees"), ("InPieces", "21.5 21.7 22.0 21.9.")])
def test_a_sketch_opens_its_message_and_refuses_a_changed_one(tmp_path, name, message):
    assert printed_by(name, tmp_path) == [message, REFUSED]


@pytest.mark.slow
def test_the_timing_sketch_agrees_with_the_simulator(tmp_path):
    line = re.compile(r"(\S+): encrypt [\d.]+ us \((\d+) cycles\), decrypt [\d.]+ us \(\d+ cycles\)")
    printed = dict(line.fullmatch(each).groups() for each in printed_by("Timing", tmp_path))
    assert list(printed) == ["Ascon-AEAD128", "Ascon-128", "Ascon-128a", "Ascon-80pq"]

    script, block = Script(machine_for("avr")), bytes(16)
    work = [Encrypt(bytes(20 if "pq" in name else 16), block, block, block, name) for name in printed]
    calls = [jobs.whole(script, job).calls[0] for job in work]
    script.run()
    assert [int(cycles) for cycles in printed.values()] == pytest.approx([call.cycles for call in calls], rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("board", ["Nano Every", "Nano ESP32"])
def test_the_library_compiles_for_a_board_that_has_no_simulator(tmp_path, board):
    """No packaged compiler has the ESP32-S3's core, so an older Xtensa stands in for it."""
    if board == "Nano Every":
        compiler = [ZIG, "clang", "--target=avr", "-mmcu=atmega4809", "-isystem", ZIG.parent / "lib" / "include"]
        compiler += ["-DASCON_BACKEND=ASCON_BACKEND_AVR", "-Wno-avr-rtlib-linking-quirks"]
    else:
        compiler = [tools.program("xtensa-lx106-elf-gcc", "gcc-xtensa-lx106")]
    command = [*compiler, *STRICT, "-Os", "-ffreestanding", "-c", *LIBRARY]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and len(list(tmp_path.glob("*.o"))) == len(LIBRARY), done.stderr
