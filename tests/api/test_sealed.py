"""The sealed file, beside a reader and a writer that follow its documented format."""

import io
import os
import random
import threading
import time

import ascon_hls
import pytest
from ascon_hls import Encrypt, InvalidTag
from hypothesis import given
from hypothesis import strategies as st
from support import expected, sealed

KEY, MASK = bytes(range(16)), bytes(range(16, 32))
DATA = random.Random(0).randbytes(600_000)
CHUNK = 2032
#: A header, three full chunks of 32 bytes and a last one of 20.
PARTS = sealed.write(KEY, DATA[:52], size=16)
FILE = b"".join(PARTS)


def encrypted(device, data, associated=None, key=KEY, **options):
    device.encrypt_file(key, None, associated, io.BytesIO(data), output := io.BytesIO(), **options)
    return output.getvalue()


def decrypted(device, file, associated=None, key=KEY, **options):
    device.decrypt_file(key, None, associated, io.BytesIO(file), output := io.BytesIO(), **options)
    return output.getvalue()


def refusal(device, file, key=KEY, associated=None, **options):
    """The message, and what a stream has been given by then."""
    with pytest.raises(InvalidTag) as raised:
        device.decrypt_file(key, None, associated, io.BytesIO(file), output := io.BytesIO(), **options)
    return str(raised.value), output.getvalue()


@pytest.mark.parametrize(
    ("engine", "config"),
    [
        *(("sim", config) for config in ("all", "line-rate", "masked1", "packet", "packet8", "mmio", "mmio-serial")),
        ("rtl", "compact"),
    ],
)
def test_every_core_writes_and_reads_the_format(engine, config):
    with ascon_hls.open(engine, config) as device:
        for size in (0, 1, CHUNK, CHUNK + 5):
            file = encrypted(device, DATA[:size], b"header")
            assert file == b"".join(sealed.write(KEY, DATA[:size], b"header", salt=file[16:32]))
            assert decrypted(device, file, io.BytesIO(b"header")) == DATA[:size]
        assert decrypted(device, FILE) == DATA[:52]


@pytest.mark.parametrize("size", [128 * CHUNK - 1, 128 * CHUNK, len(DATA)])
def test_chunks_are_counted_across_batches(sim, size):
    with ascon_hls.open("sim", "packet8") as device:
        file = encrypted(device, DATA[:size])
    assert decrypted(sim, file) == DATA[:size]
    number = size // CHUNK + 1
    nonce = (int.from_bytes(file[16:32], "little") ^ number ^ 1 << 120).to_bytes(16, "little")
    last = expected(Encrypt(KEY, nonce, sealed.MAGIC, DATA[(number - 1) * CHUNK : size]))
    assert file[48 + (number - 1) * (CHUNK + 16) :] == last


@pytest.mark.parametrize("variant", sealed.VARIANTS.values())
def test_the_variant_comes_from_the_header(sim, variant):
    key = ascon_hls.generate_key(variant)
    file = encrypted(sim, b"data", key=key, variant=variant)
    assert sealed.read(key, file) == decrypted(sim, file, key=key) == b"data"


def test_short_tags_and_a_mask(sim):
    file = encrypted(sim, DATA[:2100], io.BytesIO(b"header"), taglength=5, noncemask=MASK)
    assert sealed.read(KEY, file, b"header", 5, MASK) == DATA[:2100]
    assert decrypted(sim, file, b"header", taglength=5, noncemask=MASK) == DATA[:2100]


def test_each_file_has_its_own_salt(sim):
    assert len({encrypted(sim, b"")[16:32] for _ in range(20)}) == 20


def test_a_packet_core_sets_the_size_of_chunks(sim):
    with ascon_hls.open("sim", "packet") as device:
        assert decrypted(device, b"".join(sealed.write(KEY, b"short", size=1 << 20))) == b"short"
        with pytest.raises(ValueError, match="chunks of 2048 bytes, and this core takes at most 2040"):
            decrypted(device, b"".join(sealed.write(KEY, DATA[:2048], size=2048)))
        long = bytes(2033)
        for associated in (long, io.BytesIO(long)):
            with pytest.raises(ValueError, match="2048"):
                decrypted(device, encrypted(sim, b"", long), associated)


@pytest.mark.slow
def test_a_small_packet_core_writes_shorter_chunks(sim):
    with ascon_hls.open("sim", "packet,max_packet=100") as device:
        file = encrypted(device, DATA[:200])
    assert file[12:16] == bytes([80, 0, 0, 0]) and sealed.read(KEY, file) == DATA[:200]


