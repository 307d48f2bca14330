"""Jobs on files, and what becomes of their outputs."""

import io
import os
import random
import stat
import tempfile
import threading

import ascon_hls
import pytest
from ascon_hls import Encrypt, Hash, InvalidTag
from ascon_hls.api import files, spool
from support import expected

KEY = bytes(range(16))
NONCE = bytes(range(16, 32))
DATA = random.Random(0).randbytes(3000)
SEALED = expected(Encrypt(KEY, NONCE, b"", DATA))


class Trickle(io.RawIOBase):
    """Moves a few bytes at a time, as a pipe may."""

    def __init__(self, data=b""):
        self.file = io.BytesIO(data)

    def read(self, size):
        return self.file.read(min(size, 7))

    def write(self, data):
        return self.file.write(data[:7])


@pytest.fixture(params=["linked", "copied"])
def folder(request, tmp_path, monkeypatch):
    """A folder on a file system that can name an unnamed file, or on one that cannot."""
    if request.param == "copied":
        # This is how a kernel without O_TMPFILE reads that flag.
        monkeypatch.setattr(os, "O_TMPFILE", os.O_DIRECTORY)
    return tmp_path


@pytest.mark.parametrize("config", ["all", "line-rate", "masked1"])
def test_streams_of_every_length_around_a_transfer(config):
    with ascon_hls.open("sim", config, buffer_size=512) as device:
        for size in [*range(34), *range(130, 500, 3)]:
            associated, message = DATA[: size // 2 * (size % 3)], DATA[:size]
            sealed, opened = Trickle(), Trickle()
            device.encrypt_file(KEY, NONCE, Trickle(associated), Trickle(message), sealed, taglength=11)
            assert sealed.file.getvalue() == device.encrypt(KEY, NONCE, associated, message, taglength=11)
            device.decrypt_file(KEY, NONCE, associated, Trickle(sealed.file.getvalue()), opened, taglength=11)
            assert opened.file.getvalue() == message


def test_a_file_of_version_1_has_its_nonce_in_front(sim):
    sim.decrypt_file(KEY, None, b"", Trickle(NONCE + SEALED), opened := io.BytesIO())
    assert opened.getvalue() == DATA


def test_a_refused_job_writes_nothing(sim):
    output = io.BytesIO()
    with pytest.raises(ValueError, match="key of 16 bytes"):
        sim.encrypt_file(b"short", None, b"", io.BytesIO(DATA), output)
    assert output.getvalue() == b""


@pytest.mark.parametrize("size", [0, 15, 16, 31, 32, len(SEALED) + 15])
def test_a_cut_file_releases_nothing(size):
    output = io.BytesIO()
    with ascon_hls.open(buffer_size=512) as device, pytest.raises(InvalidTag):
        device.decrypt_file(KEY, None, b"", io.BytesIO((NONCE + SEALED)[:size]), output)
    assert output.getvalue() == b""


def test_xof_output_streams():
    job, output = Hash(b"seed", "Ascon-XOF128", 3001), io.BytesIO()
    with ascon_hls.open(buffer_size=512) as device:
        device.stream(job, output)
    assert output.getvalue() == expected(job)


def test_a_failed_tag_leaves_the_output_as_it_was(sim, folder):
    (folder / "out").write_bytes(b"before")
    for name in ("out", "new"):
        with pytest.raises(InvalidTag):
            sim.decrypt_file(KEY, NONCE, b"other", io.BytesIO(SEALED), folder / name)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"out": b"before"}


def test_unfinished_output_has_no_name(folder):
    with files.writing(folder / "out", withhold=True) as write:
        write(b"unverified")
        assert not list(folder.iterdir())
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"out": b"unverified"}


def test_in_place_through_a_link_keeps_link_and_mode(sim, folder):
    target, link = folder / "target", folder / "link"
    target.write_bytes(DATA)
    target.chmod(0o640)
    link.symlink_to(target)
    sim.encrypt_file(KEY, NONCE, b"", str(link), str(link))
    assert target.read_bytes() == SEALED
    sim.decrypt_file(KEY, NONCE, b"", target, link)
    assert (target.read_bytes(), stat.S_IMODE(target.stat().st_mode), link.is_symlink()) == (DATA, 0o640, True)


