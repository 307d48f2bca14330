"""A boundary changes what Yosys maps into one LUT, and nothing else."""

import re

import pytest
from ascon_hls import rtl
from ascon_hls.rtl.lower import LoweringError, lower
from ascon_hls.targets import synth, ultrascale
from ascon_hls.toolchain import tools

SOURCE = """#include <stdint.h>
struct Pair {{ uint8_t low; bool flag; }};
extern "C" void top(uint8_t a, uint8_t b, uint8_t c, uint8_t& y, bool& never) {{
    static Pair ram[16];
    static bool stuck;
#pragma HLS BIND_STORAGE variable = ram type = ram_s2p impl = bram
    Pair pair{{static_cast<uint8_t>((a ^ b) & 15), stuck}};
{pragma}
    y = pair.low & c;
    never = pair.flag;
}}
"""
BOUNDARY = "#pragma ascon_hls boundary variable = pair"


def lowered(folder, pragma, name="top.v"):
    (folder / "top.cpp").write_text(SOURCE.format(pragma=pragma))
    (folder / name).write_text(lower(folder / "top.cpp", "top", roots=[folder], trim=True))
    return folder / name


def test_no_lut_reaches_across_and_the_netlist_is_flat(tmp_path):
    plain, apart = lowered(tmp_path, "", "plain.v"), lowered(tmp_path, BOUNDARY)
    areas = [ultrascale.synthesize([file], "top") for file in (plain, apart)]
    assert [(area.luts, area.levels) for area in areas] == [(4, 1), (8, 2)]


def test_constants_pass_and_other_readers_see_one_module(tmp_path):
    file = lowered(tmp_path, BOUNDARY)
    assert re.findall(r"top_boundary #\((\d+)\)", file.read_text()) == ["4"]
    assert "assign never = 1'h0;" in file.read_text()
    tools.run("Verilator", ["verilator", "--lint-only", "-Wall", file])
    cells = synth.module(synth.yosys([file], ["proc; flatten; opt_clean"]), "top")["cells"].values()
    assert {cell["type"] for cell in cells} - {"$scopeinfo"} == {"$xor", "$and"}


def test_two_renamed_cores_share_a_design_in_yosys(tmp_path):
    for name in ("one", "two"):
        (tmp_path / f"{name}.v").write_text(rtl.renamed(lowered(tmp_path, BOUNDARY), name))
    assert "top_boundary" not in (tmp_path / "one.v").read_text()
    netlist = synth.yosys([tmp_path / "one.v", tmp_path / "two.v"], ["hierarchy -check"])
    assert synth.module(netlist, "one") and synth.module(netlist, "two")


@pytest.mark.parametrize(
    ("pragma", "reason"),
    [
        ("#pragma ascon_hls boundary", "variable = NAME"),
        ("#pragma ascon_hls boundry variable = pair", "variable = NAME"),
        (f"{BOUNDARY} off", "variable = NAME"),
        ("#pragma ascon_hls boundary variable = ram", "in a RAM"),
    ],
)
def test_a_wrong_pragma_is_refused_with_its_line(tmp_path, pragma, reason):
    with pytest.raises(LoweringError, match=rf"^top\.cpp:8: .*{reason}"):
        lowered(tmp_path, pragma)
