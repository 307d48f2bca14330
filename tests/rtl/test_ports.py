"""The port driver and the handshake checker, on a folder of Verilog that breaks each rule on request."""

import pytest
from ascon_hls import Stalls
from ascon_hls._host import Model
from ascon_hls.errors import DeviceError
from ascon_hls.rtl import verilate
from ascon_hls.toolchain.tools import ToolError
from rtl.benches import HERE, exchange, start

PACKET = b"".join(bytes([0, n]) * 8 for n in range(200))


@pytest.fixture(scope="module")
def library():
    return verilate.rtl_model(HERE / "faulty_core")


@pytest.mark.parametrize(("input_percent", "output_percent"), [(80, 0), (0, 80), (50, 50)])
def test_stalls_cost_clocks_and_lose_nothing(library, input_percent, output_percent):
    clocks = []
    for seed in (1, 1, 2):
        model = Model(library)
        model.set_stalls(Stalls(seed, input_percent, output_percent))
        assert exchange(model, PACKET, len(PACKET)) == PACKET
        clocks.append(model.clocks)
    assert 600 < clocks[0] == clocks[1] != clocks[2]


def test_without_stalls_no_clock_is_added(library):
    model = Model(library)
    assert exchange(model, PACKET, 2 * len(PACKET)) == PACKET
    assert model.clocks == 400


def test_a_full_buffer_holds_the_port(library):
    model = Model(library)
    start(model, PACKET, 47)
    assert not model.run(1000)
    assert model.passed("output") == PACKET[:32]


@pytest.mark.parametrize(
    ("fault", "size", "rule"),
    [
        (1, 16, "TVALID fell"),
        (2, 16, "TDATA changed"),
        (3, 16, "TLAST changed"),
        (4, 16, "TKEEP changed"),
        (0, 8, "TKEEP is not full"),
    ],
)
def test_each_broken_rule_is_caught(library, fault, size, rule):
    model = Model(library)
    model.set_stalls(Stalls(input_percent=0, output_percent=100))
    with pytest.raises(DeviceError, match=rule):
        exchange(model, bytes([fault] * size), 16)


def test_folders_that_hold_no_core(tmp_path):
    with pytest.raises(ValueError, match="is not a folder"):
        verilate.rtl_model(tmp_path / "absent")
    with pytest.raises(ValueError, match="no Verilog files"):
        verilate.rtl_model(tmp_path)
    (tmp_path / "other.v").write_text("module other(input a); endmodule")
    with pytest.raises(ValueError, match="top module"):
        verilate.rtl_model(tmp_path)
    (tmp_path / "core.v").write_bytes((HERE / "faulty_core" / "faulty_core.v").read_bytes())
    with pytest.raises(ToolError, match=r"^Verilator failed: .*faulty_core_rom"):
        verilate.rtl_model(tmp_path)
