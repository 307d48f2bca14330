"""docs/cores/packet.md is true: its commands give the output that it shows, and its diagram is what the engine does."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from front.packet import simulator
from support import sp800_232

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs/cores/packet.md").read_text(encoding="utf-8")
COMMANDS, OUTPUT = re.search(r"```sh\n(ascon-hls rtl .*?)```.*?```text\n(.*?)```", PAGE, re.S).groups()


def run_link(folder, commands):
    (folder / "examples").symlink_to(ROOT / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": folder, "env": os.environ | {"PATH": path}, "capture_output": True, "text": True}
    done = subprocess.run(["sh", "-ec", commands], timeout=900, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()[1:]  # The first line is the path of the Verilog.


def test_the_example_prints_what_the_page_shows(tmp_path):
    assert run_link(tmp_path, COMMANDS) == OUTPUT.splitlines()


def test_the_example_works_on_the_interleaved_engine(tmp_path):
    assert sorted(run_link(tmp_path, COMMANDS.replace("--config packet", "--config packet8"))) == sorted(
        OUTPUT.splitlines()
    )


@pytest.mark.parametrize(("count", "payload"), [(0, b"Hello"), (1, b"Pay 10"), (2, b"A third, of two beats")])
def test_the_line_carries_the_standards_ciphertext(count, payload):
    nonce = count.to_bytes(8, "little") + (1).to_bytes(8, "little")
    sealed = b"".join(sp800_232.aead(bytes(range(16)), nonce, b"to:B", payload, decrypting=False))
    assert f"count {count}: {(b'to:B' + sealed).hex()}\n" in OUTPUT


def test_the_timing_diagram(tmp_path):
    assert simulator.failures("packet", tmp_path, module="timing") == {}
