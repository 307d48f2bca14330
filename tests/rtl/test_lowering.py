"""The translator by itself: small C++ functions give the same results natively and as Verilog."""

import random
import re

import pytest
from ascon_hls import Stalls
from ascon_hls._host import Model
from ascon_hls.rtl import verilate
from ascon_hls.rtl.lower import lower
from rtl.benches import HERE, STANDIN, exchange, lint, run_natively

SOURCE = HERE / "functions.cpp"
FUNCTIONS = re.findall(r"case \d+: return (\w+)\(a, b\)", SOURCE.read_text())
EDGES = (0, 1, 0x7F, 0x80, 0xFF, 0x8000, 1 << 31, 1 << 63, (1 << 64) - 1)
SAMPLES = 1000


@pytest.fixture(scope="module")
def verilog():
    return lower(SOURCE, "functions", include=[STANDIN])


@pytest.fixture(scope="module")
def trimmed():
    return lower(SOURCE, "functions", include=[STANDIN], trim=True)


@pytest.fixture(scope="module")
def results(trimmed, tmp_path_factory):
    rng = random.Random(1)
    pairs = [(a, b) for a in EDGES for b in EDGES]
    pairs += [(rng.getrandbits(64), rng.getrandbits(64)) for _ in range(SAMPLES - len(pairs))]
    beats = (index << 120 | b % (1 << 56) << 64 | a for index in range(len(FUNCTIONS)) for a, b in pairs)
    request = b"".join(beat.to_bytes(16, "little") for beat in beats)

    folder = tmp_path_factory.mktemp("functions")
    (folder / "functions.v").write_text(trimmed)
    model = Model(verilate.rtl_model(folder))
    model.set_stalls(Stalls(seed=1))
    return run_natively(folder, SOURCE, "functions", [STANDIN], request), exchange(model, request, len(request))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_lowered_matches_native(results, name):
    first = FUNCTIONS.index(name) * SAMPLES
    native, lowered = ([reply[16 * i : 16 * i + 8].hex() for i in range(first, first + SAMPLES)] for reply in results)
    assert len(set(native)) > 10
    assert lowered == native


@pytest.mark.parametrize(
    "declaration",
    [
        "[0:0] state_odd = 1'h0",
        "[2:0] state_count = 3'h0",
        "[7:0] state_records_1_colour = 8'h0",
        "[7:0] state_records_0_bytes_2 = 8'h0",
        "[31:0] state_grid_1_0 = 32'h0",
        "[15:0] seeded = 16'hbeef",
    ],
)
def test_members_become_registers_under_their_own_names(verilog, declaration):
    assert f"reg {declaration};" in verilog


def test_trimming_leaves_the_bits_that_change_and_are_read(trimmed):
    assert re.findall(r"reg (\S+ state_records\w+)", trimmed) == [
        "[63:0] state_records_0_whole",
        "[0:0] state_records_1_flag",
        "[1:1] state_records_1_colour",
        "[63:0] state_records_1_whole",
        "[7:0] state_records_1_bytes_2",
    ]


def test_trimming_finds_constants_and_copies_through_arithmetic(trimmed):
    widths = {name: int(high) - int(low) + 1 for high, low, name in re.findall(r"reg \[(\d+):(\d+)] r_(\w+)", trimmed)}
    assert not widths.keys() & {"x", "never", "negative"}
    assert [widths[name] for name in ("y", "copy", "late", "sum")] == [2, 3, 3, 5]


def test_every_construct_passes_the_linter(trimmed, tmp_path):
    lint(trimmed, "functions", tmp_path)


def test_only_the_variable_that_a_pragma_names_is_reset(verilog):
    assert re.findall(r"if \(!ap_rst_n\) (\w+) <= ([^;]+)", verilog) == [
        ("seeded", "16'hbeef"),
        ("m_axis_valid", "1'h0"),
    ]


def test_the_same_source_gives_the_same_verilog(verilog):
    assert lower(SOURCE, "functions", include=[STANDIN]) == verilog
