"""An overlay built with CORE_FREQ: the core on PL clock 1, behind FIFOs, and the DMA on PL clock 0."""

import ascon_hls
import pynq
import pytest
from ascon_hls import DeviceError, SetupError
from ascon_hls.simulated_board import SimulatedBoard
from pynq_driver.samples import KEY, assert_works, edit_handoff, leaks, noise


def clocks(device):
    return pytest.approx((device.dma_clock_mhz, device.clock_mhz), abs=0.02)


@pytest.mark.parametrize(
    ("pll_mhz", "core_mhz", "expected"),
    [(1500, 500, (250, 500)), (1500, 10, (250, 10)), (1600, 500, (1600 / 7, 400)), (1000, 500, (250, 500))],
)
@pytest.mark.filterwarnings("ignore:Setting frequency", "ignore:PL clock")
def test_open_sets_both_clocks_whatever_the_pll(pll_mhz, core_mhz, expected):
    with SimulatedBoard(pll_mhz=pll_mhz) as board:
        bitstream = board.bitstream("nist", clock_mhz=250, core_clock_mhz=core_mhz)
        with ascon_hls.open(engine="pynq", bitstream=bitstream) as device:
            assert clocks(device) == expected


@pytest.mark.parametrize(("index", "built"), [(0, 250), (1, 375)])
def test_the_hierarchy_checks_each_clock(board, index, built):
    overlay = pynq.Overlay(board.bitstream("nist", clock_mhz=250, core_clock_mhz=375))
    setattr(pynq.Clocks, f"fclk{index}_mhz", 500)
    with pytest.raises(SetupError, match=rf"PL clock {index} runs at 500\.0 MHz, but .* built for {built}\.0"):
        _ = overlay.ascon
    setattr(pynq.Clocks, f"fclk{index}_mhz", 100)
    with pytest.warns(UserWarning, match=rf"PL clock {index} runs at 100\.0"), overlay.ascon as device:
        assert_works(device)


def test_a_second_clock_that_drives_nothing_is_left_alone(board):
    bitstream = board.bitstream("nist", clock_mhz=100)
    edit_handoff(bitstream, 'PL1_ENABLE" VALUE="0"', 'PL1_ENABLE" VALUE="1"')
    overlay = pynq.Overlay(bitstream)
    pynq.Clocks.fclk1_mhz = 500
    with overlay.ascon as device:
        assert clocks(device) == (100, 100)


@pytest.mark.parametrize("preset", ["nist", "line-rate", "tiny", "masked1"])
def test_what_waits_in_the_fifos_is_drained_after_a_fault(board, sim, preset):
    jobs = [ascon_hls.Encrypt(KEY, noise(16, size), noise(size), noise(size)) for size in (0, 1, 700, 16, 2000, 5)]
    expected = sim.run(jobs)
    bitstream = board.bitstream(preset, core_clock_mhz=500)
    with ascon_hls.open(engine="pynq", bitstream=bitstream, buffer_size=4096) as device:
        for fault in ("receive-slave-error", "send-decode-error"):
            for beats in (0, 3, 60, 200):
                board.inject(fault, after_beats=beats)
                with pytest.raises(DeviceError, match="error"):
                    device.run(jobs)
                assert not leaks(board, KEY)
                assert device.run(jobs) == expected
    assert board.activity.downloads == 1


def test_fifos_full_of_packets_are_drained_on_opening(board):
    overlay = pynq.Overlay(board.bitstream("nist", core_clock_mhz=500))
    dma = pynq.lib.dma.DMA(dict(overlay.ip_dict["ascon/dma"]))
    requests = pynq.allocate(70 * 16, "u1")
    memoryview(requests)[:] = (8 | 1 << 29).to_bytes(16, "little") * 70  # Each Status gets an answer with TLAST.
    dma.sendchannel.transfer(requests)
    assert any(dma.sendchannel.idle for _ in range(10))  # All are taken, with no receiver.
    with overlay.ascon as device:
        assert_works(device)
    assert board.activity.received > 60
