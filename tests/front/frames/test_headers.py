"""The layers of hls/ascon, and what its headers promise to a compiler."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from ascon_hls import Encrypt
from ascon_hls.config import parse
from front.frames.programs import build
from support import ROOT, expected

HEADERS = ROOT / "hls" / "ascon"


def compiled(folder, header, source, *options, compiler=("g++", "-fsyntax-only")):
    (folder / "ascon_config.hpp").write_text(header)
    command = [*compiler, "-std=c++14", f"-I{ROOT / 'hls'}", f"-I{folder}", *options, "-xc++", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("layer", "above"),
    [
        ("cipher", {"mode", "masking", "datapath", "front"}),
        ("mode", {"masking", "datapath", "front"}),
        ("masking", {"datapath", "front"}),
        ("datapath", {"front"}),
    ],
)
def test_a_layer_includes_none_above_it(tmp_path, layer, above):
    source = "".join(f'#include "{path}"\n' for path in (HEADERS / layer).rglob("*.hpp"))
    run = compiled(tmp_path, parse("all").header(), source, "-MM", compiler=["g++"])
    included = (Path(name).resolve() for name in run.stdout.split() if name.startswith(str(HEADERS)))
    folders = {path.relative_to(HEADERS).parts[0] for path in included}
    assert "spec" in folders and not folders & above


@pytest.mark.parametrize("config", ["compact", "tiny"])
def test_the_mode_layer_runs_without_the_wire_format(tmp_path, config):
    key, nonce, associated, plaintext = bytes(range(16)), bytes(range(16, 32)), b"front", b"twenty bytes of text"
    output = build(tmp_path, "drive_mode.cpp", config)(key + nonce + associated + plaintext)
    assert output == expected(Encrypt(key, nonce, associated, plaintext)) + plaintext + b"\0" + plaintext + b"\1"


@pytest.mark.parametrize(
    ("config", "edits", "reason"),
    [
        ("compact", {"algorithms": 0}, "algorithms must have"),
        ("compact", {"algorithms": 0x4001}, "algorithms must have"),
        ("compact", {"unroll": 0}, "unroll must divide"),
        ("compact", {"unroll": 3}, "unroll must divide"),
        ("all", {"unroll": 4}, "unroll must divide"),
        ("compact", {"partition": 3}, "partition must be"),
        ("masked1", {"partition": 128}, "partition must be"),
        ("compact", {"interleave": 3}, "interleave must be"),
        ("all", {"interleave": 2}, "only the variants of SP 800-232"),
        ("fast", {"partition": 2}, "unroll cannot be combined"),
        ("masked1", {"interleave": 4}, "interleave cannot be combined"),
        ("masked1", {"unroll": 2}, "glitches would join"),
        ("masked1", {"masking": 3}, "masking must be"),
        ("masked1", {"shares": 1}, "shares must be"),
        ("masked1", {"order": 6, "shares": 7}, "order must be"),
        ("masked1", {"algorithms": 3}, "only the AEAD variants"),
        ("ti", {"partition": 2}, "ti cannot be combined"),
        ("compact", {"leveled": "true"}, "leveled needs"),
        ("masked1,order=3", {"guards": "true"}, "guards needs"),
        ("leveled1", {"gadget": "true", "partition": 4}, "gadget needs"),
    ],
)
def test_a_bad_parameter_stops_the_compiler_with_the_reason(tmp_path, config, edits, reason):
    header = parse(config).header()
    for name, value in edits.items():
        header = re.sub(rf" {name} = \w+;", f" {name} = {value};", header)
    run = compiled(tmp_path, header, "#include <ascon/front/frames/core.hpp>")
    assert re.search(f"static assertion failed: .*{reason}", run.stderr), run.stderr


@pytest.mark.parametrize("config", ["all", "tiny", "line-rate", "masked2", "leveled1", "ti"])
def test_no_array_is_cleared_by_a_loop_over_pointers(tmp_path, config):
    """Vitis HLS has refused to split an object behind one. Its front end is clang, which labels these loops."""
    clang = sys.executable, "-m", "ziglang", "clang", "-S", "-emit-llvm", "-fno-discard-value-names", "-o", "-"
    source = """
        #include <ascon/front/frames/core.hpp>
        void top(ascon::Core& now, ascon::Input& in, ascon::Core& next) { step(now, in, next); }
        struct Rows { ascon::State rows[4]; };
        void planted(Rows& rows) { rows = Rows{}; }
    """
    run = compiled(tmp_path, parse(config).header(), source, "-D__SYNTHESIS__", compiler=clang)
    assert run.returncode == 0, run.stderr
    functions = [text.partition("(")[0] for text in run.stdout.split("\ndefine ") if "arrayinit.body" in text]
    assert len(functions) == 1 and "planted" in functions[0], functions
