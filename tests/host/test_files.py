"""ascon-host's files: interchangeable with the Python command's, and guarded in the same way."""

import os
import random
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from ascon_hls import Encrypt, Hash, cli
from ascon_hls.cli.keys import read_key
from host.builds import run
from support import expected, sealed

KEY = bytes(range(16))
NONCE = bytes(range(16, 32))
MESSAGE = random.Random(0).randbytes(3000)
SEALED = NONCE + expected(Encrypt(KEY, NONCE, b"", MESSAGE))
FORGED = SEALED[:-1] + bytes([SEALED[-1] ^ 1])
KEYED = ("--key-file", "key")


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.name != "key"}


@pytest.mark.parametrize(
    "options",
    [
        (),
        ("--nonce", NONCE.hex(), "--ad", "0A:0B", "--tag-length", "4", "--nonce-mask-file", "key"),
        ("--variant", "128a", "--ad-file", "plain"),
        ("--variant", "Ascon-80pq"),
    ],
)
def test_each_command_decrypts_the_others_files(app, options):
    Path("plain").write_bytes(MESSAGE)
    if "Ascon-80pq" in options:
        Path("key").write_bytes(bytes(range(20)))
    app("encrypt", *KEYED, *options, "plain", "-o", "from-host")
    assert cli.main(["encrypt", *KEYED, *options, "plain", "-o", "from-python"]) == 0
    app("decrypt", *KEYED, *options, "from-python", "-o", "by-host")
    assert cli.main(["decrypt", *KEYED, *options, "from-host", "-o", "by-python"]) == 0
    files = folder()
    assert files["by-host"] == files["by-python"] == MESSAGE
    assert (files["from-host"] == files["from-python"]) == ("--nonce" in options)


@pytest.mark.parametrize("message", [b"", MESSAGE], ids=len)
def test_pipes(app, message):
    file = app("encrypt", *KEYED, "-", "-o", "-", stdin=message).stdout
    assert sealed.read(KEY, file) == message
    assert app("decrypt", *KEYED, "-", "-o", "/dev/stdout", stdin=file).stdout == message


KEY_FILES = [
    KEY.hex().upper().encode() + b"\r\n",
    b"\xef\xbb\xbf" + KEY.hex(":").encode(),
    ("0x" + KEY.hex() + "\r\n").encode("utf-16"),
    ("{" + ", ".join(map(hex, KEY)) + "};").encode(),
    "".join(f"\\x{byte:02x}" for byte in KEY).encode(),
    KEY.hex("-", 4).replace("-", "\u00a0").encode(),
    f"\u201c{KEY.hex()}\u201d".encode(),
    b"",
    KEY.hex()[:16].encode(),
    KEY.hex()[:15].encode() + b"\n",
    KEY.hex()[:31].encode(),
    KEY + b"\n",
    b"0x" * 16,
]


@pytest.mark.parametrize("content", KEY_FILES, ids=range(len(KEY_FILES)))
def test_key_files_are_read_as_the_python_command_reads_them(app, content):
    Path("key").write_bytes(content)
    command = ("decrypt", *KEYED, "-", "-o", "-")
    try:
        assert read_key("key", 16) == KEY
    except ValueError as error:
        assert app(*command, stdin=SEALED, code=1).stderr == f"ascon-host: {error}\n"
    else:
        assert app(*command, stdin=SEALED).stdout == MESSAGE


def test_an_endless_key_file_is_refused(app):
    assert "too large" in app("encrypt", "--key-file", "/dev/zero", "-", "-o", "-", code=1).stderr


