"""What the driver asks of a transport: keys, rows in place, wiping, and recovery from faults."""

import ctypes
import mmap
import sys

import ascon_hls
import numpy as np
import pytest
from ascon_hls import Device, DeviceError, DeviceTimeout, Encrypt, SetupError
from ascon_hls.api.packet_driver import PacketDriver
from ascon_hls.engines.packet_model import PacketIo, PacketModel, Stream
from ascon_hls.engines.packet_transport import PacketTransport
from ascon_hls.toolchain.models import native_model
from support import expected

KEY, NONCE = bytes(range(1, 17)), bytes(range(16, 32))
JOB = Encrypt(KEY, NONCE, b"header", b"a secret")


def noise(*shape):
    return np.random.default_rng(shape).integers(0, 256, shape, np.uint8)


def view(span):
    return memoryview(span.buffer)[span.start : span.start + span.size]


def stream(span):
    address = ctypes.addressof(ctypes.c_char.from_buffer(span.buffer))
    return Stream(address + span.start, span.size, packets=span.size > 0)


class Board(PacketTransport):
    """A model behind the interface that boards use. `fault` meets the next transfer, once that has ended."""

    name = "board"
    buffer_size = longest_span = 1 << 14
    fault = None
    closed = False

    def __init__(self, config="packet8,algorithms=nist"):
        self.model = PacketModel(native_model(config))
        self.buffers, self.transfers, self.key_records = [], [], []

    def allocate(self, size):
        self.buffers.append(mmap.mmap(-1, size))
        return self.buffers[-1]

    def submit(self, transfer):
        assert all(span.size <= self.longest_span and span.start % 16 == span.size % 16 == 0 for span in transfer)
        self.transfers.append(transfer)
        self.key_records += [bytes(view(transfer.keys)[at : at + 32]) for at in range(0, transfer.keys.size, 32)]
        self.model.io = PacketIo(stream(transfer.keys))
        assert self.model.run(100_000)
        self.model.io = PacketIo(Stream(), *map(stream, transfer[1:]))

    def wait(self, seconds):
        assert self.model.run(10_000_000)
        assert self.model.io.output.done == self.transfers[-1].output.size
        fault, self.fault = self.fault, None
        return fault is None or fault(self.transfers[-1]) is not False

    def reset(self):
        self.model.reset()

    def close(self):
        self.closed = True

    def stored_keys(self):
        return [record[:16] for record in self.key_records if record[25] & 1]

    def is_wiped(self):
        return not any(any(buffer[:]) for buffer in self.buffers)


@pytest.fixture
def board():
    return Board()


@pytest.fixture
def dev(board):
    with Device(PacketDriver(board)) as device:
        yield device


def test_a_key_is_sent_once_and_erased_on_close(board, dev):
    for _ in range(3):
        assert dev.run([JOB, JOB]) == [expected(JOB)] * 2
    assert board.stored_keys() == [KEY]
    assert board.is_wiped()
    dev.close()
    assert board.key_records[-16:] == [bytes(24) + bytes([slot]) + bytes(7) for slot in range(16)]
    assert board.closed


def test_the_key_that_was_used_longest_ago_makes_way(board, dev):
    keys = [bytes([number]) * 16 for number in range(17)]
    for key in [*keys[:16], keys[0], keys[16], keys[0], *keys[2:], keys[1]]:
        assert dev.encrypt(key, NONCE, None, b"") == expected(Encrypt(key, NONCE, None, b""))
    assert board.stored_keys() == [*keys, keys[1]]


@pytest.mark.parametrize("header", [0, 14])
@pytest.mark.parametrize("size", [64, 21, [700, 0, 16, 33] * 100], ids=["64", "21", "mixed"])
def test_allocated_rows_are_used_in_place(board, dev, header, size):
    count, nonces, headers = 400, noise(400, 16), noise(400, header)
    rows, sealed, opened = (dev.allocate(count, np.add(size, tag).tolist(), headroom=header) for tag in (0, 16, 0))
    for index in range(count):
        rows[index][:] = index % 251
    homes, first = board.buffers[-3:], len(board.transfers)

    dev.encrypt_many(KEY, nonces, headers, rows, out=sealed)
    with ascon_hls.open("sim", "compact") as other:
        assert list(map(bytes, sealed)) == list(map(bytes, other.encrypt_many(KEY, nonces, headers, rows)))
    sealed[399][0] ^= 1
    _, ok = dev.decrypt_many(KEY, nonces, headers, sealed, out=opened)
    assert np.flatnonzero(~ok).tolist() == [399]
    assert list(map(bytes, opened)) == [*list(map(bytes, rows))[:399], bytes(len(rows[399]))]

    used = [(homes.index(t.packets.buffer), homes.index(t.output.buffer)) for t in board.transfers[first:]]
    assert set(used) == {(0, 1), (1, 2)}
    assert len(used) > 2


