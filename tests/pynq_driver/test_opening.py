import shutil
from pathlib import Path

import ascon_hls
import pynq
import pytest
from ascon_hls import DeviceError, SetupError
from ascon_hls.pynq.hierarchy import AsconHierarchy
from ascon_hls.simulated_board import SimulatedBoard
from ascon_hls.simulated_board.logic import Logic
from pynq_driver.samples import assert_works, edit_handoff

SOBEL = Path(__file__).parents[3] / "shared/vendor-reports/kv260_2023.2_axi_dma.hwh"


def open_bitstream(bitstream, **options):
    return ascon_hls.open(engine="pynq", bitstream=bitstream, **options)


def test_an_overlay_binds_the_driver_and_reopens_it_after_close(board):
    overlay = pynq.Overlay(board.bitstream("nist"))
    for _ in range(2):
        with overlay.ascon as device:
            assert isinstance(device, AsconHierarchy)
            assert overlay.ascon is device
            assert_works(device)


def test_a_nested_hierarchy_with_a_core_from_make_ip_is_bound(board):
    bitstream = board.bitstream("fast")
    edit_handoff(bitstream, 'FULLNAME="/ascon/', 'FULLNAME="/link/crypto/')
    edit_handoff(bitstream, "hls:ascon_core:", "hls:ascon_core_fast:")
    overlay = pynq.Overlay(bitstream)
    assert not isinstance(overlay.link, AsconHierarchy)
    for _ in range(2):
        with overlay.link.crypto as device:
            assert_works(device)


def test_a_core_outside_any_hierarchy_is_opened(board):
    bitstream = board.bitstream("nist")
    edit_handoff(bitstream, 'FULLNAME="/ascon/', 'FULLNAME="/')
    with open_bitstream(Path(bitstream)) as device:
        assert_works(device)


def test_a_driver_leaves_the_registers_of_a_later_overlay_alone(board):
    first = pynq.Overlay(board.bitstream("nist")).ascon
    other = board.bitstream("compact")
    edit_handoff(other, '"0xA000', '"0xB000')
    overlay = pynq.Overlay(other)
    with pytest.raises(DeviceError, match="another overlay"):
        first.hash(b"")
    first.close()
    with overlay.ascon as second:
        assert_works(second)


def test_a_notebook_cell_that_loads_the_overlay_can_run_again(board):
    bitstream = board.bitstream("nist")
    first, second = (pynq.Overlay(bitstream).ascon for _ in range(2))
    first.close()
    with second:
        assert_works(second)


def test_a_second_device_is_refused_before_the_fpga_is_touched(board, open_device):
    device = open_device()
    with pytest.raises(SetupError, match="already open"):
        open_device()
    with pytest.raises(SetupError, match="already open"):
        _ = pynq.Overlay(str(device.bitstream), download=False).ascon
    assert board.activity.downloads == 1
    assert_works(device)


def test_a_dropped_device_gives_the_fpga_up(board):
    bitstream = board.bitstream("nist")
    assert_works(open_bitstream(bitstream))
    assert_works(pynq.Overlay(bitstream).ascon)
    open_bitstream(bitstream).close()


def test_a_bitstream_without_the_core_is_refused_by_name_and_not_loaded(board):
    bitstream = board.bitstream("nist")
    edit_handoff(bitstream, "ascon_hls:hls:ascon_core", "xilinx.com:hls:sobel")
    with pytest.raises(SetupError, match=r"ascon\.bit has no Ascon core .* it holds ascon/dma"):
        open_bitstream(bitstream)
    assert board.activity.downloads == 0
    assert not isinstance(pynq.Overlay(bitstream).ascon, AsconHierarchy)


