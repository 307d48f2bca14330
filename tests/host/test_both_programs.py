"""One table of shell lines, which ascon-hls and ascon-host must answer alike. `p` stands for the program."""

import os
import select
import shlex
import subprocess
import sys
import time

import pytest
from ascon_hls import Encrypt, Hash
from support import ROOT, expected
from support import sealed as sealed_file

KEY = bytes(range(16))
NONCE = bytes(range(16, 32))
PLAIN = b"attack at dawn\n"


def sealed(associated=b"", tag_length=16):
    return expected(Encrypt(KEY, NONCE, associated, PLAIN, "Ascon-AEAD128", tag_length))


def listed(names, *options):
    return "".join(f"{expected(Hash(PLAIN, *options)).hex()}  {name}\n" for name in names.split()).encode()


#: A header, a full chunk of 16 bytes, and the last one.
PARTS = sealed_file.write(KEY, 2 * PLAIN, size=16)
VERSION_1 = ROOT / "tests/cli/version1"
WRITTEN_BY_VERSION_1 = b"Written by release 0.1.0.\n" * 5

FILES = {
    "long-key": bytes(range(20)),
    "mask": NONCE,
    "chunks": b"".join(PARTS),
    "cut": b"".join(PARTS[:2]),
    "80pq": b"".join(sealed_file.write(bytes(range(20)), PLAIN, code=6)),
    "short-tags": b"".join(sealed_file.write(KEY, PLAIN, b"header", 4, NONCE)),
    "key": KEY,
    "ad": b"header",
    "a": PLAIN,
    "b": PLAIN,
    "-x": PLAIN,
    "sealed": NONCE + sealed(),
    "xof15": listed("a", "Ascon-XOF128", 15),
    "xof16": listed("a", "Ascon-XOF128", 16),
    "cxof1": listed("a", "Ascon-CXOF128", 1),
    "joined": 2 * (b"\xef\xbb\xbf" + listed("a")),
    "dash": listed("-"),
    "raw-newline": KEY + b"\r\n",
    "password": b"hunter2hunter2!\n",
    "umlauts": "p\u00e4ssw\u00f6rd 1234\n".encode(),
    "by-password": NONCE + expected(Encrypt(b"hunter2hunter2!\n", NONCE, b"", PLAIN)),
    "with-ad": sealed(b"header"),
    "utf16": KEY.hex().encode("utf-16-be"),
    "comment": f"{KEY.hex()}\n\u00a0 # my key\n".encode(),
    "bare-prefix": b"\xef\xbb\xbf0x00, 0x",
}
LINKS = {"to-ad": "ad", "to-stdout": "/dev/stdout", "to-fd3": "/dev/fd/3"}
E = f"p encrypt --nonce {NONCE.hex()} --key-file key"
D = "p decrypt --key-file key"

# A line, its standard output, and the files that it changes.
ACCEPTED = [
    ("p hash a --variant xof128 b", listed("a b", "Ascon-XOF128"), {}),
    ("p hash --variant cxof128 --customization= a b", listed("a b", "Ascon-CXOF128"), {}),
    ("p hash --variant cxof128 --customization --check a", listed("a", "Ascon-CXOF128", 32, b"--check"), {}),
    ("p hash a -- -x", listed("a -x"), {}),
    ("p hash --variant=hash256 --variant xof128 --length 16 a", listed("a", "Ascon-XOF128", 16), {}),
    ("p hash --variant xof128 --length 010 a", listed("a", "Ascon-XOF128", 10), {}),
    ("p hash a a - /dev/stdin < a", listed("a a - /dev/stdin"), {}),
    ("p hash -c joined", b"a: OK\na: OK\n", {}),
    ("p hash xof16 -c --variant xof128", b"a: OK\n", {}),
    ("p hash -c --variant xof128 --length 15 xof15", b"a: OK\n", {}),
    (f"{E} --ad= a -o-", sealed(), {}),
    (f"{E} --output=out a --tag-length=4", b"", {"out": sealed(tag_length=4)}),
    (f"{E} a -o -x", b"", {"-x": sealed()}),
    (f"{E} a -o a", b"", {"a": sealed()}),
    (f"{E} a -o - >> a", b"", {"a": PLAIN + sealed()}),
    (f"{E} a -o to-stdout >> b", b"", {"b": PLAIN + sealed()}),
    (f"{E} a -o /dev/fd/3 3>> b", b"", {"b": PLAIN + sealed()}),
    (f"{E} --ad-file a a -o -", sealed(PLAIN), {}),
    (f"{D} chunks -o -", 2 * PLAIN, {}),
    ("p decrypt --key-file long-key 80pq -o out", b"", {"out": PLAIN}),
    (f"{D} short-tags --tag-length 4 --ad-file ad --nonce-mask-file mask -o -", PLAIN, {}),
    (f"{D} $OLD/default.sealed -o -", WRITTEN_BY_VERSION_1, {}),
    (f"{D} $OLD/options.sealed --tag-length 8 --ad 0102 --nonce-mask-file mask -o -", WRITTEN_BY_VERSION_1, {}),
    ("p decrypt --key-file long-key --variant 80pq $OLD/80pq.sealed -o out", b"", {"out": WRITTEN_BY_VERSION_1}),
    ("p decrypt --key-file password by-password -o -", PLAIN, {}),
    (f"cat ad | {D} --nonce {NONCE.hex()} --ad-file - with-ad -o -", PLAIN, {}),
    (f"{E} --ad-file /dev/null /dev/null -o /dev/null", b"", {}),
]

