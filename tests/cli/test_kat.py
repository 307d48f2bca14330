"""The kat command, on small files made from the oracle."""

import gzip
import json
from pathlib import Path

import pytest
from ascon_hls import Encrypt, Hash
from support import expected

KEY = bytes(range(16))
NONCE = bytes(range(16, 32))


def aead_kat(variant="Ascon-AEAD128"):
    return "".join(
        f"Count = {size + 1}\nKey = {KEY.hex()}\nNonce = {NONCE.hex()}\nPT = {KEY[:size].hex()}\nAD = \n"
        f"CT = {expected(Encrypt(KEY, NONCE, b'', KEY[:size], variant)).hex().upper()}\n\n"
        for size in range(3)
    )


def acvp(**changes):
    sealed = expected(Encrypt(KEY, NONCE, b"", b"ab", taglength=4, noncemask=KEY))
    test = {"tcId": 1, "key": KEY.hex(), "nonce": NONCE.hex(), "secondKey": KEY.hex(), "ad": "", "pt": "6162"}
    test |= {"ct": sealed[:2].hex(), "tag": sealed[2:].hex(), "payloadLen": 16, "adLen": 0, "tagLen": 32}
    groups = [
        {"direction": "encrypt", "tests": [test]},
        {"direction": "decrypt", "tests": [test | {"tcId": 2, "testPassed": True} | changes]},
    ]
    return json.dumps({"algorithm": "Ascon", "mode": "AEAD128", "testGroups": groups})


@pytest.mark.parametrize(
    "content",
    [
        aead_kat().encode(),
        gzip.compress(aead_kat().encode()),
        aead_kat().replace("\n", " \r\n").lower().encode("utf-8-sig"),
        aead_kat().replace("\n\n", "\n").replace(" = ", "=").encode("utf-16"),
        b"# A title\n" + aead_kat().replace("\n", "\n\n").encode(),
    ],
)
def test_kat_files_as_people_save_them(cli, content):
    Path("ascon-aead128.txt").write_bytes(content)
    assert cli("kat", "ascon-aead128.txt") == (0, b"ascon-aead128.txt: Ascon-AEAD128: 3 of 3 passed\n", "")


@pytest.mark.parametrize(
    ("name", "variant"),
    [
        ("ascon128av12/LWC_AEAD_KAT_128_128.txt", "Ascon-128a"),
        ("asconaead128/LWC_AEAD_KAT_128_128.txt", "Ascon-AEAD128"),
        ("Ascon-128.txt", "Ascon-128"),
        ("LWC_AEAD_KAT_128_128.txt", "Ascon-128a"),
    ],
)
def test_the_variant_is_found(cli, name, variant):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(aead_kat(variant))
    assert cli("kat", name).out.endswith(f"{variant}: 3 of 3 passed\n".encode())


def test_a_file_that_fits_no_variant_fails(cli):
    Path("vectors.txt").write_text("Count = 1\nMsg =\nMD = " + "00" * 32)
    code, _, err = cli("kat", "vectors.txt")
    assert code == 1
    assert "give --variant" in err
    code, out, _ = cli("kat", "vectors.txt", "--variant", "Ascon-Hash256")
    assert code == 1
    assert f"Count 1: from byte 0, expected {'00' * 16}, got {expected(Hash(b''))[:16].hex()}" in out.decode()


def test_wrong_cases_are_named(cli):
    text = aead_kat().replace("PT = 00\n", "PT = 01\n").replace(f"Key = {KEY.hex()}", "Key = 00", 1)
    Path("ascon-aead128.txt").write_text(text)
    code, out, _ = cli("kat", "ascon-aead128.txt")
    assert code == 1
    assert b"Count 1: Ascon-AEAD128 needs a key of 16" in out and b"Count 2: from byte 0" in out
    assert out.endswith(b"1 of 2 passed, 1 FAILED, 1 more CANNOT RUN on any core\n")


