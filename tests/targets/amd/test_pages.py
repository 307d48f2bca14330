"""The examples of docs/build/verilog.md and boards.md, with stand-ins for AMD's programs."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from ascon_hls import rtl
from support.shared import ROOT

PAGES = "\n".join((ROOT / "docs/build" / name).read_text() for name in ("verilog.md", "boards.md"))
EXAMPLES = [block for block in re.findall(r"```sh\n(.*?)```", PAGES, re.S) if re.search(r"^ *ascon-hls ", block, re.M)]
VECTORS = """\
Count = 1
Key = 000102030405060708090A0B0C0D0E0F
Nonce = 101112131415161718191A1B1C1D1E1F
PT = 20
AD = 30
CT = 962B8016836C75A7D86866588CA245D886
"""


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda block: re.search(r"ascon-hls (\S+)", block)[1])
def test_an_example_runs(command, amd, tmp_path, monkeypatch, example):
    monkeypatch.chdir(tmp_path)
    for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XILINX_VITIS"):
        monkeypatch.setenv(variable, str(tmp_path))
    Path("my-boards.toml").write_text(re.search(r"```toml\n(.*?)```", PAGES, re.S)[1])
    Path("LWC_AEAD_KAT_128_128.txt").write_text(VECTORS)
    if "vitis-rtl" in example:
        amd(verilog=rtl.verilog("nist"))
    for line in example.replace("\\\n", "").strip().splitlines():
        program, *words = shlex.split(os.path.expandvars(line))
        if "--platform" in words:
            Path(words[-1]).parent.mkdir(parents=True)
            Path(words[-1]).write_text("xck26-sfvc784-2LV-c")
        if program == "ascon-hls":
            command(*words)
        elif program == "cd":
            monkeypatch.chdir(*words)
        elif program == "scp":
            assert len(list(Path().glob(words[0]))) == 3
        elif program == "fusesoc":
            monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
            assert "PASS" in subprocess.check_output([sys.executable, "-m", "fusesoc.main", *words], text=True)
        elif program != "source":
            subprocess.run([program, *words], check=True)


def test_the_stated_ports_are_the_modules():
    header = rtl.verilog("compact").read_text().partition(");")[0]
    section = PAGES.partition("## The ports of the frames core")[2].partition("\n# ")[0]
    assert set(re.findall(r"`((?:ap|[sm]_axis)_\w+)`", section)) == set(re.findall(r"(?:ap|[sm]_axis)_\w+", header))