@pytest.mark.parametrize("output", ["old", "new", "-"])
@pytest.mark.parametrize("damaged", [FORGED, SEALED[:20], SEALED[:5]], ids=len)
def test_a_failed_tag_releases_nothing(app, output, damaged):
    Path("old").write_bytes(b"precious")
    done = app("decrypt", *KEYED, "-", "-o", output, stdin=damaged, code=1)
    assert ("too short" if len(damaged) < 16 else "authentication failed") in done.stderr
    assert done.stdout == b""
    assert folder() == {"old": b"precious"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("gone", "-o", "-"), "gone: No such file"),
        ((".", "-o", "-"), "Is a directory"),
        (("-", "-o", "."), "Is a directory"),
        (("-", "-o", "gone/out"), "gone/out: No such file"),
        (("-", "-o", "key"), "is the key file"),
        (("-", "-o", "/dev/full"), "No space left"),
        (("-", "-o", "-", "--nonce", "00"), "nonce"),
        (("-", "-o", "-", "--tag-length", "3"), "tag"),
        (("-", "-o", "-", "--variant", "Hash256"), "does not encrypt"),
        (("-", "-o", "-", "--ad-file", "-"), "standard input"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(app, arguments, cause):
    done = app("encrypt", *KEYED, *arguments, stdin=MESSAGE, code=1)
    assert cause in done.stderr
    assert (done.stdout, folder(), Path("key").read_bytes()) == (b"", {}, KEY)


def test_a_file_is_replaced_in_place_through_a_link_and_keeps_its_mode(app):
    Path("file").write_bytes(SEALED)
    Path("file").chmod(0o640)
    Path("link").symlink_to("file")
    app("decrypt", *KEYED, "file", "-o", "link")
    assert folder() == {"file": MESSAGE, "link": MESSAGE}
    assert Path("link").is_symlink()
    assert Path("file").stat().st_mode & 0o777 == 0o640


def test_appending_to_the_input_does_not_feed_it(app):
    Path("file").write_bytes(MESSAGE * 400)
    with Path("file").open("ab") as file:
        app("encrypt", *KEYED, "file", "-o", "-", stdout=file)
    assert Path("file").stat().st_size == len(MESSAGE) * 400 + sealed.file_size(len(MESSAGE) * 400)


def test_an_old_output_survives_a_full_disk(app):
    Path("old").write_bytes(b"precious")
    done = app(
        *("decrypt", *KEYED, "-", "-o", "old"),
        stdin=SEALED,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        code=1,
    )
    assert "old: File too large" in done.stderr
    assert folder() == {"old": b"precious"}


@pytest.mark.usefixtures("app")
def test_an_old_output_survives_sigkill_and_no_plaintext_has_a_name(without_xrt):
    Path("old").write_bytes(b"precious")
    command = [without_xrt / "ascon-host", "decrypt", *KEYED, "-", "-o", "old"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        # This is more than the pipe and both buffers hold, so output has been written when it returns.
        process.stdin.write(bytes(3 << 20))
        process.stdin.flush()
        assert folder() == {"old": b"precious"}
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert folder() == {"old": b"precious"}


@pytest.mark.parametrize("options", [(), ("--variant", "cxof128", "--length", "70", "--customization", "text")])
def test_lists_of_digests_are_the_python_commands(app, capfdbinary, options):
    names = ["key", "two words", "back\\slash\nand line", "[a,b]", "bench", os.fsdecode(b"\xff")]
    for name in names[1:]:
        Path(name).write_bytes(os.fsencode(name))
    listing = app("hash", *options, *names).stdout
    assert cli.main(["hash", *options, *names]) == 0
    assert listing == capfdbinary.readouterr().out

    Path("list").write_bytes(b"\xef\xbb\xbf# digests\r\n\r\n" + listing.replace(b"\n", b"\r\n"))
    assert app("hash", *options, "--check", "list").stdout.count(b": OK\n") == len(names)
    Path("key").write_bytes(b"changed")
    Path("bench").unlink()
    done = app("hash", *options, "--check", "--quiet", "list", code=1)
    assert done.stdout == b"key: FAILED\nbench: FAILED open or read\n"
    assert "2 of 6 checks failed" in done.stderr


def test_hash_goes_on_after_an_unreadable_file(app):
    done = app("hash", "gone", "-", stdin=MESSAGE, code=1)
    assert done.stdout.decode() == f"{expected(Hash(MESSAGE)).hex()}  -\n"
    assert "gone: No such file" in done.stderr


def test_a_malformed_list_never_passes(app):
    good = f"{expected(Hash(KEY)).hex()}  key\n"
    for listing, cause in [("", "no line"), (good + "junk\n", "line 2"), ("00  key\n", "1 bytes, not 32")]:
        assert cause in app("hash", "--check", stdin=listing.encode(), code=1).stderr


@pytest.mark.usefixtures("app")
@pytest.mark.parametrize("size", [128 << 20, pytest.param((1 << 32) + 16, marks=pytest.mark.slow)])
def test_a_large_file_needs_under_100_mb(without_xrt, size):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (100_000_000, 100_000_000))

    with Path("file").open("wb") as file:
        file.truncate(size)
    for command, result in (("encrypt", sealed.file_size(size)), ("decrypt", size)):
        run(without_xrt / "ascon-host", command, *KEYED, "file", "-o", "file", preexec_fn=limit_memory)
        assert Path("file").stat().st_size == result
    with Path("file").open("rb") as file:
        assert all(piece == bytes(len(piece)) for piece in iter(lambda: file.read(1 << 20), b""))
    Path("file").unlink()