# A line, its exit code, and what the message says. It prints and changes nothing.
REFUSED = [
    ("p hash --length= a", 2, "--length"),
    ("p hash --length -1 a", 2, "--length"),
    ("p hash a --length", 2, "--length"),
    ("p hash --colour a", 2, "--colour"),
    (f"{E} a b -o out", 2, "b"),
    (f"{E} a", 2, "--output"),
    (f"{E} --ad 00 --ad-file ad a -o out", 2, "--ad-file"),
    (f"{E} --ad-file= a -o out", 1, "No such file"),
    (f"{E} --nonce= a -o out", 1, "nonce"),
    (f"{E} a -o ./key", 1, "is the key file"),
    (f"{E} a -o - >> key", 1, "is the key file"),
    (f"{E} --nonce-mask-file b a -o b", 1, "is the key file"),
    (f"{E} --ad-file ad a -o to-ad", 1, "is the associated data"),
    (f"{E} --ad-file - a -o ad < ad", 1, "is the associated data"),
    (f"{E} --ad-file ad a -o /dev/fd/3 3>> ad", 1, "is the associated data"),
    (f"{E} empty -o - > empty", 1, "is also the input"),
    (f"{E} fifo -o fifo", 1, "is also the input"),
    (f"{D} sealed -o - >> sealed", 1, "is also the input"),
    (f"{D} sealed -o /dev/fd/3 3< sealed", 1, "/dev/fd/3"),
    (f"{D} sealed -o /dev/fd/3 3>&-", 1, "No such file"),
    (f"{D} sealed -o to-fd3 3>&-", 1, "No such file"),
    (f"{D} sealed -o /proc/thread-self/fd/3 3>&-", 1, "No such file"),
    (f"{E} --ad-file /dev/fd/3 a -o out 3>&-", 1, "No such file"),
    (f"{E} --ad-file ad /dev/fd/3 -o out 3>&-", 1, "No such file"),
    (f"{E} /dev/stdin -o out <&-", 1, "No such file"),
    (f"{E} --ad-file - - -o out < a", 1, "cannot be both"),
    (f"{E} --ad-file fifo ./fifo -o out", 1, "cannot be both"),
    (f"cat a | {E} --ad-file /dev/stdin - -o out", 1, "cannot be both"),
    (f"cat key | {E} --key-file /dev/fd/0 - -o out", 1, "cannot be both"),
    (f"{E} a -o - > /dev/full", 1, "No space left"),
    ("p hash a > /dev/full", 1, "No space left"),
    ("p hash a b >> b", 1, "is also the output"),
    ("p hash empty > empty", 1, "is also the output"),
    ("cat a | p hash - /dev/stdin > /dev/null", 1, "has already been read"),
    ("cat dash | p hash --check > /dev/null", 1, "has already been read"),
    ("p hash -c --variant xof128 xof15", 1, "line 1 has a digest of only 15 bytes; give --length 15"),
    ("p hash -c --variant cxof128 cxof1", 1, "--length 1 "),
    ("p hash --check=false a", 2, "--check"),
    (f"{D} cut -o a", 1, "the file is cut at byte 80"),
    (f"(cat chunks; echo) | {D} - -o a", 1, "damaged or lengthened in chunk 2, which starts at byte 80"),
    ("p decrypt --key-file mask chunks -o -", 1, "wrong key"),
    (f"{D} short-tags --ad-file ad --nonce-mask-file mask -o -", 1, "tag length of 4, not 16"),
    (f"{D} chunks --variant 128 -o -", 1, "is for Ascon-AEAD128, not Ascon-128"),
    ("p keygen", 2, "--output"),
    ("p keygen -o -", 2, "not standard output"),
    ("p keygen -o key", 1, "never replaces"),
    ("p keygen -o to-fd3 3>&-", 1, "never replaces"),
    ("p keygen -o gone/key", 1, "No such file"),
    ("p keygen -o new --variant hash256", 1, "takes no key"),
    ("ulimit -f 0; p keygen -o new", 1, "too large"),
    ("p encrypt --key-file password a -o out", 1, "a password is too easy to guess"),
    ("p encrypt --key-file umlauts a -o out", 1, "a password is too easy to guess"),
    (f"{E} --nonce-mask-file password a -o out", 1, "a password is too easy to guess"),
    (f"{E} --key-file raw-newline a -o out", 1, "a raw key followed by a line break"),
    (f"{E} --key-file utf16 a -o out", 1, "UTF-16 without a byte order mark"),
    (f"{E} --key-file comment a -o out", 1, "at line 2, column 3"),
    (f"{E} --key-file bare-prefix a -o out", 1, "at line 1, column 7"),
]