def test_a_new_output_follows_the_umask(sim, folder):
    (folder / "usual").touch()
    sim.encrypt_file(KEY, NONCE, b"", io.BytesIO(), folder / "out")
    assert (folder / "out").stat().st_mode == (folder / "usual").stat().st_mode


@pytest.mark.parametrize(("before", "after"), [(None, 0o600), (0o644, 0o600), (0o755, 0o700), (0o660, 0o660)])
def test_plaintext_is_private_unless_a_group_was_chosen(sim, folder, before, after):
    if before:
        (folder / "out").touch()
        (folder / "out").chmod(before)
    sim.decrypt_file(KEY, NONCE, b"", io.BytesIO(SEALED), folder / "out")
    assert stat.S_IMODE((folder / "out").stat().st_mode) == after


def test_withheld_plaintext_is_not_on_the_disk(sim, tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda buffering: (tmp_path / "spool").open("w+b", buffering))
    sim.decrypt_file(KEY, NONCE, b"", io.BytesIO(SEALED), output := io.BytesIO())
    stored = (tmp_path / "spool").read_bytes()
    assert output.getvalue() == DATA and len(stored) >= 2000 and DATA[:8] not in stored


@pytest.mark.parametrize("kind", [io.BytesIO, Trickle])
def test_a_spent_stream_is_refused(sim, kind):
    job = Hash(file := kind(DATA))
    assert sim.run([job]) == [expected(Hash(DATA))]
    output = io.BytesIO()
    for again in (lambda: sim.run([job]), lambda: sim.encrypt_file(KEY, None, None, file, output)):
        with pytest.raises(ValueError, match="an earlier call has read all"):
            again()
        assert output.getvalue() == b""
    getattr(file, "file", file).seek(0)
    assert sim.run([job]) == [expected(Hash(DATA))]


@pytest.mark.parametrize("nonce", [NONCE, None])
def test_a_stream_that_a_failure_left_half_read_is_refused(nonce):
    class Full:
        room = 300_000

        def write(self, data):
            self.room -= len(data)
            if self.room < 0:
                raise OSError("no room")

    file = io.BytesIO(DATA * 300)
    with ascon_hls.open(buffer_size=1 << 16) as device:
        with pytest.raises(OSError, match="no room"):
            device.encrypt_file(KEY, nonce, None, file, Full())
        with pytest.raises(ValueError, match="stopped in the middle"):
            device.encrypt_file(KEY, nonce, None, file, io.BytesIO())


def test_an_empty_or_a_grown_file_may_be_read_again(sim, tmp_path):
    (tmp_path / "log").touch()
    with (tmp_path / "log").open("rb") as file, (tmp_path / "log").open("ab", buffering=0) as log:
        for more in (b"", b"", b"one", b"two"):
            log.write(more)
            assert sim.hash(file) == expected(Hash(more))


def test_appending_to_the_input_ends(tmp_path):
    path = tmp_path / "both"
    path.write_bytes(DATA)
    with ascon_hls.open(buffer_size=512) as device, path.open("ab", buffering=0) as output:
        device.encrypt_file(KEY, NONCE, b"", path, output)
    assert path.read_bytes() == DATA + SEALED


def test_a_named_pipe_is_written_to_and_not_replaced(sim, tmp_path):
    pipe, received = tmp_path / "pipe", []
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.append(pipe.read_bytes()), daemon=True)
    reader.start()
    sim.decrypt_file(KEY, NONCE, b"", io.BytesIO(SEALED), pipe)
    reader.join(60)
    assert received == [DATA]
    assert pipe.is_fifo()


@pytest.mark.parametrize(("name", "error"), [(".", IsADirectoryError), ("missing/out", FileNotFoundError)])
def test_an_impossible_output_is_named_before_any_work(sim, tmp_path, name, error):
    before = sim.cycles
    with pytest.raises(error) as raised:
        sim.encrypt_file(KEY, NONCE, b"", io.BytesIO(DATA), tmp_path / name)
    assert (raised.value.filename, sim.cycles) == (str(tmp_path / name), before)


def test_text_files_and_bytes_are_refused(sim):
    for source, destination in ((io.StringIO(), io.BytesIO()), (b"data", io.BytesIO()), (io.BytesIO(), io.StringIO())):
        with pytest.raises(TypeError, match="must be a path or a binary file"):
            sim.encrypt_file(KEY, NONCE, b"", source, destination)
