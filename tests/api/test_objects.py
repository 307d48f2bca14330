"""`dev.aead` as in cryptography, and `dev.hasher` as in hashlib."""

import copy
import errno
import hashlib
import importlib.metadata
import io
import os
import random
import subprocess
import sys
import tempfile
import threading
import tracemalloc

import ascon_hls
import numpy as np
import pytest
from ascon_hls import Encrypt, Hash, InvalidTag
from ascon_hls.api import spool
from support import expected

KEY, NONCE = bytes(range(16)), bytes(range(16, 32))


@pytest.fixture(scope="module")
def dev():
    with ascon_hls.open() as device:
        yield device


@pytest.fixture
def small_memory(monkeypatch):
    monkeypatch.setattr(spool, "BLOCK_BYTES", 50)


def test_a_cipher_keeps_its_key_and_options(dev):
    key = bytearray(KEY)
    aead = dev.aead(key, taglength=8, noncemask=NONCE)
    key[0] ^= 1
    sealed = aead.encrypt(NONCE, b"secret", associated_data=b"header")
    assert sealed == expected(Encrypt(KEY, NONCE, b"header", b"secret", taglength=8, noncemask=NONCE))
    assert aead.decrypt(NONCE, sealed, b"header") == b"secret"
    for data, header in ((sealed, None), (sealed[:7], b"header")):
        with pytest.raises(InvalidTag):
            aead.decrypt(NONCE, data, header)


def test_a_cipher_refuses_a_bad_key_at_once(dev):
    assert [len(ascon_hls.Aead.generate_key(name)) for name in ("AEAD128", "80pq")] == [16, 20]
    with pytest.raises(ValueError, match="key of 16 bytes, not 32"):
        dev.aead(bytes(32))
    with pytest.raises(TypeError, match="key must be bytes-like"):
        dev.aead("sixteen letters!")


def test_a_cipher_fills_buffers(dev):
    aead, sealed, opened = dev.aead(KEY), dev.allocate(2, 22)[1], bytearray(6)
    assert aead.encrypt_into(NONCE, b"secret", None, sealed) == 22
    assert (aead.decrypt_into(NONCE, sealed, None, opened), opened) == (6, b"secret")
    with pytest.raises(InvalidTag):
        aead.decrypt_into(NONCE, sealed, b"other", opened)
    assert opened == bytes(6)
    with pytest.raises(ValueError, match="22 bytes, not 6"):
        aead.encrypt_into(NONCE, b"secret", None, opened)
    with pytest.raises(TypeError, match="writable"):
        aead.encrypt_into(NONCE, b"secret", None, bytes(22))


def test_hashers_and_their_copies_go_on_independently(dev, small_memory):
    chance = random.Random(1)
    open_objects = [(dev.hasher(), b""), (dev.hasher(b"first"), b"first")]
    for _ in range(150):
        index = chance.randrange(len(open_objects))
        hasher, message = open_objects[index]
        if chance.random() < 0.1:
            open_objects.append((chance.choice([copy.copy, ascon_hls.Hasher.copy])(hasher), message))
        else:
            piece = chance.randbytes(chance.choice([0, 1, 30, 80]))
            hasher.update(piece)
            open_objects[index] = hasher, message + piece
            assert hasher.digest() == dev.hash(message + piece)
    assert [hasher.hexdigest() for hasher, _ in open_objects] == [expected(Hash(m)).hex() for _, m in open_objects]
    assert (hasher.name, hasher.digest_size, hasher.block_size) == ("ascon-hash256", 32, 8)