@pytest.mark.parametrize(
    ("written", "given", "message"),
    [
        ({}, {"key": MASK}, "wrong key or associated data"),
        ({}, {"associated": b"other"}, "wrong key or associated data"),
        ({}, {"variant": "Ascon-128"}, "is for Ascon-AEAD128, not Ascon-128"),
        ({}, {"noncemask": MASK}, "made with no nonce mask"),
        ({"mask": MASK}, {}, "needs its nonce mask"),
        ({"mask": MASK}, {"noncemask": KEY}, "wrong key, mask or associated data"),
        ({"tag": 4}, {}, "tag length of 4, not 16"),
        ({}, {"key": bytes(20)}, "whose key has 16 bytes, not 20"),
    ],
)
def test_a_wrong_key_or_option_is_not_called_damage(sim, written, given, message):
    said, output = refusal(sim, b"".join(sealed.write(KEY, b"data", **written)), **given)
    assert message in said and "damaged" not in said and output == b""


OTHER = sealed.write(KEY, DATA[:52], size=16, salt=bytes(16))


@pytest.mark.parametrize(
    ("parts", "message", "good"),
    [
        (PARTS[:1], "cut at byte 48", 0),
        (PARTS[:4], "cut at byte 144", 48),
        ([FILE[:40]], "cut at byte 40, inside its header", 0),
        ([FILE[:-1]], "cut, damaged or lengthened in chunk 4, which starts at byte 144", 48),
        ([FILE, b"\n"], "lengthened in chunk 4", 48),
        ([FILE, FILE], "damaged in chunk 4", 48),
        ([PARTS[n] for n in (0, 1, 3, 2, 4)], "damaged in chunk 2, which starts at byte 80", 16),
        ([PARTS[n] for n in (0, 1, 2, 4)], "in chunk 3", 32),
        ([*PARTS[:2], *OTHER[2:]], "damaged in chunk 2", 16),
    ],
)
def test_damage_is_located_and_only_verified_chunks_come_out(sim, tmp_path, parts, message, good):
    said, output = refusal(sim, b"".join(parts))
    assert message in said and output == DATA[:good]
    (tmp_path / "out").write_bytes(b"before")
    with pytest.raises(InvalidTag):
        sim.decrypt_file(KEY, None, None, io.BytesIO(b"".join(parts)), tmp_path / "out")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"before"]


def test_every_cut_and_every_changed_bit_of_the_header_fails(sim):
    flipped = [(int.from_bytes(FILE, "little") ^ 1 << bit).to_bytes(len(FILE), "little") for bit in range(8 * 48)]
    for file in [FILE[:size] for size in range(len(FILE))] + flipped:
        assert DATA.startswith(refusal(sim, file)[1])


@given(st.binary(max_size=60))
def test_any_bytes_after_the_magic_fail(sim, rest):
    assert refusal(sim, sealed.MAGIC + b"\2" + rest)[1] == b""


def test_a_chunk_does_not_pass_for_a_file_of_version_1(sim):
    nonce = bytes([FILE[16] ^ 1]) + FILE[17:32]
    assert sim.decrypt(KEY, nonce, sealed.MAGIC, PARTS[1]) == DATA[:16]
    assert refusal(sim, nonce + PARTS[1])[1] == b""


def test_a_writer_may_keep_its_pieces_and_use_the_device(sim):
    class Keeper(list):
        def write(self, piece):
            self.append(piece)
            sim.hash(b"")

    sim.decrypt_file(KEY, None, None, io.BytesIO(FILE), kept := Keeper())
    assert b"".join(kept) == DATA[:52]


@pytest.mark.parametrize("blocking", [True, False])
def test_a_live_stream_passes_through_both_directions_of_one_device(sim, blocking):
    (source, feed), (middle, link), received = os.pipe(), os.pipe(), io.BytesIO()
    os.set_blocking(source, blocking)

    def encrypt():
        with os.fdopen(source, "rb") as reader, os.fdopen(link, "wb") as writer:
            sim.encrypt_file(KEY, None, None, reader, writer)

    def decrypt():
        with os.fdopen(middle, "rb") as reader:
            sim.decrypt_file(KEY, None, None, reader, received)

    threads = [threading.Thread(target=work, daemon=True) for work in (encrypt, decrypt)]
    for thread in threads:
        thread.start()
    with os.fdopen(feed, "wb", buffering=0) as pipe:
        pipe.write(DATA[: CHUNK + 5])
        deadline = time.monotonic() + 60
        while not received.tell() and time.monotonic() < deadline:
            time.sleep(0.01)
        assert received.getvalue() == DATA[:CHUNK]
    threads[1].join(60)
    assert received.getvalue() == DATA[: CHUNK + 5]


@pytest.mark.parametrize("config", ["line-rate", "packet8"])
def test_one_file_fills_eight_lanes(config):
    with ascon_hls.open("sim", config) as device:
        file = encrypted(device, DATA)
        for call, data in ((encrypted, DATA), (decrypted, file)):
            before = device.cycles
            call(device, data)
            assert 8 * len(DATA) / (device.cycles - before) > 6 * 16
