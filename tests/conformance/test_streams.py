"""Jobs that read and write files, and files that misbehave."""

import io

import pytest
from ascon_hls import Decrypt, Encrypt, Hash, InvalidTag
from conformance.cores import KEY, NONCE, noise
from support import expected

DATA = bytes(noise(1000))


def test_a_file_gives_what_its_bytes_give(dev):
    jobs = [Hash(io.BytesIO(DATA)), Hash(DATA), Encrypt(KEY, NONCE, io.BytesIO(DATA), b"x")]
    assert dev.run(jobs) == [*[expected(Hash(DATA))] * 2, expected(Encrypt(KEY, NONCE, DATA, b"x"))]


def test_a_stream_goes_there_and_back(dev):
    sealed, opened = io.BytesIO(), io.BytesIO()
    dev.stream(Encrypt(KEY, NONCE, b"h", io.BytesIO(DATA)), sealed)
    assert sealed.getvalue() == expected(Encrypt(KEY, NONCE, b"h", DATA))
    dev.stream(Decrypt(KEY, NONCE, b"h", io.BytesIO(sealed.getvalue())), opened)
    assert opened.getvalue() == DATA


@pytest.mark.parametrize("size", [9, 1016])
def test_a_forged_stream_gives_no_output(dev, tmp_path, size):
    with pytest.raises(InvalidTag):
        dev.stream(Decrypt(KEY, NONCE, None, io.BytesIO(bytes(size))), tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_a_file_that_fails_leaves_the_device_usable(dev):
    class Broken(io.BytesIO):
        def read(self, size):
            if self.tell() > 600:
                raise OSError("the disk is gone")
            return super().read(min(size, 100))

    with pytest.raises(OSError, match="disk is gone"):
        dev.encrypt(KEY, NONCE, Broken(DATA), b"")
    assert dev.encrypt(KEY, NONCE, b"a", b"b") == expected(Encrypt(KEY, NONCE, b"a", b"b"))


def test_a_file_cannot_call_its_own_device(dev):
    class Meddler:
        def read(self, size):
            return dev.hash(b"")

    with pytest.raises(RuntimeError, match="inside one of its own jobs"):
        dev.hash(Meddler())
    assert dev.hash(b"") == expected(Hash(b""))
