"""The faults of test_faults.py on the packet engine, in each of its DMAs."""

import gc
import os
import signal

import ascon_hls
import pynq
import pytest
from ascon_hls import Decrypt, DeviceError, DeviceTimeout, SetupError
from ascon_hls.pynq import dma
from ascon_hls.simulated_board import SimulatedBoard
from pynq_driver import faults
from pynq_driver.faults import DMA_ERRORS, SECRET, SECRET_KEY, in_child
from pynq_driver.samples import KEY, NONCE, assert_works, leaks, noise

MESSAGE = SECRET * 60
SMALL = 1 << 14


@pytest.fixture(scope="module")
def jobs(sim):
    """Three transfers with the smallest buffers."""
    return [Decrypt(SECRET_KEY, NONCE, b"", sim.encrypt(SECRET_KEY, NONCE, b"", MESSAGE))] * 40


@pytest.mark.parametrize(
    ("cell", "fault", "message"),
    [
        *(("dma", fault, f"the DMA's {message}") for fault, message in DMA_ERRORS),
        *(("record_dma", fault, f"the record DMA's {message}") for fault, message in DMA_ERRORS),
        ("dma", "stalled-core", "did not answer within 0.1 s: it stopped taking input"),
        ("dma", "lost-tlast", "sent no TLAST"),
        ("record_dma", "lost-tlast", "sent no TLAST"),
    ],
)
def test_a_fault_is_named_and_the_next_call_is_right(board, open_device, jobs, cell, fault, message):
    device = open_device("packet8", buffer_size=SMALL, timeout=0.1)
    for beats in (0, 100, 1500):
        board.inject(fault, after_beats=beats, dma=cell)
        with pytest.raises(DeviceError, match=message):
            device.run(jobs)
        assert not leaks(board, SECRET_KEY, SECRET)
        assert device.run(jobs) == [MESSAGE] * len(jobs)


def test_a_key_that_is_lost_is_not_taken_for_loaded(board, open_device, jobs):
    device = open_device("packet")
    board.inject("send-slave-error", dma="key_dma")
    with pytest.raises(DeviceError, match=r"the key DMA's send \(MM2S\).*slave error"):
        device.run(jobs[:1])
    assert not leaks(board, SECRET_KEY)
    assert device.run(jobs[:1]) == [MESSAGE]


def test_the_hierarchy_driver_never_reprograms_the_fpga(board, jobs):
    overlay = pynq.Overlay(board.bitstream("packet"))
    with overlay.ascon as device:
        device.timeout = 0.1
        for cure in (board.repair, overlay.download):
            board.inject("stalled-core", after_beats=50)
            for _ in range(2):
                with pytest.raises(DeviceTimeout, match=r"within 0\.1 s.*download\(\)"):
                    device.run(jobs)
            assert board.activity.downloads == 1
            cure()
            assert_works(device)


def test_a_dma_that_does_not_stop_keeps_the_arrays_that_it_is_aimed_at(board, monkeypatch):
    monkeypatch.setattr(dma, "_RESET_SECONDS", 0.05)
    bitstream = board.bitstream("packet")
    device = ascon_hls.open(engine="pynq", bitstream=bitstream)
    plain, sealed = device.allocate(200, 64), device.allocate(200, 80)
    board.inject("stuck-dma", dma="record_dma")
    monkeypatch.setattr(dma.Dma, "has_received", lambda _: signal.default_int_handler(signal.SIGINT, None))
    with pytest.raises(KeyboardInterrupt):
        device.encrypt_many(
            KEY, ascon_hls.Packets.from_list([noise(16, row) for row in range(200)]), None, plain, out=sealed
        )
    with pytest.raises(DeviceTimeout, match="record_dma did not reset"):
        device.close()
    del device, plain, sealed
    gc.collect()
    assert {200 * 64, 200 * 80} <= set(map(len, board.buffers()))
    monkeypatch.undo()
    with ascon_hls.open(engine="pynq", bitstream=bitstream) as device:
        assert_works(device)


def test_ctrl_c_at_every_access_to_the_board(board, open_device, jobs, monkeypatch):
    device = open_device("packet8", buffer_size=SMALL)
    assert faults.interrupt_at_every_access(board, device, monkeypatch, lambda: device.run(jobs[:20])) > 60


def test_ctrl_c_ends_the_wait_for_a_stalled_core(board, open_device, jobs):
    device = open_device("packet")
    faults.interrupt_a_stalled_core(board, lambda: device.run(jobs))
    faults.assert_recovered(board, device)


@pytest.mark.parametrize("fault", ["stalled-core", "receive-slave-error"])
def test_the_next_process_recovers_from_a_killed_one(jobs, fault):
    with SimulatedBoard(shared=True) as board:
        bitstream = board.bitstream("packet8")

        def die_in_the_middle():
            device = ascon_hls.open(engine="pynq", bitstream=bitstream, buffer_size=SMALL)
            board.inject(fault, after_beats=300)
            dma.time.sleep = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
            device.run(jobs)

        assert in_child(die_in_the_middle) == -signal.SIGKILL
        assert leaks(board, SECRET_KEY)
        board.repair()
        with pynq.Overlay(bitstream, download=False).ascon as device:
            assert device.run(jobs) == [MESSAGE] * len(jobs)
        assert board.activity.downloads == 1


def test_another_process_can_neither_open_nor_use_an_open_device():
    with SimulatedBoard(shared=True) as board:
        bitstream = board.bitstream("packet")
        with ascon_hls.open(engine="pynq", bitstream=bitstream) as device:

            def intrude():
                with pytest.raises(SetupError, match=f"in use by process {os.getppid()}"):
                    ascon_hls.open(engine="pynq", bitstream=bitstream)
                with pytest.raises(DeviceError, match="fork"):
                    device.encrypt(KEY, NONCE, b"", b"")
                device.close()

            before = board.activity
            assert in_child(intrude) == 0
            assert board.activity == before
            assert_works(device)
