import contextlib
import gc
import os
import signal

import ascon_hls
import pynq
import pytest
from ascon_hls import DeviceError, DeviceTimeout, SetupError
from ascon_hls.pynq import dma
from ascon_hls.simulated_board import SimulatedBoard
from pynq_driver import faults
from pynq_driver.faults import DMA_ERRORS, SECRET, SECRET_KEY, in_child
from pynq_driver.samples import KEY, NONCE, assert_works, leaks

MESSAGE = SECRET * 600
# One preset for each kind of datapath.
DATAPATHS = sorted(
    {
        (c.masking, c.interleave > 1): name for name, c in reversed(ascon_hls.config.presets_of("frames").items())
    }.values()
)


@pytest.fixture(scope="module")
def sealed(sim):
    return sim.encrypt(SECRET_KEY, NONCE, b"", MESSAGE)


@pytest.mark.parametrize("preset", DATAPATHS)
@pytest.mark.parametrize(
    ("fault", "message"),
    [*DMA_ERRORS, ("stalled-core", "did not answer within 0.1 s: it stopped taking input")],
)
def test_a_fault_is_named_and_the_next_call_is_right(board, open_device, sealed, preset, fault, message):
    device = open_device(preset, buffer_size=4096, timeout=0.1)
    for beats in (0, 2, 100, 400):
        board.inject(fault, after_beats=beats)
        with pytest.raises(DeviceError, match=message):
            device.decrypt(SECRET_KEY, NONCE, b"", sealed)
        assert not leaks(board, SECRET_KEY, SECRET)
        assert device.decrypt(SECRET_KEY, NONCE, b"", sealed) == MESSAGE
    assert (board.activity.downloads > 1) == (fault == "stalled-core")


def test_old_answers_are_drained_wherever_a_job_was_cut_off(board, open_device):
    device = open_device()
    start = board.activity
    for beats in range(16):
        board.inject("receive-slave-error", after_beats=beats)
        with contextlib.suppress(DeviceError):
            device.encrypt(SECRET_KEY, NONCE, b"", SECRET * 4)
        board.repair()
        assert_works(device)
    # An old packet that ends in TLAST takes a receive of its own.
    assert board.activity.received - start.received > board.activity.sent - start.sent


def test_a_lost_tlast_times_out(board, open_device):
    device = open_device(timeout=0.1)
    board.inject("lost-tlast")
    with pytest.raises(DeviceTimeout, match="no TLAST"):
        device.hash(b"")
    assert_works(device)


def test_the_hierarchy_driver_never_reprograms_the_fpga(board):
    overlay = pynq.Overlay(board.bitstream("nist"))
    with overlay.ascon as device:
        device.timeout = 0.1
        for cure in (board.repair, overlay.download):
            board.inject("stalled-core", after_beats=50)
            for _ in range(2):
                with pytest.raises(DeviceTimeout, match=r"download\(\)"):
                    device.hash(MESSAGE)
            assert board.activity.downloads == 1
            cure()
            assert_works(device)


def test_a_dma_that_does_not_stop_keeps_its_buffers(board, monkeypatch):
    monkeypatch.setattr(dma, "_RESET_SECONDS", 0.05)
    bitstream = board.bitstream("nist")
    device = ascon_hls.open(engine="pynq", bitstream=bitstream)
    board.inject("stuck-dma")
    with pytest.raises(DeviceTimeout, match="did not reset"):
        device.close()
    del device
    gc.collect()
    assert len(board.buffers()) == 4
    with ascon_hls.open(engine="pynq", bitstream=bitstream) as device:
        assert_works(device)


@pytest.mark.parametrize("preset", DATAPATHS)
def test_ctrl_c_at_every_access_to_the_board(board, open_device, sim, monkeypatch, preset):
    device = open_device(preset, buffer_size=1024)
    sealed = sim.encrypt(SECRET_KEY, NONCE, b"", SECRET * 70)
    accesses = faults.interrupt_at_every_access(
        board, device, monkeypatch, lambda: device.decrypt(SECRET_KEY, NONCE, b"", sealed)
    )
    assert accesses > 30


def test_ctrl_c_ends_the_wait_for_a_stalled_core(board, open_device):
    device = open_device()
    faults.interrupt_a_stalled_core(board, lambda: device.encrypt(SECRET_KEY, NONCE, b"", MESSAGE))
    faults.assert_recovered(board, device)


@pytest.mark.parametrize("preset", DATAPATHS)
@pytest.mark.parametrize("fault", ["stalled-core", "receive-slave-error"])
def test_the_next_process_recovers_from_a_killed_one(sealed, preset, fault):
    with SimulatedBoard(shared=True) as board:
        bitstream = board.bitstream(preset)

        def die_in_the_middle():
            device = ascon_hls.open(engine="pynq", bitstream=bitstream, buffer_size=4096)
            board.inject(fault, after_beats=300)
            dma.Dma.stop = dma.time.sleep = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
            device.decrypt(SECRET_KEY, NONCE, b"", sealed)

        assert in_child(die_in_the_middle) == -signal.SIGKILL
        assert leaks(board, SECRET)
        board.repair()
        with pynq.Overlay(bitstream, download=False).ascon as device:
            assert device.decrypt(SECRET_KEY, NONCE, b"", sealed) == MESSAGE
        assert board.activity.downloads == 1


def test_another_process_can_neither_open_nor_use_an_open_device():
    with SimulatedBoard(shared=True) as board:
        bitstream = board.bitstream("nist")
        with ascon_hls.open(engine="pynq", bitstream=bitstream) as device:

            def intrude():
                with pytest.raises(SetupError, match=f"in use by process {os.getppid()}"):
                    ascon_hls.open(engine="pynq", bitstream=bitstream)
                with pytest.raises((DeviceError, RuntimeError), match="fork"):
                    device.encrypt(KEY, NONCE, b"", b"")
                device.close()

            before = board.activity
            assert in_child(intrude) == 0
            assert board.activity == before
            assert_works(device)
        assert in_child(lambda: assert_works(ascon_hls.open(engine="pynq", bitstream=bitstream))) == 0
