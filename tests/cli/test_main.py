"""What all the commands have in common."""

import subprocess
import sys
from pathlib import Path

import pytest


def test_every_command_has_its_help(cli):
    code, out, _ = cli("--help")
    names = [line.split()[0] for line in out.decode().partition("Commands:\n")[2].splitlines()]
    assert code == 0 and {"keygen", "encrypt", "synth", "vitis-rtl"} < set(names)
    for name in names:
        assert cli(name, "-h").out.startswith(f"Usage: ascon-hls {name} ".encode())


@pytest.mark.parametrize(
    "line", ["none", "hash --none", "synth --timeout nan", "synth --timeout 0", "report . --max-luts 1,5", "sweep"]
)
def test_wrong_usage(cli, line):
    code, out, err = cli(*line.split())
    assert (code, out) == (2, b"") and "Error: " in err


@pytest.mark.parametrize("name", ["loop", "~nobody9/file", "x" * 300], ids=lambda name: name[:8])
@pytest.mark.parametrize("line", ["hash", "kat", "report --no-software", "sweep --list", "hash --engine rtl --verilog"])
def test_an_impossible_path_gives_one_line(cli, line, name):
    Path("loop").symlink_to("loop")
    code, out, err = cli(*line.split(), name)
    assert (code, out, err.count("\n")) == (1, b"", 1)


def test_a_command_loads_only_what_it_needs():
    heavy = {"numpy", "pydantic", "ascon_hls.cli.flow", "ascon_hls.leakage"}
    program = f"import sys; from ascon_hls.cli import main; sys.exit(main(['hash']) or {heavy} & set(sys.modules) or 0)"
    subprocess.run([sys.executable, "-c", program], input=b"", check=True)
