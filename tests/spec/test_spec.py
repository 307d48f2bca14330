import shutil
import subprocess
import sys

import pytest
from ascon_hls import Encrypt, Hash, Mac
from ascon_hls.config import PRESETS, VARIANTS, ConfigError, parse
from ascon_hls.spec import headers, identity, known_answers
from ascon_hls.spec.fronts import FRONTS
from ascon_hls.spec.parameters import PARAMETERS
from support import ROOT, expected


def test_the_checked_in_headers_are_current():
    found = {path.name: path.read_text() for path in (ROOT / headers.FOLDER).iterdir()}
    assert found == headers.texts(), "run `make spec`"


@pytest.mark.parametrize("case_of", [known_answers.short, known_answers.long])
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_known_answer_is_the_references(case_of, variant):
    key, nonce, associated, message, answer = case_of(variant)
    if nonce:
        job = Encrypt(key, nonce, associated, message, variant)
    else:
        job = Mac(key, message, variant) if key else Hash(message, variant, customization=associated)
    assert expected(job) == answer


@pytest.mark.parametrize(
    ("config", "text"),
    [
        ("compact", "0100 010101 0000 000000"),
        ("all,unroll=2", "ff3f 020101 0000 000000"),
        ("line-rate", "0100 010108 0000 000000"),
        ("leveled1,gadget,order=2", "0100 010201 0102 050000"),
        ("masked1,guards", "0100 010101 0101 020000"),
        ("ti", "0100 010101 0201 000000"),
    ],
)
def test_the_identity_has_the_bytes_of_wire_format_1(config, text):
    assert identity.encode(parse(config)) == bytes.fromhex(text)
    assert identity.decode(bytes.fromhex(text)) == parse(config)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("0100 010101 0000 800000", "unknown flag 7"),
        ("0100 010101 0000 000080", "unknown flag 15"),
        ("0100 010101 0000 000f00", "front must be one of .*, not number 15"),
        ("0100 010101 0000 00f000", "datapath.* number 15"),
        ("0100 010101 0700 000000", "masking must be one of .*, not number 7"),
        ("0180 010101 0000 000000", "unknown variant 'number 15'"),
        ("0100", "has 10 bytes"),
    ],
)
def test_an_unknown_identity_is_refused_with_the_reason(text, reason):
    with pytest.raises(ConfigError, match=reason):
        identity.decode(bytes.fromhex(text))


def test_no_two_fields_of_the_identity_share_a_bit():
    bits = [8 * field.byte + field.bit + n for field in identity.FIELDS.values() for n in range(field.width)]
    assert len(set(bits)) == len(bits)
    assert {bit // 8 for bit in bits} <= set(identity.BYTES)


@pytest.mark.parametrize("front", FRONTS.values(), ids=FRONTS)
def test_a_front_end_names_what_exists(front):
    assert all(f" {name}(" in (ROOT / front.source).read_text() for name in front.wrapped or [front.top])
    assert all((ROOT / name).is_file() for name in (front.wrapper, front.bench, front.native_model) if name)
    assert set(front.parameters) <= set(PARAMETERS)
    assert {parse(text).front for text in (*front.presets, *front.linted)} == {front.name}
    assert [str(PRESETS[name]) for name in front.presets] == list(front.presets)


def test_a_new_front_end_takes_one_entry_and_its_parameter_one_line(tmp_path):
    package = ROOT / "python/ascon_hls"
    shutil.copytree(package / "spec", tmp_path / "spec")
    shutil.copy(package / "config.py", tmp_path)
    with (tmp_path / "spec/fronts.py").open("a") as fronts:
        fronts.write('FRONTS["new"] = Front(name="new", top="top", source="new.cpp", parameters=("depth",), ')
        fronts.write('presets={"new": {}}, linted=())\n')
    parameters = tmp_path / "spec/parameters.py"
    line = "    depth: int = _parameter(Number, 4, (4, 8))\n"
    text = parameters.read_text()
    parameters.write_text(text.replace("\n    @property", f"{line}\n    @property", 1))

    def script(*arguments):
        command = [sys.executable, "-IS", "config.py", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert script("compact,front=new,depth=8", "--show", "slug", "--show", "top").stdout == "new_depth8;top\n"
    assert "constexpr unsigned depth = 8;" in (tmp_path / "ascon_config.hpp").read_text()
    assert "the front end frames has no parameter depth" in script("compact,depth=8").stderr
    assert "the front end new has no parameter unroll" in script("new,unroll=2").stderr
    assert "depth must be one of 4, 8" in script("new,depth=5").stderr
    assert "new" not in script().stdout.strip().split(";")
