"""seal and its relatives, which draw the nonce and keep it with the message."""

import asyncio

import ascon_hls
import numpy as np
import pytest
from ascon_hls import Encrypt, InvalidTag, Packets
from conformance.cores import KEY, listed, mixed, noise
from support import expected

RECORD = np.dtype([("when", "M8[s]"), ("place", "S5"), ("readings", "f4", 3)])


def is_box_of(box, data, header=b"", key=KEY):
    box = bytes(box)
    return box[16:] == expected(Encrypt(key, box[:16], header, data))


@pytest.mark.parametrize("size", [0, 1, 700])
def test_a_box_is_a_nonce_a_ciphertext_and_a_tag(cipher, size):
    key, data = ascon_hls.generate_key(), bytes(noise(size))
    box = cipher.seal(key, data, b"header")
    assert is_box_of(box, data, b"header", key)
    assert cipher.unseal(key, box, b"header") == data
    assert cipher.seal(key, data, b"header")[:16] != box[:16]


def test_a_box_that_is_changed_or_cut_does_not_open(dev):
    box = dev.seal(KEY, b"text")
    flipped = [box[:at] + bytes([box[at] ^ 1]) + box[at + 1 :] for at in (0, 15, 16, 35)]
    wrong = [*flipped, *(box[:size] for size in (0, 15, 16, 31, 35)), box + b"\0"]
    for other in wrong:
        with pytest.raises(InvalidTag):
            dev.unseal(KEY, other)
    rows, ok = dev.unseal_many(KEY, [*wrong, box])
    assert ok.tolist() == [False] * len(wrong) + [True]
    assert b"".join(rows.to_list()).lstrip(b"\0") == b"text"
    for size in (0, 9, 20):
        assert not dev.unseal_many(KEY, noise(3, size))[1].any()


@pytest.mark.parametrize("rows", [noise(11, 64), noise(11, 0), mixed()], ids=["64", "0", "mixed"])
def test_each_row_gets_a_box_and_a_damaged_one_fails_alone(cipher, rows):
    headers = noise(11, 3)
    boxes = cipher.seal_many(KEY, rows, headers)
    assert type(boxes) is type(rows)
    assert all(map(is_box_of, boxes, listed(rows), listed(headers)))
    assert len({box[:16] for box in listed(boxes)}) == 11

    boxes[7][3] ^= 1
    opened, ok = cipher.unseal_many(KEY, boxes, headers)
    assert np.flatnonzero(~ok).tolist() == [7]
    assert listed(opened) == [bytes(row) if good else bytes(len(row)) for row, good in zip(rows, ok, strict=True)]


def test_allocated_rows_and_coroutines(dev):
    async def main():
        assert await dev.unseal_async(KEY, await dev.seal_async(KEY, b"text")) == b"text"
        assert await dev.seal_many_async(KEY, rows, b"head", boxes) is boxes
        return await dev.unseal_many_async(KEY, boxes, b"head", opened)

    rows, boxes, opened = (dev.allocate(20, size, headroom=4) for size in (44, 76, 44))
    rows[:] = noise(20, 44)
    assert asyncio.run(main())[1].all()
    assert all(is_box_of(box, row, b"head") for box, row in zip(boxes, listed(rows), strict=True))
    assert np.array_equal(opened, rows)


ARRAYS = {
    "records": noise(6 * RECORD.itemsize).view(RECORD),
    "every other record": noise(12 * RECORD.itemsize).view(RECORD)[::2],
    "records in reverse": noise(6 * RECORD.itemsize).view(RECORD)[::-1],
    "counters": np.arange(6, dtype=np.uint32),
    "wide integers": np.arange(30, dtype=">i2").reshape(6, 5),
    "by column": np.asfortranarray(np.arange(30).reshape(6, 5)),
    "frames": noise(6, 4, 3),
    "cropped frames": noise(6, 8, 8)[:, 2:6, 1:4],
    "no frames": noise(0, 4, 3),
}


@pytest.mark.parametrize("array", ARRAYS.values(), ids=ARRAYS)
def test_any_array_is_rows_of_bytes(sim, array):
    boxes = asyncio.run(sim.seal_many_async(KEY, array))
    assert all(is_box_of(box, array[row : row + 1].tobytes()) for row, box in enumerate(boxes))
    assert len(boxes) == len(array)
    out = np.empty(array.shape, array.dtype)
    assert sim.unseal_many(KEY, boxes, out=out)[0] is out
    assert out.tobytes() == array.tobytes() == sim.unseal(KEY, sim.seal(KEY, array))


@pytest.mark.parametrize("numbers", [np.arange(6, dtype=np.uint8), np.arange(6), np.arange(4)])
def test_a_flat_array_is_not_guessed_to_be_one_value_or_many(sim, numbers):
    with pytest.raises(ValueError, match="one value for all rows, or have one for each"):
        sim.seal_many(KEY, noise(6, 8), numbers)
    assert is_box_of(sim.seal_many(KEY, noise(6, 8), numbers.tobytes())[3], bytes(noise(6, 8)[3]), numbers.tobytes())
    rows = noise(len(numbers), 8)
    assert is_box_of(sim.seal_many(KEY, rows, numbers[:, None])[3], bytes(rows[3]), numbers[3].tobytes())


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"rows": b"abcd"}, ValueError, "two dimensions"),
        ({"rows": np.full(4, b"abc", object)}, TypeError, "numbers or records"),
        ({"key": KEY[1:]}, ValueError, "key of 16 bytes, not 15"),
        ({"variant": "Hash256"}, ValueError, "cannot encrypt"),
        ({"out": noise(4, 24)}, ValueError, "needs 40 bytes, not 24"),
        ({"out": Packets.from_list([bytes(40)] * 3)}, ValueError, "out needs 4 rows"),
    ],
)
def test_a_bad_argument_leaves_the_output_untouched(sim, change, error, message):
    good = {"key": KEY, "rows": noise(4, 8), "out": noise(4, 40)}
    with pytest.raises(error, match=message):
        sim.seal_many(**good | change)
    assert np.array_equal(good["out"], noise(4, 40))


def test_another_cipher_has_keys_of_its_own_size(sim):
    key = ascon_hls.generate_key("Ascon-80pq")
    assert sim.unseal(key, sim.seal(key, b"text", variant="80pq"), variant="80pq") == b"text"
    with pytest.raises(ValueError, match="Ascon-Hash256 takes no key"):
        ascon_hls.generate_key("Hash256")


@pytest.mark.parametrize("config", ["line-rate", "packet8"])
def test_boxes_under_one_key_fill_all_eight_lanes(config):
    with ascon_hls.open("sim", config) as device:
        start = device.cycles
        boxes = device.seal_many(KEY, noise(256, 1536))
        middle = device.cycles
        device.unseal_many(KEY, boxes)
        assert 8 * 256 * 1536 / max(middle - start, device.cycles - middle) > 105
