"""The board as PYNQ's own DMA driver sees it."""

from pathlib import Path

import numpy as np
import pynq
import pytest
from ascon_hls import DeviceError, SetupError
from ascon_hls.simulated_board import SimulatedBoard
from pynq.lib.dma import DMA

STATUS = (8).to_bytes(16, "little")
LAST_STATUS = (8 | 1 << 29).to_bytes(16, "little")
PENDING = b"\x02\x01AH"


@pytest.fixture
def dma(board):
    dma = DMA(dict(pynq.Overlay(board.bitstream("nist")).ip_dict["ascon/dma"]))
    yield dma
    reset(dma)


def reset(dma):
    dma.write(0x00, 4)
    assert any(not dma.read(0x30) & 4 for _ in range(10))


def filled(data):
    buffer = pynq.allocate(len(data), "u1")
    buffer[:] = np.frombuffer(data, "u1")
    return buffer


def test_a_packet_ends_at_tlast_and_shows_only_after_invalidate(dma):
    reply = pynq.allocate(64, "u1")
    dma.recvchannel.transfer(reply)
    dma.sendchannel.transfer(filled(STATUS + LAST_STATUS))
    assert not dma.recvchannel.idle
    dma.sendchannel.wait()
    assert dma.recvchannel.idle and not reply.any()
    dma.recvchannel.wait()
    assert dma.recvchannel.transferred == 32
    assert bytes(reply[16:20]) == PENDING


def test_the_dma_does_not_see_what_is_not_flushed(board):
    buffer = filled(b"data")
    assert board.buffers() == [bytes(4)]
    buffer[2:].flush()
    assert board.buffers() == [b"\0\0ta"]
    buffer.freebuffer()
    assert (board.buffers(), board.activity.dirty_frees) == ([], 1)


def test_a_long_packet_is_an_error_that_only_a_reset_clears(dma):
    dma.recvchannel.transfer(pynq.allocate(16, "u1"))
    dma.sendchannel.transfer(filled(STATUS + LAST_STATUS))
    with pytest.raises(RuntimeError, match="Internal Error"):
        dma.recvchannel.wait()
    dma.write(0x30, 1)
    assert not dma.recvchannel.running
    reset(dma)
    assert (dma.read(0x04), dma.read(0x34)) == (1, 1)
    dma.recvchannel.start()
    assert dma.recvchannel.running and not dma.recvchannel.idle


def test_an_unarmed_receiver_holds_the_sender_up(dma):
    dma.sendchannel.transfer(filled(STATUS * 99 + LAST_STATUS))
    assert not any(dma.sendchannel.idle for _ in range(10))
    dma.recvchannel.transfer(pynq.allocate(1600, "u1"))
    dma.recvchannel.wait()
    assert dma.recvchannel.transferred == 1600 and dma.sendchannel.idle


def test_clearing_the_run_bit_does_not_stop_an_open_transfer(dma):
    dma.recvchannel.transfer(pynq.allocate(16, "u1"))
    dma.write(0x30, 0)
    assert all(dma.recvchannel.running for _ in range(10))


def test_freeing_a_buffer_under_the_dma_is_counted():
    with SimulatedBoard() as board:
        dma = DMA(dict(pynq.Overlay(board.bitstream("nist")).ip_dict["ascon/dma"]))
        with pynq.allocate(16, "u1") as buffer:
            dma.recvchannel.transfer(buffer)
        assert board.activity.unsafe_frees == 1


def test_what_would_hang_a_board_is_an_error(board):
    with pytest.raises(DeviceError, match="0xa0000004"):
        pynq.MMIO(0xA000_0000, 64).read(4)


def test_a_bitstream_needs_its_own_record(board):
    bitstream = board.bitstream("nist")
    Path(bitstream).write_bytes(b"another build")
    with pytest.raises(SetupError, match=r"ascon\.json"):
        pynq.Overlay(bitstream)
