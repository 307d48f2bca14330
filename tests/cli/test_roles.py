"""No output destroys or feeds an input, no stream is read twice, and no write is cut short unnoticed."""

import io
import os
import subprocess
import sys
import threading
from pathlib import Path

import ascon_hls
import pytest
from ascon_hls import Decrypt, Encrypt, Hash, Mac
from ascon_hls.api import files
from support import expected

KEY = bytes(range(0xA0, 0xB0))
NONCE = bytes(range(16, 32))
DATA = b"Attack at dawn.\n"
SEALED = expected(Encrypt(KEY, NONCE, b"", DATA))
FILES = {"key": KEY, "mask": KEY[::-1], "ad": b"header", "in": DATA, "sealed": NONCE + SEALED, "a.bit": b"1"}
FILES |= {"a.json": b"{}", "space.toml": b"unroll = 1\n", "list": f"{expected(Hash(DATA)).hex()}  in\n".encode()}


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        Path(name).write_bytes(content)


def assert_unchanged():
    assert {name: Path(name).read_bytes() for name in FILES} == FILES


def shell(line):
    script = f'run() {{ "$0" -m ascon_hls "$@"; }}; {line}'
    return subprocess.run(["sh", "-c", script, sys.executable], input=KEY, capture_output=True, timeout=120)


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize(("name", "role"), [("key", "key file"), ("mask", "key file"), ("ad", "associated data")])
@pytest.mark.parametrize("command", ["encrypt", "decrypt"])
def test_what_decryption_needs_is_no_output(cli, command, name, role, link):
    link(Path("other"), name)
    code, _, err = cli(command, "--key-file=key", "--nonce-mask-file=mask", "--ad-file=ad", "in", "-o", "other")
    assert code == 1
    assert f"other is the {role}" in err
    assert_unchanged()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run decrypt --key-file key sealed -o /dev/fd/3 3>&-", "/dev/fd/3: No such file"),
        ("ln -s /dev/./fd//3 link; run decrypt --key-file key sealed -o link 3>&-", "link: No such file"),
        ("run encrypt --key-file key in -o /dev/fd/3 3< ad", "/dev/fd/3: it is open for reading only"),
        ("run encrypt --key-file key --ad-file /dev/fd/3 in -o out 3>&-", "/dev/fd/3: No such file"),
        ("run decrypt --key-file key sealed -o - >> sealed", "standard output is also the input"),
        ("run encrypt --key-file key in -o - >> key", "standard output is the key file"),
        ("run encrypt --key-file key --ad-file - in -o ad < ad", "ad is the associated data"),
        ("run encrypt --key-file key empty -o - > empty", "is also the input"),
        ("mkfifo pipe; run encrypt --key-file key pipe -o pipe", "pipe is also the input"),
        ("run encrypt --key-file /dev/stdin - -o out", "cannot be both the input and the key file"),
        ("run encrypt --key-file key --ad-file /dev/fd/0 /dev/stdin -o out", "cannot be both"),
        ("run hash ad in >> in", "in is also the output"),
        ("run hash - /dev/stdin", "/dev/stdin has already been read"),
        ("run hash --check list >> list", "list is also the output"),
        ("run kat in >> in", "in is also the output"),
        ("run sweep space.toml --list >> space.toml", "is also the input space.toml"),
    ],
)
def test_descriptors_and_streams(line, message):
    done = shell(line)
    assert done.returncode == 1
    assert message in done.stderr.decode()
    assert not Path("out").exists()
    assert_unchanged()


@pytest.mark.parametrize(
    "arguments",
    [
        "bench --engine pynq --bitstream a.bit -o a.json",
        "encrypt --key-file key in --engine pynq --bitstream a.bit -o ./a.bit",
        "leakage --config masked1 --verilog . --export .",
    ],
)
def test_a_design_is_no_output(cli, arguments):
    code, _, err = cli(*arguments.split())
    assert code == 1
    assert "choose another output" in err
    assert_unchanged()