@pytest.mark.skipif(not SOBEL.exists(), reason="needs a handoff file that Vivado wrote")
def test_a_design_from_vivado(board, tmp_path):
    bitstream = tmp_path / "sobel.bit"
    shutil.copy(SOBEL, bitstream.with_suffix(".hwh"))
    ours = Path(board.bitstream("nist", clock_mhz=100))
    for suffix in (".bit", ".json"):
        shutil.copy(ours.with_suffix(suffix), bitstream.with_suffix(suffix))
    with pytest.raises(SetupError, match=r"sobel\.bit has no Ascon core .* sobel_0"):
        open_bitstream(bitstream)
    edit_handoff(bitstream, "xilinx.com:hls:sobel", "ascon_hls:hls:ascon_core")
    edit_handoff(bitstream, 'tdata_width" VALUE="8"', 'tdata_width" VALUE="128"')
    with open_bitstream(bitstream) as device:
        assert device.clock_mhz == pytest.approx(100, abs=0.01)
        assert_works(device)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"c_include_sg" VALUE="0"', '"c_include_sg" VALUE="1"', "c_include_sg=0 on ascon/dma"),
        ('mm2s_tdata_width" VALUE="128"', 'mm2s_tdata_width" VALUE="32"', "tdata_width=128 on ascon/dma, not 32"),
        ('"c_sg_length_width" VALUE="26"', '"c_sg_length_width" VALUE="8"', "need 512 bytes"),
        ('FULLNAME="/ascon/dma', 'FULLNAME="/dma', "needs one AXI DMA"),
        ("</EDKSYSTEM>", "", "cannot read"),
    ],
)
def test_a_design_that_cannot_be_driven_is_refused(board, open_device, old, new, message):
    bitstream = board.bitstream("nist")
    edit_handoff(bitstream, old, new)
    with pytest.raises(SetupError, match=message):
        open_bitstream(bitstream)
    assert_works(open_device())


def test_a_buffer_out_of_the_reach_of_the_dma_is_refused(open_device, monkeypatch):
    monkeypatch.setattr("ascon_hls.simulated_board.memory._FIRST_ADDRESS", 0x8_0000_0000)
    with pytest.raises(SetupError, match="0x800000000, beyond the 32 address bits"):
        open_device()


def test_missing_files_are_named(board):
    bitstream = Path(board.bitstream("nist"))
    with pytest.raises(OSError, match=r"other\.bit"):
        open_bitstream(bitstream.with_name("other.bit"))
    with pytest.raises(SetupError, match=r"name the \.bit file"):
        open_bitstream(bitstream.with_suffix(".hwh"))
    bitstream.with_suffix(".hwh").unlink()
    with pytest.raises(SetupError, match=r"ascon\.hwh is missing"):
        open_bitstream(bitstream)


def test_without_a_board_there_is_no_fallback():
    with pytest.raises(SetupError, match="finds no board"):
        open_bitstream("ascon.bit")


@pytest.mark.parametrize("timeout", [0, -1, float("inf"), float("nan")])
def test_a_deadline_cannot_be_switched_off(open_device, timeout):
    with pytest.raises(ValueError, match="timeout"):
        open_device(timeout=timeout)


def tamper_with_output(monkeypatch, change):
    clock = Logic._clock

    def tampered(*arguments):
        taken, output, last = clock(*arguments)
        return taken, b"".join(change(output[at : at + 16]) for at in range(0, len(output), 16)), last

    monkeypatch.setattr(Logic, "_clock", tampered)


def test_another_format_version_is_refused_by_name(open_device, monkeypatch):
    tamper_with_output(monkeypatch, lambda beat: beat.replace(b"\x01AH", b"\x02AH"))
    with pytest.raises(SetupError, match=r"ascon\.bit.*version 2"):
        open_device()


def test_a_core_that_computes_wrongly_is_refused(board, open_device, monkeypatch):
    tamper_with_output(monkeypatch, lambda beat: beat if beat[2:4] == b"AH" else bytes([beat[0] ^ 1]) + beat[1:])
    with pytest.raises(SetupError, match="known-answer test of Ascon-AEAD128"):
        open_device()
    monkeypatch.undo()
    assert_works(open_device())


@pytest.mark.parametrize("pll_mhz", [1000, 1600])
@pytest.mark.filterwarnings("ignore:Setting frequency", "ignore:PL clock")
def test_open_sets_the_clock_whatever_the_pll(pll_mhz):
    with SimulatedBoard(pll_mhz=pll_mhz) as board, open_bitstream(board.bitstream("nist", clock_mhz=250)) as device:
        assert device.clock_mhz == pytest.approx({1000: 250, 1600: 1600 / 7}[pll_mhz], abs=0.01)


def test_the_hierarchy_refuses_a_fast_clock_and_warns_of_a_slow_one(board):
    overlay = pynq.Overlay(board.bitstream("nist", clock_mhz=250))
    pynq.Clocks.fclk0_mhz = 300
    with pytest.raises(SetupError, match=r"runs at 300\.0 MHz, but .* built for 250\.0"):
        _ = overlay.ascon
    pynq.Clocks.fclk0_mhz = 100
    with pytest.warns(UserWarning, match=r"runs at 100\.0 MHz"), overlay.ascon as device:
        assert_works(device)
