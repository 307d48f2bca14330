"""The examples of docs/build/measuring.md."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from ascon_hls.cli import main
from ascon_hls.explore.sweep import space
from support import ROOT

PAGE = (ROOT / "docs/build/measuring.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.M | re.S)


@pytest.fixture(autouse=True)
def a_core_of_ones_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rtl").mkdir()
    Path("rtl/mine.v").write_text(
        "module my_ascon(input clk, d, output reg q); always @(posedge clk) q <= q ^ d; endmodule"
    )


def test_the_questions_have_answers():
    assert [main(shlex.split(line)[1:]) for line in blocks("sh")[0].splitlines()] == [0, 0]


def test_the_space_files_have_points():
    for text in (*blocks("toml"), *re.findall(r"<<'END'\n(.*?)END", PAGE, re.S)):
        Path("space.toml").write_text(text)
        assert len(space.read(Path("space.toml")).tasks) >= 2


@pytest.mark.slow
def test_every_command_runs():
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["sh", "-ec", "".join(blocks("sh"))], env={**os.environ, "PATH": path}, check=True)
    names = {}
    exec("".join(blocks("python")), names)
    assert len(names["table"]) == 5
