"""The commands encrypt and decrypt."""

import filecmp
import os
import pty
import re
import resource
import signal
import subprocess
import sys
from pathlib import Path

import ascon
import pytest
from ascon_hls.cli.keys import read_key
from support import sealed

KEY = bytes(range(0xA0, 0xB0))
NONCE = bytes(range(16, 32))
DATA = b"Attack at dawn.\n" * 20
COMMAND = [sys.executable, "-m", "ascon_hls"]
# A child's ru_maxrss starts at its parent's, so the child reports its own peak.
WITH_STATUS = "from ascon_hls.cli import main; assert main() == 0; print(open('/proc/self/status').read())"


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("key").write_bytes(KEY)
    Path("key").chmod(0o600)
    Path("in").write_bytes(DATA)


def names():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("variant", ["Ascon-128", "Ascon-128a", "Ascon-80pq"])
def test_with_a_nonce_the_output_is_pyascons(cli, variant):
    key = KEY + b"more" if variant == "Ascon-80pq" else KEY
    Path("key").write_bytes(key)
    options = "--key-file", "key", "--nonce", NONCE.hex(), "--variant", variant.lower()
    assert cli("encrypt", *options, "in", "-o", "out") == (0, b"", "")
    assert Path("out").read_bytes() == ascon.encrypt(key, NONCE, b"", DATA, variant)
    assert cli("decrypt", *options, "out", "-o", "-") == (0, DATA, "")


def test_all_options_and_a_drawn_nonce(cli):
    Path("mask").write_text(NONCE.hex())
    Path("mask").chmod(0o600)
    Path("ad").write_bytes(b"\x01\x02")
    options = "--key-file", "key", "--tag-length", 8, "--nonce-mask-file", "mask", "-", "-o", "-"
    file = cli("encrypt", *options, "--ad", "0102", stdin=DATA).out
    assert sealed.read(KEY, file, b"\x01\x02", 8, NONCE) == DATA
    assert cli("decrypt", *options, "--ad-file", "ad", stdin=file) == (0, DATA, "")


def test_in_equal_to_out(cli):
    assert cli("encrypt", "--key-file", "key", "in", "-o", "in").code == 0
    file = Path("in").read_bytes()
    assert cli("decrypt", "--key-file", "key", "--ad", "00", "in", "-o", "in").code == 1
    assert Path("in").read_bytes() == file
    assert cli("decrypt", "--key-file", "key", "in", "-o", "in").code == 0
    assert (Path("in").read_bytes(), names()) == (DATA, ["in", "key"])


def test_a_bare_message_prints_no_plaintext_before_its_tag(cli):
    options = "--key-file", "key", "--nonce", NONCE.hex(), "-", "-o", "-"
    file = cli("encrypt", *options, stdin=bytes(3 << 20)).out
    code, out, err = cli("decrypt", *options, stdin=file[:-1] + bytes([file[-1] ^ 1]))
    assert (code, out) == (1, b"")
    assert err.startswith("ascon-hls: authentication failed")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["missing", "-o", "out"], 1, "missing: No such file"),
        (["in", "-o", "key"], 1, "is the key file"),
        (["in", "-o", "out", "--nonce", "0011"], 1, "nonce of 16 bytes, not 2"),
        (["in", "-o", "out", "--nonce", ""], 1, "nonce of 16 bytes, not 0"),
        (["in", "-o", "out", "--nonce", "xyz"], 2, "not a hex digit"),
        (["in", "-o", "out", "--variant", "Ascon-80pq"], 1, "a key is 20 raw bytes or 40 hex digits"),
        (["in", "-o", "out", "--variant", "Ascon-129"], 2, "did you mean Ascon-128"),
        (["in", "-o", "out", "--variant", "Ascon-128", "--config", "compact"], 1, "not in this build"),
        (["in", "-o", "out", "--config", "compact,unroll=3"], 1, "unroll must be one of"),
        (["in", "-o", "out/"], 1, "out/: Is a directory"),
        (["-", "-o", "out", "--ad-file", "-"], 1, "standard input cannot be both"),
    ],
)
def test_bad_arguments(cli, arguments, code, message):
    outcome = cli("encrypt", "--key-file", "key", *arguments)
    assert (outcome.code, names(), Path("key").read_bytes()) == (code, ["in", "key"], KEY)
    assert message in outcome.err


