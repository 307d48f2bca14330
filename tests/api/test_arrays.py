"""The array calls: the arrays that they take and refuse, which is the same on every core."""

import asyncio
import inspect
import io
import pickle

import ascon_hls
import numpy as np
import pytest
from ascon_hls import Device, Hash, Packets
from conformance.cores import KEY, listed, mixed, noise, sealed_by_oracle
from numpy.lib.stride_tricks import as_strided


@pytest.fixture(scope="module")
def dev():
    with ascon_hls.open() as device:
        yield device


@pytest.mark.parametrize(
    "options",
    [{"variant": "80pq"}, {"variant": "128a"}, {"taglength": 5}, {"noncemask": KEY[::-1]}],
    ids=lambda options: str(*options),
)
def test_variants_and_options(dev, options):
    keys, nonces = noise(11, 20 if options.get("variant") == "80pq" else 16), noise(11, 16, seed=1)
    sealed = dev.encrypt_many(listed(keys), listed(nonces), b"h", mixed(), **options)
    oracle = {**options, "variant": "Ascon-" + options.get("variant", "AEAD128")}
    assert sealed.to_list() == sealed_by_oracle(keys, nonces, b"h", mixed(), **oracle)
    assert dev.decrypt_many(keys, nonces, b"h", sealed, **options)[0].to_list() == mixed().to_list()


VIEWS = {
    "rows apart": lambda n, size: noise(2 * n, size + 3)[::2, 1:-2],
    "columns apart": lambda n, size: noise(n, 2 * size)[:, ::2],
    "rows reversed": lambda n, size: noise(n, size)[::-1],
    "columns reversed": lambda n, size: noise(n, size)[:, ::-1],
    "by column": lambda n, size: np.asfortranarray(noise(n, size)),
}
INPUTS = {
    **VIEWS,
    "read-only": lambda n, size: np.frombuffer(noise(n, size).tobytes(), np.uint8).reshape(n, size),
    "sliding": lambda n, size: as_strided(noise(n + size), (n, size), (1, 1)),
}


@pytest.mark.parametrize("output", VIEWS.values(), ids=VIEWS)
@pytest.mark.parametrize("view", INPUTS.values(), ids=INPUTS)
def test_any_layout_gives_the_same_result_and_touches_nothing_else(dev, view, output):
    arguments = view(5, 16), view(5, 16), view(5, 7), view(5, 19)
    before, out, wanted = [array.copy() for array in arguments], output(5, 35), output(5, 35)
    wanted[...] = dev.encrypt_many(*before)
    assert dev.encrypt_many(*arguments, out=out) is out
    assert all(map(np.array_equal, (*arguments, out, out.base), (*before, wanted, wanted.base)))


def test_an_output_may_overlap_the_inputs():
    with ascon_hls.open(buffer_size=512) as device:
        rows = noise(41, 96)
        nonces, plain = rows[:-1, :16], rows[:-1, 16:80]
        wanted = sealed_by_oracle(KEY, nonces, None, plain)
        assert listed(device.encrypt_many(KEY, nonces, None, plain, out=rows[1:, :80])) == wanted

        sealed = device.encrypt_many(KEY, noise(11, 16), None, mixed())
        inside = Packets(sealed.data, mixed().sizes, sealed.starts + 3)
        assert device.decrypt_many(KEY, noise(11, 16), None, sealed, inside)[0].to_list() == mixed().to_list()