def test_a_new_list_leaves_itself_out():
    assert shell("run hash in sums > sums").stderr == b"ascon-hls: sums is also the output\n"
    assert Path("sums").read_bytes() == FILES["list"]


def test_a_link_to_a_descriptor_is_appended_to(sim):
    with Path("ad").open("ab") as log:
        Path("link").symlink_to(f"/dev/fd/{log.fileno()}")
        sim.encrypt_file(KEY, NONCE, b"", "in", "link")
    assert Path("ad").read_bytes() == b"header" + SEALED


def test_standard_input_is_read_once(cli):
    assert cli("hash", "-", "-", stdin=DATA)[::2] == (1, "ascon-hls: - has already been read\n")
    listing = f"{expected(Hash(b'')).hex()}  -\n".encode()
    assert cli("hash", "--check", stdin=listing)[:2] == (1, b"-: FAILED open or read\n")


def test_files_and_empty_devices_may_be_read_twice(cli):
    for name in ("in", "/dev/null"):
        assert cli("encrypt", "--key-file", "key", "--ad-file", name, name, "-o", "/dev/null").code == 0
        assert cli("hash", name, name).code == 0


def test_one_stream_in_two_roles_of_the_api(sim):
    memory = io.BytesIO(DATA)
    with Path("in").open("rb") as file, os.fdopen(os.dup(file.fileno()), "rb") as copy, Path("in").open("rb") as again:
        for first, second in ((memory, memory), (file, file), (file, copy)):
            with pytest.raises(ValueError, match="cannot be both associateddata and plaintext"):
                sim.encrypt_file(KEY, NONCE, first, second, "out")
            with pytest.raises(ValueError, match="cannot be both job 0's message and job 1's message"):
                sim.run([Hash(first), Mac(KEY, second)])
        assert sim.run([Hash(file), Hash(again)]) == [expected(Hash(DATA))] * 2


def test_outputs_of_the_api(sim):
    memory = io.BytesIO(DATA)
    with Path("ad").open("rb") as ad, Path("sealed").open("rb") as sealed, Path("sealed").open("ab") as appending:
        for call in (
            lambda: sim.encrypt_file(KEY, NONCE, ad, "in", "ad"),
            lambda: sim.stream(Encrypt(KEY, NONCE, ad, b""), "ad"),
            lambda: sim.stream(Hash(ad), "ad"),
            lambda: sim.decrypt_file(KEY, None, b"", "sealed", appending),
            lambda: sim.stream(Decrypt(KEY, NONCE, b"", sealed), appending),
            lambda: sim.encrypt_file(KEY, NONCE, b"", memory, memory),
        ):
            with pytest.raises(ValueError, match="choose another output"):
                call()
    assert_unchanged()


class Takes:
    def __init__(self, most):
        self.most, self.data = most, b""

    def write(self, data):
        self.data += data[: self.most]
        return min(len(data), self.most)


def test_a_short_write_is_continued_or_is_an_error(sim):
    output = Takes(5)
    sim.encrypt_file(KEY, NONCE, b"", "in", output)
    assert output.data == SEALED
    with pytest.raises(OSError, match="takes no more data"):
        sim.encrypt_file(KEY, NONCE, b"", "in", Takes(0))


@pytest.mark.parametrize("buffering", [0, -1])
def test_non_blocking_pipes_are_waited_for(sim, buffering):
    message, opened = bytes(300_000), io.BytesIO()
    ends = os.pipe()
    for end in ends:
        os.set_blocking(end, False)

    def send():
        with ascon_hls.open() as device, os.fdopen(ends[1], "wb", buffering) as pipe:
            device.encrypt_file(KEY, None, b"", io.BytesIO(message), pipe)
            files.flush(pipe)

    sender = threading.Thread(target=send, daemon=True)
    sender.start()
    with os.fdopen(ends[0], "rb", buffering) as pipe:
        sim.decrypt_file(KEY, None, b"", pipe, opened)
    sender.join()
    assert opened.getvalue() == message