def test_an_xof_always_starts_from_its_first_byte(dev):
    xof = dev.hasher(np.frombuffer(b"a-b-c", np.uint8)[::2], variant="CXOF128", customization=b"name")
    wanted = expected(Hash(b"abc", "Ascon-CXOF128", 70, b"name"))
    assert [xof.digest(size) for size in (9, 70, 0, 33)] == [wanted[:9], wanted, b"", wanted[:33]]
    assert (xof.digest_size, xof.hexdigest(2)) == (0, wanted[:2].hex())


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda dev: dev.hasher("text"), TypeError, "not str"),
        (lambda dev: dev.hasher(np.array([b"a"], object)), TypeError, "objects"),
        (lambda dev: dev.hasher(variant="AEAD128"), ValueError, "cannot hash"),
        (lambda dev: dev.hasher(customization=b"x"), ValueError, "no customization"),
        (lambda dev: dev.hasher().digest(32), TypeError, "takes no length"),
        (lambda dev: dev.hasher(variant="XOF128").digest(), TypeError, "needs a length"),
        (lambda dev: dev.hasher(variant="XOF128").digest(-1), ValueError, "negative"),
    ],
)
def test_misuse_of_a_hasher(dev, call, error, message):
    with pytest.raises(error, match=message):
        call(dev)


@pytest.mark.skipif(not hasattr(hashlib, "file_digest"), reason="new in Python 3.11")
def test_file_digest_in_bounded_memory(dev, tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "BLOCK_BYTES", 1 << 16)
    data = random.Random(2).randbytes(3 << 19)
    (tmp_path / "file").write_bytes(data)
    tracemalloc.start()
    with (tmp_path / "file").open("rb") as file:
        digest = hashlib.file_digest(file, dev.hasher).digest()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert digest == dev.hash(data)
    assert peak < len(data) / 2


def test_a_hasher_puts_no_plaintext_on_the_disk(dev, small_memory, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda buffering: (tmp_path / "spool").open("w+b", buffering))
    hasher = dev.hasher(b"secret" * 100)
    stored = (tmp_path / "spool").read_bytes()
    assert len(stored) > 500 and b"secret" not in stored
    assert len({stored[at : at + 8] for at in range(len(stored) - 8)}) == len(stored) - 8
    assert hasher.digest() == expected(Hash(b"secret" * 100))


def test_a_hasher_goes_on_while_the_device_is_busy(dev, small_memory):
    hasher, piece, (drain, feed) = dev.hasher(), bytes(1 << 16), os.pipe()

    def produce():
        with os.fdopen(feed, "wb", buffering=0) as pipe:
            for _ in range(3):
                pipe.write(piece)
                hasher.update(piece[:60])

    with os.fdopen(drain, "rb") as source:
        consumer = threading.Thread(target=dev.encrypt_file, args=(KEY, None, None, source, io.BytesIO()), daemon=True)
        consumer.start()
        (producer := threading.Thread(target=produce, daemon=True)).start()
        producer.join(60)
        assert not producer.is_alive()
        consumer.join()
    assert hasher.digest() == expected(Hash(bytes(180)))


def test_a_core_with_a_limit_refuses_before_a_long_message_is_stored():
    with ascon_hls.open("sim", "packet8,algorithms=nist") as device:
        hasher = device.hasher(b"abc")
        with pytest.raises(ValueError, match="no limit"):
            hasher.update(bytes(2 << 20))
        assert hasher.digest() == expected(Hash(b"abc"))


def test_a_full_disk_leaves_the_hasher_as_it_was(dev, small_memory, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    hasher = dev.hasher(b"a" * 60)
    hasher.update(b"b")
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(os, "pwrite", full)
        hasher.update(b"c" * 60)
    hasher.update(b"d" * 60)
    assert hasher.digest() == expected(Hash(b"a" * 60 + b"b" + b"d" * 60))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_does_not_write_to_its_parents_spool(dev, small_memory):
    hasher, (reader, writer) = dev.hasher(b"a" * 60), os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.read(reader, 1)
            hasher.update(b"c" * 60)
            os._exit(hasher.digest() != expected(Hash(b"a" * 60 + b"c" * 60)))
        finally:
            os._exit(2)
    hasher.update(b"b" * 60)
    os.write(writer, b"!")
    assert os.waitpid(child, 0)[1] == 0
    assert hasher.digest() == expected(Hash(b"a" * 60 + b"b" * 60))


def test_the_version_is_the_packages_and_numpy_loads_only_for_arrays():
    assert ascon_hls.__version__ == importlib.metadata.version("ascon-hls")
    program = "import sys, ascon_hls; ascon_hls.open().hasher(b'a').digest(); sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
