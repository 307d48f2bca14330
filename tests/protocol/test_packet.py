"""What the packet protocol asks of a transport: keys and rows in place. And what it makes of a wrong result."""

import ascon_hls
import numpy as np
import pytest
from ascon_hls import DeviceError, Encrypt, SetupError
from support import expected
from support.tap import Tap, view

KEY, NONCE = bytes(range(1, 17)), bytes(range(16, 32))
JOB = Encrypt(KEY, NONCE, b"header", b"a secret")


def noise(*shape):
    return np.random.default_rng(shape).integers(0, 256, shape, np.uint8)


class Board(Tap):
    longest_span = 1 << 14

    def __init__(self):
        super().__init__("packet8,algorithms=nist")

    @property
    def key_records(self):
        records = b"".join(self.sent("keys"))
        return [records[at : at + 32] for at in range(0, len(records), 32)]

    def stored_keys(self):
        return [record[:16] for record in self.key_records if record[25] & 1]


def changing(port, byte, value):
    def fault(spans, size):
        view(spans[port])[byte] = value
        return size

    return fault


@pytest.fixture
def board():
    return Board()


@pytest.fixture
def dev(board):
    with board.open(1 << 14) as device:
        yield device


def test_a_key_is_sent_once_and_erased_on_close(board, dev):
    for _ in range(3):
        assert dev.run([JOB, JOB], allow_repeated_nonces=True) == [expected(JOB)] * 2
    assert board.stored_keys() == [KEY]
    assert board.is_wiped()
    dev.close()
    assert board.key_records[-32:] == [bytes(24) + bytes([slot]) + bytes(7) for slot in range(16)] * 2
    assert b"".join(board.sent("input"))[-32 * 16 :] == bytes(32 * 16), "a FIFO would keep plaintext"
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

    used = [(homes.index(t["input"][0]), homes.index(t["output"][0])) for t in board.transfers[first:]]
    assert set(used) == {(0, 1), (1, 2)}
    assert len(used) > 2


@pytest.mark.parametrize(("longest_span", "counts"), [(1 << 30, [128, 22]), (1 << 16, [64, 64, 22])])
def test_a_transfer_in_place_is_longer_than_the_buffers_if_the_dma_allows(longest_span, counts):
    board = Board()
    board.longest_span = longest_span
    with board.open(1 << 14) as dev:
        rows, first = dev.allocate(150, 1008), len(board.transfers)
        sealed = dev.encrypt_many(KEY, noise(150, 16), None, rows, out=dev.allocate(150, 1024))
        assert [transfer["results"][2] // 32 for transfer in board.transfers[first:]] == counts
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
    assert board.transfers[-1]["input"][0] is board.buffers[-1] is not board.transfers[-1]["output"][0]


def test_a_failed_row_that_the_core_has_not_zeroed_is_a_fault(board, dev):
    opened = dev.allocate(2, 16)
    board.fault = changing("output", 20, 1)
    with pytest.raises(DeviceError, match="packet 1 has failed, but did not come out as zeros"):
        dev.decrypt_many(KEY, noise(2, 16), None, noise(2, 32), out=opened)
    assert not opened.any()


@pytest.mark.parametrize(
    ("byte", "value", "message"),
    [
        (0, 0xFF, "packet 0 does not answer it"),
        (16, 9, "for packet 9"),
        (18, 2, "verdict 2"),
        (18, 9, "does not let the key of packet 0 encrypt"),
        (20, 0, "missing or damaged"),
        (22, 1, "and 1 bytes"),
        (29, 2, "another build"),
    ],
)
def test_a_wrong_result_is_named_and_the_keys_are_erased(board, dev, byte, value, message):
    board.fault = changing("results", byte, value)
    with pytest.raises(DeviceError, match=message):
        dev.run([JOB])
    assert board.is_wiped()
    assert not board.key_records[-1][25]
    assert dev.run([JOB]) == [expected(JOB)]


def test_only_whole_rows_of_the_devices_own_memory_are_used_in_place(board, dev, sim):
    def offset(rows, header):
        dev.hash_many(rows, "CXOF128", customization=bytes(header))
        buffer, start, _ = board.transfers[-1]["input"]
        return start if any(buffer is home for home in homes) else None

    rows, uneven = dev.allocate(6, 20, headroom=14), dev.allocate(4, [0, 17, 5, 16])
    homes = board.buffers[-2:]
    assert (rows.shape, rows.strides, rows.ctypes.data % 16) == ((6, 20), (48, 1), 14)
    assert [offset(part, 14) for part in (rows, rows[2:5], rows[5:])] == [0, 96, 240]
    assert [offset(part, 0) for part in (uneven, uneven[2:], uneven[::2], uneven[[0, 2]])] == [0, 48, None, None]
    others = rows[:, :19], rows[::2], rows[::-1], rows.copy(), sim.allocate(6, 20, headroom=14)
    assert [offset(part, 14) for part in others] == [None] * 5


def test_a_reset_behind_the_drivers_back_fails_one_call(board, dev):
    dev.run([JOB])
    board.model.reset()
    with pytest.raises(DeviceError, match="lost its keys"):
        dev.run([JOB])
    assert dev.run([JOB]) == [expected(JOB)]


@pytest.mark.parametrize(
    ("byte", "value", "message"),
    [(20, 0, "like a packet core"), (19, 3, "version 3"), (31, 4, "flag 2"), (25, 1, "does not know")],
)
def test_an_unknown_core_is_refused(board, byte, value, message):
    board.fault = changing("results", byte, value)
    with pytest.raises(SetupError, match=message):
        board.open()
    assert board.closed