@pytest.mark.parametrize(("longest_span", "counts"), [(1 << 30, [128, 22]), (1 << 16, [64, 64, 22])])
def test_a_transfer_in_place_is_longer_than_the_buffers_if_the_dma_allows(longest_span, counts):
    board = Board()
    board.longest_span = longest_span
    with ascon_hls.Device(PacketDriver(board)) as dev:
        rows, first = dev.allocate(150, 1008), len(board.transfers)
        sealed = dev.encrypt_many(KEY, noise(150, 16), None, rows, out=dev.allocate(150, 1024))
        assert [transfer.results.size // 32 for transfer in board.transfers[first:]] == counts
        assert dev.decrypt_many(KEY, noise(150, 16), None, np.array(sealed))[1].all()


def test_rows_that_are_not_laid_out_as_packets_are_copied_and_their_neighbours_kept(dev):
    nonces, rows, sealed = noise(8, 16), dev.allocate(16, 48), dev.allocate(16, 64)
    rows[:] = noise(16, 48)
    for header, part, size in [(b"no headroom", np.s_[:8], 48), (b"", np.s_[::2], 48), (b"", np.s_[4:12], 40)]:
        sealed[:] = 0xEE
        wanted = sealed.copy()
        for nonce, row, into in zip(nonces, rows[part, :size], wanted[part, : size + 16], strict=True):
            into[:] = list(expected(Encrypt(KEY, nonce, header, row)))
        dev.encrypt_many(KEY, nonces, header, rows[part, :size], out=sealed[part, : size + 16])
        assert (sealed == wanted).all()


def test_output_beside_its_input_is_copied(board, dev):
    rows = dev.allocate(16, 32)
    rows[:8] = noise(8, 32)
    dev.hash_many(rows[:8], out=rows[8:])
    assert list(map(bytes, rows[8:])) == [expected(ascon_hls.Hash(row)) for row in noise(8, 32)]
    assert board.transfers[-1].packets.buffer is board.buffers[-1] is not board.transfers[-1].output.buffer


def test_a_failed_row_that_the_core_has_not_zeroed_is_a_fault(board, dev):
    opened = dev.allocate(2, 16)
    board.fault = lambda transfer: view(transfer.output).__setitem__(20, 1)
    with pytest.raises(DeviceError, match="packet 1 has failed, but did not come out as zeros"):
        dev.decrypt_many(KEY, noise(2, 16), None, noise(2, 32), out=opened)
    assert not opened.any()


def test_no_python_runs_for_each_packet_even_with_a_key_each():
    count, calls = 3000, []
    keys, nonces, rows = noise(count, 16), noise(count, 16)[::-1], noise(count, 20)
    with ascon_hls.open("sim", "packet8") as device, ascon_hls.open("sim", "compact") as other:
        wanted = other.encrypt_many(keys, nonces, None, rows)
        sys.setprofile(lambda frame, event, _: calls.append(frame.f_code.co_name) if event == "call" else None)
        sealed = device.encrypt_many(keys, nonces, None, rows)
        sys.setprofile(None)
    assert (sealed == wanted).all()
    # Polls follow the time, and not the packets.
    assert len([name for name in calls if name not in ("_poll", "_check_open", "_check_not_abandoned")]) < 150


def changing(byte, value):
    def fault(transfer):
        view(transfer.results)[byte] = value

    return fault


def raising(error):
    def fault(transfer):
        raise error

    return fault


@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        (changing(0, 0xFF), DeviceError, "packet 0 does not answer it"),
        (changing(16, 9), DeviceError, "for packet 9"),
        (changing(18, 2), DeviceError, "verdict 2"),
        (changing(20, 0), DeviceError, "missing or damaged"),
        (changing(22, 1), DeviceError, "and 1 bytes"),
        (changing(29, 2), DeviceError, "another build"),
        (raising(DeviceError("a bus error")), DeviceError, "a bus error"),
        (raising(KeyboardInterrupt()), KeyboardInterrupt, None),
        (lambda transfer: False, DeviceTimeout, "within 0 s"),
    ],
)
def test_a_fault_leaves_nothing_behind_and_the_next_call_works(board, fault, error, message):
    with Device(PacketDriver(board)) as device:
        board.timeout, board.fault = 0, fault
        with pytest.raises(error, match=message):
            device.run([JOB] * 600)
        assert board.is_wiped()
        assert not board.key_records[-1][25]
        assert device.run([JOB]) == [expected(JOB)]


def test_a_reset_behind_the_drivers_back_fails_one_call(board, dev):
    dev.run([JOB])
    board.model.reset()
    with pytest.raises(DeviceError, match="lost its keys"):
        dev.run([JOB])
    assert dev.run([JOB]) == [expected(JOB)]


def test_another_build_is_refused_until_the_first_is_back(board, dev):
    first, board.model = board.model, PacketModel(native_model("packet"))
    for message in ("another build", "no longer the build"):
        with pytest.raises(DeviceError, match=message):
            dev.run([JOB])
    board.model = first
    assert dev.run([JOB]) == [expected(JOB)]


@pytest.mark.parametrize(
    ("byte", "value", "message"),
    [(20, 0, "like a packet engine"), (19, 3, "version 3"), (31, 4, "flag 2"), (25, 1, "does not know")],
)
def test_an_unknown_core_is_refused(board, byte, value, message):
    board.fault = changing(byte, value)
    with pytest.raises(SetupError, match=message):
        PacketDriver(board)
    assert board.closed


def test_a_board_that_is_no_longer_ours_is_left_alone(board, dev):
    board.check = lambda: raising(DeviceError("it belongs to the parent"))(None)
    sent = len(board.transfers)
    with pytest.raises(DeviceError, match="parent"):
        dev.run([JOB])
    dev.close()
    assert (len(board.transfers), board.closed) == (sent, True)
