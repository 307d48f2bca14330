"""The hash command."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from ascon_hls import Hash
from support import expected

DIGEST = expected(Hash(b"data")).hex()


def test_standard_input(cli):
    assert cli("hash", stdin=b"data") == cli("hash", "-", stdin=b"data") == (0, f"{DIGEST}  -\n".encode(), "")


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="sha256sum is not installed")
def test_odd_names_are_written_as_sha256sum_does_and_read_back(cli):
    names = ["plain", " two  words ", "back\\slash", "new\nline", "*star", "naïve", os.fsdecode(b"\xff")]
    for name in names:
        Path(name).write_bytes(b"data")
    theirs = subprocess.run(["sha256sum", *names], capture_output=True, check=True).stdout
    listing = cli("hash", *names).out
    assert listing == theirs.replace(theirs[:64], DIGEST.encode())
    code, out, _ = cli("hash", "--check", stdin=listing)
    assert (code, out.count(b": OK\n")) == (0, len(names))


def test_an_unreadable_file_does_not_stop_the_others(cli):
    Path("a").write_bytes(b"data")
    assert cli("hash", "missing", ".", "a") == (
        1,
        f"{DIGEST}  a\n".encode(),
        "ascon-hls: missing: No such file or directory\nascon-hls: .: Is a directory\n",
    )


def test_an_xof_is_checked_at_the_listed_length(cli):
    Path("a").write_bytes(b"data")
    options = "--variant", "cxof128", "--customization", "label"
    listing = cli("hash", *options, "--length", 50, "a").out
    assert listing == expected(Hash(b"data", "Ascon-CXOF128", 50, b"label")).hex().encode() + b"  a\n"
    assert cli("hash", *options, "--check", stdin=listing) == (0, b"a: OK\n", "")


def test_wrong_options_are_named_once(cli):
    assert cli("hash", "--length", 16, "a", "b") == (
        1,
        b"",
        "ascon-hls: Ascon-Hash256 needs a hash length of 32 bytes, not 16\n",
    )


@pytest.mark.parametrize(
    "listing",
    [
        f"{DIGEST}  a".encode(),
        f"{DIGEST.upper()} *a\r\n".encode("utf-8-sig"),
        f"{DIGEST}  a\r\n".encode("utf-16"),
        f"# comment\n\n  {DIGEST} a \t\n\n".encode(),
        f"{DIGEST}\ta\r".encode(),
    ],
)
def test_lists_as_people_save_them(cli, listing):
    Path("a").write_bytes(b"data")
    Path("list").write_bytes(listing)
    assert cli("hash", "-c", "list") == (0, b"a: OK\n", "")


def test_every_kind_of_failure_is_counted(cli):
    Path("a").write_bytes(b"data")
    Path("b").write_bytes(b"other")
    listing = f"{DIGEST}  a\n{DIGEST}  b\n{DIGEST}  c\nnonsense\n{DIGEST[:-2]}  a\n".encode()
    code, out, err = cli("hash", "--check", stdin=listing)
    assert (code, out) == (1, b"a: OK\nb: FAILED\nc: FAILED open or read\n")
    for message in ("line 4 is not of the form", "line 5 has a digest of 31 bytes", "4 of 5 checks failed"):
        assert message in err
    assert cli("hash", "--check", "--quiet", stdin=listing).out == out.removeprefix(b"a: OK\n")


def test_an_empty_list_is_not_a_success(cli):
    assert cli("hash", "--check") == (1, b"", "ascon-hls: -: no line has the form 'DIGEST  FILE'\n")


@pytest.mark.parametrize("size", [1, 15, 16])
def test_a_short_digest_needs_its_length(cli, size):
    Path("a").write_bytes(b"data")
    listing = expected(Hash(b"data", "Ascon-XOF128", size)).hex().encode() + b"  a\n"
    assert cli("hash", "--variant=xof128", "-c", "--length", size, stdin=listing) == (0, b"a: OK\n", "")
    code, _, err = cli("hash", "--variant=xof128", "-c", stdin=listing)
    assert (code, f"give --length {size} to accept it" in err) == (int(size < 16), size < 16)


@pytest.mark.parametrize(
    ("arguments", "label", "names"),
    [
        ("a --customization x b", b"x", "a b"),
        ("--customization= a b", b"", "a b"),
        ("a --customization -x -- -c b", b"-x", "a -c b"),
        ("--customization x a --customization=y=z", b"y=z", "a"),
    ],
)
def test_arguments_are_read_as_getopt_does(cli, arguments, label, names):
    for name in names.split():
        Path(name).write_bytes(b"data")
    digest = expected(Hash(b"data", "Ascon-CXOF128", 32, label)).hex()
    listing = "".join(f"{digest}  {name}\n" for name in names.split())
    assert cli("hash", "--variant", "cxof128", *arguments.split()) == (0, listing.encode(), "")


@pytest.mark.parametrize("arguments", ["--length -1", "--length=", "a --length", "--none a"])
def test_wrong_usage(cli, arguments):
    assert cli("hash", *arguments.split())[:2] == (2, b"")
