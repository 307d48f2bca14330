"""docs/cores/packet.md is true: its commands pass, and its diagram is what the core does."""

import os
import re
import subprocess
import sys
from pathlib import Path

from front.packet import simulator
from support import ROOT


def test_the_commands(tmp_path):
    commands = re.search(r"```sh\n(.*?)```", (ROOT / "docs/cores/packet.md").read_text(encoding="utf-8"), re.S)[1]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "capture_output": True, "text": True}
    assert "PASS" in subprocess.run(["sh", "-ec", commands], timeout=900, check=True, **options).stdout


def test_the_timing_diagram(tmp_path):
    assert simulator.failures("packet", tmp_path, module="timing") == {}