def test_no_packets(dev):
    assert dev.encrypt_many(KEY, noise(0, 16), None, noise(0, 5)).shape == (0, 21)
    opened, ok = dev.decrypt_many(KEY, [], None, [])
    assert (len(opened), len(ok)) == (0, 0)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"plaintexts": noise(4, 8).astype(np.int64)}, TypeError, "plaintexts must be an array of uint8, not of int64"),
        ({"plaintexts": np.full((4, 1), b"abc", object)}, TypeError, "not of object"),
        ({"plaintexts": b"abcd"}, ValueError, r"two dimensions.*\(4,\)"),
        ({"plaintexts": noise(4, 2, 4)}, ValueError, "two dimensions"),
        ({"plaintexts": ["text"] * 4}, TypeError, "plaintexts: packet 0 must be bytes-like, not str"),
        ({"plaintexts": [8] * 4}, TypeError, "not int"),
        ({"plaintexts": io.BytesIO()}, TypeError, "plaintexts must be bytes-like"),
        ({"key": None}, TypeError, "key must be bytes-like"),
        ({"key": KEY[1:]}, ValueError, "key of 16 bytes, not 15"),
        ({"key": [KEY, KEY, KEY[1:], KEY]}, ValueError, "key has rows of 15 and of 16"),
        ({"nonces": noise(4, 12)}, ValueError, "nonce of 16 bytes, not 12"),
        ({"nonces": noise(3, 16)}, ValueError, "nonces has 3 rows, but plaintexts has 4"),
        ({"nonces": KEY}, ValueError, "same key and nonce"),
        ({"nonces": np.broadcast_to(noise(16), (4, 16))}, ValueError, "same key and nonce"),
        ({"nonces": np.zeros((4, 16), np.uint8)}, ValueError, "rows 0 and 1 have the same key and nonce"),
        ({"nonces": noise(3, 16)[[0, 1, 2, 2]]}, ValueError, "rows 2 and 3"),
        ({"nonces": KEY, "key": noise(3, 16)[[0, 1, 2, 0]]}, ValueError, "same key and nonce"),
        ({"associateddata": noise(4)}, ValueError, "one value for all rows, or have one for each"),
        ({"variant": "Hash256"}, ValueError, "cannot encrypt"),
        ({"taglength": 2.0}, TypeError, "taglength must be an integer"),
        ({"noncemask": b""}, ValueError, "nonce mask of 16"),
        ({"out": noise(4, 23)}, ValueError, "row 0 of out needs 24 bytes, not 23"),
        ({"out": mixed([24, 24, 25, 24])}, ValueError, "row 2 of out needs 24 bytes, not 25"),
        ({"out": noise(96)}, ValueError, "out needs 4 rows"),
        ({"out": bytearray(96)}, TypeError, "not bytearray"),
        ({"out": np.zeros((4, 24))}, TypeError, "not of float64"),
        ({"out": INPUTS["read-only"](4, 24)}, ValueError, "read-only"),
        ({"out": INPUTS["sliding"](4, 24)}, ValueError, "overlap one another"),
        ({"out": mixed([24] * 4)[[3, 1, 0, 1]]}, ValueError, "overlap one another"),
    ],
)
def test_bad_arguments_are_named_and_nothing_is_sent_or_written(dev, change, error, message):
    good = {"key": KEY, "nonces": noise(4, 16), "associateddata": None, "plaintexts": noise(4, 8), "out": noise(4, 24)}
    cycles = dev.cycles
    with pytest.raises(error, match=message):
        dev.encrypt_many(**good | change)
    assert dev.cycles == cycles
    assert np.array_equal(good["out"], noise(4, 24))


def test_one_nonce_suits_distinct_keys(dev):
    keys, plain = noise(4, 16), noise(4, 8)
    assert listed(dev.encrypt_many(keys, KEY, None, plain)) == sealed_by_oracle(keys, KEY, None, plain)


@pytest.mark.parametrize("arguments", [(-1, 4), (2, -4), (2, [1]), (1, [-1]), (1, 1, -1), (1 << 39, 1 << 39)])
def test_impossible_allocations(dev, arguments):
    with pytest.raises(ValueError, match=r"must be from|sizes for|cannot allocate"):
        dev.allocate(*arguments)


def test_packets_are_a_sequence():
    packets = Packets.from_list([b"ab", bytearray(), memoryview(b"c-d-e")[::2]])
    assert (len(packets), bytes(packets[-1]), packets.sizes.tolist()) == (3, b"cde", [2, 0, 3])
    assert packets[np.array([True, False, True])].to_list() == packets[::2].to_list() == [b"ab", b"cde"]
    assert pickle.loads(pickle.dumps(packets)).to_list() == packets.to_list()
    packets[2] = b"xyz"
    assert packets.to_list() == [b"ab", b"", b"xyz"]
    with pytest.raises(ValueError, match="packet 0 has 2 bytes, not 1"):
        packets[0] = b"a"
    with pytest.raises(IndexError):
        packets[3]
    with pytest.raises(ValueError, match="end at byte 5, but the data has 4"):
        Packets(b"abcd", [2, 3])


def test_a_coroutine_takes_its_nonces_when_it_is_made(dev):
    nonces, plain, out = noise(3, 16), noise(3, 5), noise(3, 21)
    wanted = sealed_by_oracle(KEY, nonces, None, plain)
    waiting = dev.encrypt_many_async(bytearray(KEY), nonces, None, plain, out)
    nonces += 1
    plain += 1
    assert asyncio.run(waiting) is out
    assert listed(out) == wanted


@pytest.mark.parametrize("name", [name for name in dir(Device) if name.endswith("_async")])
def test_coroutine_forms_look_like_coroutine_functions(dev, name):
    method = getattr(dev, name)
    assert inspect.iscoroutinefunction(method)
    assert inspect.iscoroutinefunction(getattr(Device, name))
    assert method.__name__ == name
    assert inspect.signature(method) == inspect.signature(getattr(dev, name.removesuffix("_async")))


def test_core_seconds_count_the_model_alone(dev):
    before = dev.core_seconds
    dev.validate(Hash(b""))
    assert dev.core_seconds == before
    dev.hash(b"")
    assert dev.core_seconds > before