@pytest.mark.parametrize("verdict", ["True", "False"])
def test_a_case_that_the_core_cannot_hold_neither_passes_nor_fails(cli, verdict):
    sealed = expected(Encrypt(KEY, NONCE, b"", bytes(2049))).hex()
    long = f"Count = 4\nKey = {KEY.hex()}\nNonce = {NONCE.hex()}\nPT = {'00' * 2049}\nAD =\nCT = {sealed}\n"
    Path("ascon-aead128.txt").write_text(f"{long}TestPassed = {verdict}\n")
    assert cli("kat", "--config", "packet", "ascon-aead128.txt")[::2] == (1, "ascon-hls: no test case was run\n")
    Path("ascon-aead128.txt").write_text(f"{aead_kat()}{long}TestPassed = {verdict}\n")
    code, out, _ = cli("kat", "--config", "packet", "ascon-aead128.txt")
    assert code == 0 and out.endswith(b"3 of 3 passed, 1 more skipped as too long for this core\n")


@pytest.mark.parametrize("options", [(), ("--variant", "128"), ("--variant", "Ascon-Hash")])
@pytest.mark.parametrize("order", [1, -1])
def test_both_kinds_of_case_in_one_file_run(cli, options, order):
    sealed = expected(Encrypt(KEY, NONCE, b"", b"a", "Ascon-128")).hex()
    cases = [
        f"key = {KEY.hex()}\nnpub = {NONCE.hex()}\nad =\npt = 61\nct = {sealed[:2]}\ntag = {sealed[2:]}\n",
        f"hash = 61\nhash_tag = {expected(Hash(b'a', 'Ascon-Hash')).hex()}\n",
    ]
    Path("ascon128.txt").write_text("".join(cases[::order]))
    code, out, _ = cli("kat", "ascon128.txt", *options)
    assert code == 0 and b"Ascon-128: 1 of 1 passed" in out and b"Ascon-Hash: 1 of 1 passed" in out
    Path("ascon128.txt").write_text("".join(cases[::order]).replace("hash = 61", "hash = 62"))
    assert cli("kat", "ascon128.txt", *options).code == 1


@pytest.mark.parametrize(
    ("changes", "code", "message"),
    [
        ({}, 0, "2 of 2 passed"),
        ({"tag": "00000000", "testPassed": False}, 0, "2 of 2 passed"),
        ({"tag": "00000000"}, 1, "tcId 2: a right tag was rejected"),
        ({"testPassed": False}, 1, "tcId 2: a wrong tag was accepted"),
        ({"payloadLen": 13}, 0, "1 of 1 passed, 1 more skipped"),
        ({"payloadLen": 24}, 1, "tcId 2: ct has 16 bits, but payloadLen is 24"),
        ({"key": 5}, 1, "tcId 2: key must be a string"),
    ],
)
def test_acvp_files(cli, changes, code, message):
    Path("set.json").write_text(acvp(**changes))
    outcome = cli("kat", "set.json")
    assert outcome.code == code
    assert message in outcome.out.decode() + outcome.err


def test_a_variant_that_the_build_lacks_is_skipped_but_something_must_run(cli):
    Path("ascon-128.txt").write_text(aead_kat("Ascon-128"))
    Path("set.json").write_text(f'[{{"acvVersion": "1.0"}}, {acvp()}]')
    assert cli("kat", "--config", "compact", "ascon-128.txt", "set.json").code == 0
    assert cli("kat", "--config", "compact", "ascon-128.txt") == (
        1,
        b"ascon-128.txt: skipped, since the build compact lacks Ascon-128\n",
        "ascon-hls: no test case was run\n",
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no test cases"),
        (b"\x89PNG\x00\x01", "line 1 is not of the form"),
        (aead_kat().encode()[:-50], "at line 15"),
        (aead_kat().replace("PT = 00\n", "PT = 0g\n").encode(), "at line 8: PT is not hex"),
        (gzip.compress(aead_kat().encode())[:-20], "damaged gzip"),
        (gzip.compress(bytes(65 << 20), 1), "at most 64 MiB"),
        (acvp().encode()[:-1], "not valid JSON"),
        (b'{"a":' * 100_000, "not valid JSON"),
        (b'{"algorithm": "AES"}', "not an ACVP vector set for Ascon"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_files(cli, content, message):
    Path("ascon-aead128.txt").write_bytes(content)
    code, out, err = cli("kat", "ascon-aead128.txt")
    assert (code, out, err.count("\n")) == (1, b"", 1)
    assert message in err
