"""The packet engine's overlay: calls, arrays in place, and keys."""

import gc
import sys
import types

import ascon_hls
import numpy as np
import pynq
import pytest
from ascon_hls import DeviceError, SetupError
from ascon_hls.pynq.transport import DmaTransport
from ascon_hls.simulated_board.packet_logic import PacketLogic
from pynq_driver.samples import KEY, NONCE, assert_works, edit_handoff, leaks, noise

SECRET_KEY, SECRET = noise(16, 1), noise(16, 2)
SMALL = 1 << 14


def rows(count, size, seed=0):
    return np.frombuffer(noise(count * size, seed), np.uint8).reshape(count, size)


@pytest.fixture
def transfers(monkeypatch):
    """Each transfer that is submitted, as the device addresses and sizes of its spans."""
    seen, submit = [], DmaTransport.submit

    def recording(transport, transfer):
        places = {port: (buffer.device_address + start, size) for port, (buffer, start, size) in transfer.items()}
        seen.append({"keys": (0, 0), **places})
        submit(transport, transfer)

    monkeypatch.setattr(DmaTransport, "submit", recording)
    return seen


@pytest.mark.parametrize("preset", ["packet", "packet8"])
def test_arrays_agree_with_a_frames_core(board, open_device, sim, preset):
    device = open_device(preset, buffer_size=SMALL)
    assert str(device.config) == preset
    keys, nonces, headers, plain = rows(700, 16, 1), rows(700, 16, 2), rows(700, 14, 3), rows(700, 61, 4)
    sealed = np.array(device.encrypt_many(keys, nonces, headers, plain))
    assert np.array_equal(sealed, sim.encrypt_many(keys, nonces, headers, plain))
    sealed[300, -1] ^= 1
    opened, ok = device.decrypt_many(keys, nonces, headers, sealed)
    assert np.flatnonzero(~ok).tolist() == [300] and not opened[300].any()
    assert np.array_equal(opened[ok], plain[ok])
    assert not leaks(board, bytes(keys[0]), bytes(keys[-1]), bytes(plain[-1]))


def test_the_dma_uses_allocated_arrays_where_they_lie(board, open_device, sim, transfers):
    device = open_device("packet8", buffer_size=SMALL)
    own = len(board.buffers())
    plain, sealed = device.allocate(1000, 64), device.allocate(1000, 80)
    plain[:], nonces = rows(1000, 64), rows(1000, 16, 1)
    transfers.clear()
    device.encrypt_many(SECRET_KEY, nonces, None, plain, out=sealed)
    assert np.array_equal(sealed, sim.encrypt_many(SECRET_KEY, nonces, None, plain))

    assert len(transfers) > 2 and [t["keys"][1] for t in transfers] == [32] + [0] * (len(transfers) - 1)
    for port, array in (("input", plain), ("output", sealed)):
        assert b"".join(board._hardware.read_memory(*t[port]) for t in transfers) == array.tobytes()
        array[:] = 0  # A user's array is the user's to wipe.
        board._hardware.write_memory(transfers[0][port][0], array.tobytes())
    del plain, sealed, array
    gc.collect()
    assert len(board.buffers()) == own


