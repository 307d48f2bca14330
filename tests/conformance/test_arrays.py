"""The array calls give what jobs give, with no Python work for each row."""

import sys

import numpy as np
import pytest
from ascon_hls import Encrypt, Hash, Packets
from conformance.cores import KEY, SIZES, listed, mixed, noise, sealed_by_oracle
from support import expected

LOADS = {
    "64, no header": (noise(11, 64), None),
    "21, one header": (noise(11, 21), b"one"),
    "0, headers": (noise(11, 0), noise(11, 16)),
    "21, mixed headers": (noise(11, 21), mixed(SIZES[::-1])),
    "mixed": (mixed(), mixed(SIZES[::-1])),
}


@pytest.mark.parametrize(("plain", "headers"), LOADS.values(), ids=LOADS)
def test_results_match_the_oracle_and_a_failed_row_is_zeros(cipher, plain, headers):
    keys, nonces = KEY if headers is None else noise(11, 16, seed=1), noise(11, 16, seed=2)
    sealed = cipher.encrypt_many(keys, nonces, headers, plain)
    assert type(sealed) is type(plain)
    assert listed(sealed) == sealed_by_oracle(keys, nonces, headers, plain)

    sealed[7][-1] ^= 1
    out = cipher.allocate(11, plain.sizes if isinstance(plain, Packets) else plain.shape[1])
    out[7][:] = 0xFF
    opened, ok = cipher.decrypt_many(keys, nonces, headers, sealed, out=out)
    assert opened is out
    assert ok.tolist() == [index != 7 for index in range(11)]
    assert listed(opened) == [bytes(row) if good else bytes(len(row)) for row, good in zip(plain, ok, strict=True)]


@pytest.mark.parametrize("plain", [noise(3, 21), mixed([0, 21, 4])], ids=["even", "mixed"])
def test_a_short_tag_and_a_nonce_mask(cipher, plain):
    nonces, options = noise(3, 16), {"taglength": 5, "noncemask": KEY[::-1]}
    sealed = cipher.encrypt_many(KEY, nonces, b"h", plain, **options)
    assert listed(sealed) == sealed_by_oracle(KEY, nonces, b"h", plain, **options)
    assert listed(cipher.decrypt_many(KEY, nonces, b"h", sealed, **options)[0]) == listed(plain)


def test_a_ciphertext_shorter_than_its_tag_fails_alone(dev):
    nonces = noise(3, 16)
    whole = dev.encrypt(KEY, nonces[1], None, b"abc")
    opened, ok = dev.decrypt_many(KEY, nonces, None, [b"", whole, whole[:15]])
    assert (opened.to_list(), ok.tolist()) == ([b"", b"abc", b""], [False, True, False])


def test_hashes(dev):
    assert listed(dev.hash_many(noise(5, 9))) == [expected(Hash(row)) for row in listed(noise(5, 9))]
    names = mixed(range(11))
    custom = dev.hash_many(mixed(), "CXOF128", 45, names, out=np.empty((11, 45), np.uint8))
    pairs = zip(listed(mixed()), listed(names), strict=True)
    assert listed(custom) == [expected(Hash(message, "Ascon-CXOF128", 45, name)) for message, name in pairs]


@pytest.mark.parametrize("kind", [np.asarray, Packets.from_list])
def test_many_transfers_with_no_python_call_for_each_row(core, open_core, sim, kind):
    count, calls = 5000 if core.engine == "sim" else 2100, []
    nonces, plain = noise(count, 16), noise(count, 20)
    given = kind(plain)
    with open_core(core) as device:
        device.encrypt_many(KEY, nonces[:1], None, plain[:1])
        sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code.co_filename))
        sealed = device.encrypt_many(KEY, nonces, None, given)
        sys.setprofile(None)
        assert listed(sealed) == sim.run([Encrypt(KEY, n, None, p) for n, p in zip(nonces, plain, strict=True)])
        for row in sealed[::1000]:
            row[0] ^= 1
        opened, ok = device.decrypt_many(KEY, nonces, None, sealed)
    assert sum("/api/" in name for name in calls) < count / 4
    assert np.flatnonzero(~ok).tolist() == list(range(0, count, 1000))
    assert listed(opened) == listed(plain * ok[:, None])


def test_allocated_rows_outlive_their_device(dev):
    rows = dev.allocate(6, 20, headroom=14)
    assert not rows.any()
    dev.close()
    rows[:] = 1
    assert rows.sum() == 120