@pytest.fixture(params=["ascon-hls", "ascon-host"])
def program(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in (FILES | {"empty": b""}).items():
        (tmp_path / name).write_bytes(content)
        (tmp_path / name).chmod(0o600)
    for name, target in LINKS.items():
        (tmp_path / name).symlink_to(target)
    os.mkfifo("fifo")
    if request.param == "ascon-hls":
        return [sys.executable, "-m", "ascon_hls"]
    return [str(request.getfixturevalue("without_xrt") / "ascon-host")]


@pytest.fixture
def shell(program, tmp_path):
    """Runs a line, and gives its result and the files that it has changed."""

    def files():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir() if path.is_file() and not path.is_symlink()}

    def run(line):
        before = files()
        script = f'OLD={shlex.quote(str(VERSION_1))}; p() {{ exec {shlex.join(program)} "$@"; }}; {line}'
        done = subprocess.run(["sh", "-c", script], input=b"", capture_output=True, timeout=120)
        return done, dict(files().items() - before.items())

    return run


@pytest.mark.parametrize(("line", "output", "changes"), ACCEPTED, ids=[row[0].replace(E, "E") for row in ACCEPTED])
def test_accepted(shell, line, output, changes):
    done, changed = shell(line)
    assert (done.returncode, done.stderr, done.stdout, changed) == (0, b"", output, changes)


@pytest.mark.parametrize(("line", "code", "cause"), REFUSED, ids=[row[0].replace(E, "E") for row in REFUSED])
def test_refused(shell, line, code, cause):
    done, changed = shell(line)
    assert (done.returncode, done.stdout, changed) == (code, b"", {}), done.stderr
    assert cause in done.stderr.decode()
    assert b"Traceback" not in done.stderr


@pytest.mark.parametrize(("options", "size"), [("", 16), ("--variant 80pq", 20)])
def test_a_new_key_and_plaintext_are_private(shell, tmp_path, options, size):
    keyed = f"--key-file new {options}"
    lines = f"keygen -o new {options}", f"encrypt {keyed} a -o box", f"decrypt {keyed} box -o opened"
    done, changed = shell("umask 022" + "".join(f" && (p {line})" for line in lines))
    assert (done.stderr, len(changed["new"]), changed["opened"]) == (b"", size, PLAIN)
    assert [(tmp_path / name).stat().st_mode & 0o777 for name in ("new", "box", "opened")] == [0o600, 0o644, 0o600]


def test_a_readable_key_draws_a_warning_and_a_readable_output_becomes_private(shell, tmp_path):
    done, changed = shell(f"chmod 644 key sealed; {D} sealed -o sealed")
    assert (done.returncode, changed) == (0, {"sealed": PLAIN})
    assert b"warning: others can read the key file key" in done.stderr
    assert (tmp_path / "sealed").stat().st_mode & 0o777 == 0o600


def test_a_stopped_log_keeps_its_whole_chunks(program, shell, tmp_path):
    log = bytes(range(256)) * 9
    command = [*program, "encrypt", "--key-file", "key", "-", "-o", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(log)
        written = b""
        while len(written) < 48 + 2048 and select.select([process.stdout], [], [], 60)[0]:
            written += (piece := process.stdout.read(4096))
            assert piece
        process.kill()
    assert written == b"".join(sealed_file.write(KEY, log, salt=written[16:32])[:2])
    (tmp_path / "log").write_bytes(written)
    done, _ = shell(f"{D} log -o -")
    assert (done.returncode, done.stdout) == (1, log[:2032]) and b"the file is cut" in done.stderr


def test_non_blocking_streams_are_waited_for(program):
    message = bytes(200_000)
    (source, feed), (drain, sink) = os.pipe(), os.pipe()
    os.set_blocking(source, False)
    os.set_blocking(sink, False)
    with subprocess.Popen([*program, *E.split()[1:], "-", "-o", "-"], stdin=source, stdout=sink) as process:
        os.close(source)
        os.close(sink)
        with os.fdopen(feed, "wb", buffering=0) as pipe:
            pipe.write(message[:-1])  # More than a pipe holds, so the program is reading when this returns.
            time.sleep(0.1)
            pipe.write(message[-1:])
        time.sleep(0.1)
        with os.fdopen(drain, "rb") as pipe:
            assert pipe.read() == expected(Encrypt(KEY, NONCE, b"", message))
    assert process.returncode == 0