def test_no_span_in_place_exceeds_the_dmas_length_register(board, sim, transfers):
    with ascon_hls.open(engine="pynq", bitstream=board.bitstream("packet8", length_width=15)) as device:
        plain, sealed, nonces = device.allocate(70, 1008), device.allocate(70, 1024), rows(70, 16)
        transfers.clear()
        device.encrypt_many(KEY, nonces, None, plain, out=sealed)
        assert [t["output"][1] // 1024 for t in transfers] == [31, 31, 8]
    assert np.array_equal(sealed, sim.encrypt_many(KEY, nonces, None, plain))


def test_the_next_batch_is_prepared_while_one_runs(open_device, monkeypatch):
    device = open_device("packet8", buffer_size=SMALL)
    nonces, prepared, wait = rows(600, 16), [], DmaTransport.wait
    buffers = []
    submit = DmaTransport.submit

    def submitting(transport, transfer):
        buffers.append(transfer["descriptors"][0])
        submit(transport, transfer)

    def waiting(transport, seconds):
        others = [buffer for buffer in buffers if buffer is not buffers[-1]]
        prepared.append(bool(others) and others[-1].any())
        return wait(transport, seconds)

    monkeypatch.setattr(DmaTransport, "submit", submitting)
    monkeypatch.setattr(DmaTransport, "wait", waiting)
    device.encrypt_many(KEY, nonces, None, rows(600, 64))
    assert prepared == [False, True, False]


def verdict_with_the_first_slot(board):
    """Asks the engine itself, past the DMAs."""
    (logic,) = board._hardware._logic
    logic.core.rest()
    logic.core.offer("descriptors", bytes(32))
    logic.core.offer("input", bytes(16))
    logic.core.expect("output", 64)
    logic.core.expect("results", 32)
    logic.core.run(2000)
    return logic.core.passed("results")[18]


def test_a_key_is_loaded_once_and_erased_on_close(board, open_device, transfers):
    device = open_device("packet")
    transfers.clear()
    for nonce in rows(3, 16):
        device.encrypt(SECRET_KEY, bytes(nonce), b"", SECRET)
    assert [t["keys"][1] for t in transfers] == [32, 0, 0]
    assert not leaks(board, SECRET_KEY, SECRET)
    ok, no_key = 1, 3
    device.close()
    assert verdict_with_the_first_slot(board) == no_key
    open_device("packet")
    assert verdict_with_the_first_slot(board) == ok


def test_an_array_outlives_its_device(board):
    with ascon_hls.open(engine="pynq", bitstream=board.bitstream("packet")) as device:
        array = device.allocate(4, 64)
    array[:] = 7
    assert len(board.buffers()) == 1 and array.sum() == 7 * 256


@pytest.mark.parametrize("preset", ["packet", "compact"])
def test_no_buffer_is_a_single_page_which_could_lie_beyond_the_dmas_reach(board, sim, preset):
    assert pynq.allocate(4096, "u1").device_address >= 1 << 32
    with ascon_hls.open(engine="pynq", bitstream=board.bitstream(preset), buffer_size=512) as device:
        plain, sealed = device.allocate(2, 64), device.allocate(2, 80)
        device.encrypt_many(KEY, rows(2, 16), None, plain, out=sealed)
    assert np.array_equal(sealed, sim.encrypt_many(KEY, rows(2, 16), None, plain))


def test_a_lack_of_contiguous_memory_is_named(open_device):
    device = open_device("packet")
    with pytest.raises(SetupError, match="cannot allocate a DMA buffer"):
        device.allocate(1 << 17, 1024)
    assert_works(device)


def test_a_later_pynq_syncs_only_the_spans(board, sim, monkeypatch):
    """From 3.1 on, a buffer's handle is pyxrt's, and PYNQ's own flush ignores the range."""
    synced, allocate, base = [], board.allocate, {}
    direction = types.SimpleNamespace(XCL_BO_SYNC_BO_TO_DEVICE=board.flush, XCL_BO_SYNC_BO_FROM_DEVICE=board.invalidate)

    class Handle(int):
        def sync(self, copy, size, offset):
            synced.append(size)
            copy(self, offset, base[self] + offset, size)

    def allocating(*arguments, **options):
        buffer = allocate(*arguments, **options)
        buffer.bo, base[buffer.bo] = Handle(buffer.bo), buffer.virtual_address
        return buffer

    monkeypatch.setitem(sys.modules, "pyxrt", types.SimpleNamespace(xclBOSyncDirection=direction))
    monkeypatch.setattr(board, "allocate", allocating)
    with ascon_hls.open(engine="pynq", bitstream=board.bitstream("packet"), buffer_size=SMALL) as device:
        plain, sealed, nonces = device.allocate(600, 64), device.allocate(600, 80), rows(600, 16)
        for name in ("flush", "invalidate"):
            monkeypatch.setattr(board, name, lambda *_: pytest.fail("a whole buffer was synced"))
        device.encrypt_many(KEY, nonces, None, plain, out=sealed)
    assert np.array_equal(sealed, sim.encrypt_many(KEY, nonces, None, plain)) and max(synced) < plain.nbytes


def test_an_overlay_with_two_clocks_binds_the_driver(board):
    overlay = pynq.Overlay(board.bitstream("packet8", clock_mhz=250, core_clock_mhz=150))
    with overlay.ascon as device:
        assert (device.dma_clock_mhz, device.clock_mhz) == pytest.approx((250, 150), abs=0.01)
        assert_works(device)


def test_a_later_overlay_is_left_alone(board):
    first = pynq.Overlay(board.bitstream("packet")).ascon
    overlay = pynq.Overlay(board.bitstream("compact"))
    with pytest.raises(DeviceError, match="another overlay"):
        first.encrypt(KEY, NONCE, b"", b"")
    with overlay.ascon as second:
        first.close()
        assert_works(second)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("/ascon/key_dma", "/ascon/keys", "needs an axi_dma called key_dma beside ascon/core"),
        ("/ascon/reset_gpio", "/reset_gpio", "needs an axi_gpio called reset_gpio"),
        ('tdata_width" VALUE="256"', 'tdata_width" VALUE="128"', "tdata_width=256 on ascon/record_dma, not 128"),
        ('"c_sg_length_width" VALUE="26"', '"c_sg_length_width" VALUE="14"', "need 16384 bytes"),
    ],
)
def test_a_design_that_cannot_be_driven_is_refused(board, open_device, old, new, message):
    bitstream = board.bitstream("packet")
    edit_handoff(bitstream, old, new)
    with pytest.raises(SetupError, match=message):
        ascon_hls.open(engine="pynq", bitstream=bitstream)
    assert_works(open_device("packet"))


@pytest.mark.parametrize(
    ("port", "change", "message"),
    [
        ("results", lambda data: data.replace(b"\x02AP", b"\x03AP"), r"ascon\.bit.*version 3"),
        (
            "output",
            lambda data: data and bytes([data[0] ^ 1, data[1], data[2], data[3] ^ 1]) + data[4:],
            "known-answer",
        ),
        ("output", lambda data: data[16:] or data, r"the reply has \d+ bytes, not \d+"),
    ],
)
def test_a_core_that_answers_wrongly_is_refused(open_device, monkeypatch, port, change, message):
    clock = PacketLogic._clock

    def tampered(*arguments):
        taken, outputs = clock(*arguments)
        return taken, {name: (change(data) if name == port else data, last) for name, (data, last) in outputs.items()}

    monkeypatch.setattr(PacketLogic, "_clock", tampered)
    with pytest.raises(SetupError, match=message):
        open_device("packet")
    monkeypatch.undo()
    assert_works(open_device("packet"))
