"""Source that has no meaning as logic is refused, with its line."""

import pytest
from ascon_hls.rtl.lower import LoweringError, lower
from ascon_hls.toolchain import sources
from ascon_hls.toolchain.tools import ToolError

TEMPLATE = """#include <ap_axi_sdata.h>
#include <hls_stream.h>
using Beat = ap_axiu<64, 0, 0, 0>;
{declarations}
extern "C" void top(hls::stream<Beat>& s_axis, hls::stream<Beat>& m_axis) {{
    {read}
    uint64_t x = beat.data.to_uint64();
    {statement}
    beat.data = x;
    m_axis.write(beat);
}}
"""
DECLARATIONS, TOP, STATEMENT = 4, 5, 8
READ = "if (s_axis.empty()) return; Beat beat = s_axis.read();"


def lowered(folder, statement="", declarations="", read=READ, top="top"):
    source = folder / "my top.cpp"
    source.write_text(TEMPLATE.format(statement=statement, declarations=declarations, read=read))
    return lower(source, top, include=[sources.root() / "kernels" / "standin"])


@pytest.mark.parametrize(
    ("statement", "declarations", "line", "reason"),
    [
        ("x = x * 1.5;", "", STATEMENT, "cannot be lowered"),
        ("float f = 2; x += f;", "", STATEMENT, "'float' cannot be lowered"),
        ("x /= 3;", "", STATEMENT, "division"),
        ("x = __builtin_popcountll(x);", "", STATEMENT, "ctpop"),
        ("x = elsewhere(x);", "int elsewhere(int);", STATEMENT, "not a function defined"),
        ("x += elsewhere;", "extern int elsewhere;", STATEMENT, "not a variable defined"),
        ("while (x & 1) x = x >> 1 ^ x << 1;", "", STATEMENT, "constant bound"),
        ("for (;;) {}", "", STATEMENT, "constant bound"),
        ("x = f(x);", "int f(int n) { return n & 1 ? f(n ^ n >> 1) : n; }", DECLARATIONS, "recursion"),
        ("int a[2] = {}; int i = 2; x = a[i];", "", STATEMENT, "out of bounds"),
        ("int a[2] = {}; int* p = a; x = p[x & 1];", "", STATEMENT, "variable index"),
        ("int* p = nullptr; x = *p;", "", STATEMENT, "does not point"),
        ("x = *dangling();", "int* dangling() { int n = 1; int* p = &n; return p; }", STATEMENT, "no longer exists"),
        ("x = (uint64_t)&x;", "", STATEMENT, "ptrtoint"),
        ("auto p = f; x = p();", "int f() { return 1; }", STATEMENT, "through a pointer"),
        ('asm("nop");', "", STATEMENT, "cannot be lowered"),
        ("int a[(x & 3) + 1]; a[0] = 1; x = a[0];", "", STATEMENT, "cannot be lowered"),
        ("static uint64_t first = x; x = first;", "", STATEMENT, "constant initial value"),
        ("x = state.p != nullptr;", "struct { int* p; } state;", STATEMENT, "state_p is a pointer"),
        ("x = a.b + a_b;", "struct { int b; } a; int a_b;", TOP, "both be named a_b"),
        ("m_axis.write(beat);", "", TOP, "one beat"),
        ("if (x & 1) x = s_axis.read().data;", "", TOP, "one beat"),
    ],
)
def test_refusal_names_the_line(tmp_path, statement, declarations, line, reason):
    with pytest.raises(LoweringError, match=rf"my top\.cpp:{line}: .*{reason}"):
        lowered(tmp_path, statement, declarations)


def test_a_blocking_read_is_refused(tmp_path):
    with pytest.raises(LoweringError, match=r"check s_axis\.empty\(\)"):
        lowered(tmp_path, read="Beat beat = s_axis.read();")


def test_code_that_is_not_reached_is_not_refused(tmp_path):
    assert "endmodule" in lowered(tmp_path, "bool never = false; if (never) x = x * 1.5;")


def test_missing_top(tmp_path):
    with pytest.raises(LoweringError, match="named other"):
        lowered(tmp_path, top="other")


def test_compiler_error_is_one_line(tmp_path):
    with pytest.raises(ToolError, match=rf"^clang failed: .*my top\.cpp:{STATEMENT}:.*undeclared.*$"):
        lowered(tmp_path, "x = y;")
