"""Vector files in the layouts of NIST's server and of other libraries pass, or are refused with the cause."""

import json
from pathlib import Path

import pytest
from ascon_hls import Device, Encrypt, Hash
from ascon_hls.api import kat
from support import expected

KEY, NONCE = bytes(range(16)).hex(), bytes(range(16, 32)).hex()
CT, TAG, WRONG_TAG = "96", "2B8016836C75A7D86866588CA245D886", "2B8016836C75A7D86866588CA245D887"
DIGEST = expected(Hash(b"")).hex()
INPUTS = {"Key": KEY, "Nonce": NONCE, "PT": "20", "AD": "30"}


def lines(*cases):
    return "\n".join("".join(f"{name} = {value}\n" for name, value in case.items()) for case in cases)


def wycheproof():
    sealed = expected(Encrypt(bytes.fromhex(KEY), bytes.fromhex(NONCE), b"0", b" ", "Ascon-128a")).hex()
    test = {"key": KEY, "iv": NONCE, "aad": "30", "msg": "20", "ct": sealed[:2], "tag": sealed[2:], "result": "valid"}
    tests = [test | {"tag": WRONG_TAG, "result": "invalid"}, test | {"iv": "00", "result": "invalid"}, test]
    tests = [{"tcId": number} | test for number, test in enumerate(tests)]
    return json.dumps({"algorithm": "ASCON128A", "testGroups": [{"type": "AeadTest", "tagSize": 128, "tests": tests}]})


LAYOUTS = {
    "separate tag": lines(
        INPUTS | {"CT": CT, "Tag": WRONG_TAG, "TestPassed": False},
        INPUTS | {"CT": CT, "Tag": TAG, "TestPassed": True},
        INPUTS | {"CT": CT, "Tag": TAG[:8], "TestPassed": True},
    ),
    "tag in both": lines(*[INPUTS | {"CT": CT + TAG, "Tag": TAG}] * 3),
    "pyascon": json.dumps([{"Count": count} | INPUTS | {"CT": CT + TAG} for count in range(3)]),
    "Botan": "[Ascon-AEAD128]\n" + lines(*[{"Key": KEY, "Nonce": NONCE, "In": "20", "AD": "30", "Out": CT + TAG}] * 3),
    "CAVS": "[L = 32]\n" + lines(*[{"Len": 0, "Msg": "00", "MD": DIGEST}] * 3),
    "Wycheproof": wycheproof(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(cli, layout):
    Path("vectors").write_text(LAYOUTS[layout])
    code, out, err = cli("kat", "vectors")
    assert (code, err) == (0, "")
    refused = b": 2 of 2 passed, 1 more skipped as invalid cases that the host itself refuses\n"
    assert out.endswith(refused if layout == "Wycheproof" else b": 3 of 3 passed\n")


def write_halves(folder, tag=TAG):
    head = {"vsId": 42, "algorithm": "Ascon", "mode": "AEAD128"}
    test = {"key": KEY, "nonce": NONCE, "ad": "30", "payloadLen": 8, "adLen": 8, "tagLen": 128}
    decryptions = [test | {"tcId": 2, "ct": CT, "tag": TAG}, test | {"tcId": 3, "ct": CT, "tag": WRONG_TAG}]
    groups = [
        {"direction": "encrypt", "tests": [test | {"tcId": 1, "pt": "20"}]},
        {"direction": "decrypt", "tests": decryptions},
    ]
    results = [{"tcId": 3, "testPassed": False}, {"tcId": 2, "testPassed": True, "pt": "20"}]
    results.append({"tcId": 1, "ct": CT, "tag": tag})
    Path(folder).mkdir()
    Path(folder, "prompt.json").write_text(json.dumps([{"acvVersion": "1.0"}, head | {"testGroups": groups}]))
    Path(folder, "expectedResults.json").write_text(json.dumps({"vsId": 42, "testGroups": [{"tests": results}]}))


@pytest.mark.parametrize("names", ["prompt", "expectedResults", "expectedResults prompt"])
def test_the_halves_of_an_acvp_set_run_once(cli, names):
    write_halves("set")
    code, out, _ = cli("kat", *(f"set/{name}.json" for name in names.split()))
    assert (code, out.count(b"\n"), out.count(b"Ascon-AEAD128: 3 of 3 passed")) == (0, 1, 1)
    assert len(kat.read("set/prompt.json").cases) == 3


def test_halves_under_other_names_or_alone(cli):
    write_halves("set")
    write_halves("wrong", WRONG_TAG)
    out = cli("kat", *sorted(Path().glob("*/*.json"))).out.decode()
    assert "set/prompt.json: Ascon-AEAD128: 3 of 3" in out
    assert "wrong/prompt.json: Ascon-AEAD128: 2 of 3 passed, 1 FAILED" in out
    Path("set/prompt.json").rename("request")
    Path("set/expectedResults.json").rename("response")
    assert cli("kat", "response", "request") == (0, b"request: Ascon-AEAD128: 3 of 3 passed\n", "")
    assert "no results; also give the expectedResults.json" in cli("kat", "request").err


def test_every_set_of_a_file_runs(cli):
    def one_set(digest):
        return {"algorithm": "Ascon", "mode": "Hash256", "testGroups": [{"tests": [{"msg": "", "md": digest}]}]}

    Path("sets.json").write_text(json.dumps([{"acvVersion": "1.0"}, one_set("00" * 32), one_set(DIGEST)]))
    code, out, _ = cli("kat", "sets.json")
    assert (code, out.count(b"0 of 1 passed"), out.count(b"1 of 1 passed")) == (1, 1, 1)


@pytest.mark.parametrize("name", ["ascon-hash-256.txt", "ascon_hash.kat", "ascon-xof128.txt", "ascon128.txt"])
def test_a_misleading_name(cli, name):
    Path(name).write_text(lines({"Msg": "", "MD": DIGEST}))
    assert cli("kat", name) == (0, f"{name}: Ascon-Hash256: 1 of 1 passed\n".encode(), "")


@pytest.mark.parametrize("arguments", [["mac.txt"], ["ascon-mac.txt"], ["mac.txt", "--variant", "mac"]])
def test_the_newer_mac_is_named(cli, arguments):
    Path(arguments[0]).write_text(lines({"Key": KEY, "Msg": "", "Tag": "EAC9D74BBEDF8BF1EBA2862B26AA6D39"}))
    code, out, err = cli("kat", *arguments)
    assert (code, out) == (1, b"")
    assert "v1.2" in err
    assert "v1.3" in err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines(INPUTS | {"CT": CT}), "have 1 bytes, which is not 1 of plaintext and 16 of tag"),
        (lines(INPUTS | {"CT": CT + WRONG_TAG}), "the file is for another algorithm"),
        ("[Ascon-128]\n[Ascon-128a]\n", "a file of its own"),
        ('{"algorithm": "Ascon", "mode": "AEAD128", "direction": ["encrypt"]}', "it has no testGroups"),
    ],
)
def test_a_right_core_is_not_blamed(cli, content, message):
    Path("ascon-aead128.txt").write_text(content)
    code, out, err = cli("kat", "ascon-aead128.txt")
    assert (code, out) == (1, b"")
    assert message in err


def test_a_wrong_core_is_blamed(cli, monkeypatch):
    monkeypatch.setattr(Device, "run", lambda self, jobs, **_: [bytes(32) for _ in jobs])
    Path("ascon-hash256.txt").write_text(LAYOUTS["CAVS"])
    code, out, err = cli("kat", "ascon-hash256.txt")
    assert (code, err) == (1, "")
    assert out.endswith(b"0 of 3 passed, 3 FAILED\n")