@pytest.mark.parametrize(
    "content",
    [
        KEY.hex().encode(),
        KEY.hex().upper().encode() + b"\r\n\r\n",
        b"\xef\xbb\xbf 0x" + KEY.hex().encode() + b"\n",
        (KEY.hex() + "\r\n").encode("utf-16"),
        KEY.hex(" ").encode(),
        KEY.hex(":").encode(),
        KEY.hex("-", 4).encode(),
        KEY.hex("\n", 8).encode(),
        ("{" + ", ".join(map(hex, KEY)) + "};").encode(),
        "".join(f"\\x{byte:02x}" for byte in KEY).encode(),
    ],
)
def test_spellings_of_a_key(content):
    Path("key").write_bytes(content)
    assert read_key("key", 16) == KEY


@pytest.mark.parametrize("key", [b" " * 15 + b"\n", b"\xff\xfe" + bytes(14), b"sixteen byte key"])
def test_raw_keys_that_look_like_text(key):
    Path("key").write_bytes(key)
    assert read_key("key", 16) == key


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "0 hex digits"),
        (KEY + b"\n", "17 bytes.*raw key followed by a line break"),
        (KEY.hex().encode("utf-16-le"), "line 1, column 2; it looks like UTF-16 without"),
        (b"# my key\n" + KEY.hex().encode(), "line 1, column 1; keygen makes a key$"),
        (KEY.hex("\n", 8).replace("a9", "o9").encode("utf-8-sig"), "line 2, column 3;"),
        (KEY.hex()[:16].encode(), "16 hex digits"),
        (KEY.hex()[:31].encode(), "odd number"),
        (KEY.hex().encode() + b"00", "34 hex digits"),
        (bytes(5000), "more than 4096 bytes"),
    ],
)
def test_wrong_keys_are_named_but_not_shown(content, message):
    Path("key").write_bytes(content)
    with pytest.raises(ValueError, match=message) as raised:
        read_key("key", 16)
    assert KEY.hex()[:6] not in str(raised.value)


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_process_leaves_the_output_as_it_was(stop, code):
    with subprocess.Popen(
        [*COMMAND, "decrypt", "--key-file", "key", "-", "-o", "in"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        # By the time that the pipe has taken this, plaintext has been written.
        process.stdin.write(bytes(4 << 20))
        process.send_signal(stop)
        _, errors = process.communicate()
    assert (process.returncode, Path("in").read_bytes(), names()) == (code, DATA, ["in", "key"])
    assert b"Traceback" not in errors


def test_a_full_disk_leaves_the_output_as_it_was(sim):
    process = subprocess.run(
        [*COMMAND, "encrypt", "--key-file", "key", "-", "-o", "in"],
        input=bytes(300_000),
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
    )
    assert (process.returncode, process.stderr) == (1, b"ascon-hls: in: File too large\n")
    assert (Path("in").read_bytes(), names()) == (DATA, ["in", "key"])


def test_full_standard_output_is_an_error():
    with Path("/dev/full").open("wb") as full:
        command = [*COMMAND, "encrypt", "--key-file", "key", "in", "-o", "-"]
        process = subprocess.run(command, stdout=full, stderr=subprocess.PIPE)
    assert (process.returncode, process.stderr.count(b"\n")) == (1, 1)
    assert process.stderr.endswith(b": No space left on device\n")


def test_progress_shows_on_a_terminal(cli, monkeypatch):
    monkeypatch.setattr("ascon_hls.cli.options._PROGRESS_DELAY_SECONDS", 0)
    assert cli("encrypt", "--key-file", "key", "in", "-o", "out").err == ""
    screen, terminal = pty.openpty()
    with os.fdopen(terminal, "w") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        assert cli("encrypt", "--key-file", "key", "in", "-o", "out").code == 0
    shown = os.read(screen, 4096)
    os.close(screen)
    assert b"in:   0%" in shown


@pytest.mark.slow
def test_a_gibibyte_takes_under_200_megabytes():
    with Path("big").open("wb") as file:
        file.truncate(1 << 30)
    for arguments in (["encrypt", "big", "-o", "sealed"], ["decrypt", "sealed", "-o", "sealed"]):
        process = subprocess.run(
            [sys.executable, "-c", WITH_STATUS, *arguments, "--key-file", "key"], stdout=subprocess.PIPE, check=True
        )
        peak_bytes = 1024 * int(re.search(rb"VmHWM:\s*(\d+)", process.stdout)[1])
        print(arguments[0], f"{peak_bytes / 1e6:.0f} MB")
        assert peak_bytes < 200e6
    assert filecmp.cmp("big", "sealed", shallow=False)
    Path("sealed").unlink()
