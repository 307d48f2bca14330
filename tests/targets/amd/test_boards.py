"""Our boards, and a user's own file of them."""

import pytest
from ascon_hls.targets.amd import boards
from ascon_hls.toolchain import build_record
from targets.amd.amd_tools import calls

MINE = '[mine]\npart = "xczu5ev-sfvc784-1-e"\nboard_part = "*:zcu104:*"\npll_mhz = 1500\n'


@pytest.mark.parametrize(
    ("name", "part", "board_part"),
    [
        ("KR260", "xck26-sfvc784-2LV-c", "xilinx.com:kr260_som:"),
        ("ZCU102", "xczu9eg-ffvb1156-2-e", "xilinx.com:zcu102:"),
        ("ZCU111", "xczu28dr-ffvg1517-2-e", "xilinx.com:zcu111:"),
        ("RFSoC 4x2", "xczu48dr-ffvg1517-2-e", "realdigital.org:rfsoc4x2:"),
        ("AUP-ZU3", "xczu3eg-sfvc784-2-e", "realdigital.org:aup-zu3-4gb:"),
        ("AUP-ZU3-8GB", "xczu3eg-sfvc784-2-e", "realdigital.org:aup-zu3-8gb:"),
        ("PYNQ-ZU", "xczu5eg-sfvc784-1-e", "tul.com.tw:pynqzu:"),
    ],
)
def test_a_board_builds(build, out, name, part, board_part):
    build("overlay", board=name)
    assert build_record.read(out / "ascon.bit")["part"] == boards.part(name) == part
    assert any(words[1:2] == ["board_part"] and words[2].startswith(board_part) for words in calls(out, "overlay"))


def test_a_file_adds_boards_to_every_build(command, out, tmp_path, monkeypatch):
    (tmp_path / "my boards.toml").write_text(MINE)
    command("overlay", "--board", "mine", "--boards", tmp_path / "my boards.toml", "-o", out)
    assert build_record.read(out / "ascon.bit")["part"] == "xczu5ev-sfvc784-1-e"
    assert "unknown board 'mine'" in command("overlay", "--board", "mine", "-o", out, code=1)
    monkeypatch.setenv("ASCON_HLS_BOARDS", str(tmp_path / "my boards.toml"))
    command("ip", "--part", "mine", "-o", out / "ip")
    assert "xczu5ev-sfvc784-1-e" in (out / "ip" / "ascon.json").read_text()


def test_an_entry_replaces_ours_and_a_wrong_pll_is_reported(build, tmp_path):
    (tmp_path / "boards.toml").write_text(MINE.replace("mine", "KV-260").replace("1500", "1200"))
    assert len(boards.all_boards(tmp_path / "boards.toml")) == len(boards.all_boards())
    assert "IOPLL runs at 1500 MHz, not at the 1200" in build("overlay", boards=tmp_path / "boards.toml")


@pytest.mark.parametrize(
    "data",
    [
        MINE.encode("utf-8-sig"),
        MINE.encode("utf-16"),
        MINE.replace("1500", '"1500"').encode(),
        MINE.replace("\n", " \r\n\r\n").encode(),
        MINE.replace("\n", "\r").encode(),
        MINE.replace("pll_mhz", "PLL_MHz").replace('"xczu5ev-sfvc784-1-e"', '" XCZU5EV-SFVC784-1-E "').encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "boards.toml").write_bytes(data)
    expected = boards.Board(name="mine", part="xczu5ev-sfvc784-1-e", board_part="*:zcu104:*", pll_mhz=1500)
    assert boards.board("mine", tmp_path / "boards.toml") == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1500", "0", "pll_mhz: Input should be greater than or equal to 100"),
        ("1500", "nan", "pll_mhz: Input should be"),
        ("1500", '"fast"', "pll_mhz: Input should be a valid number"),
        ("-sfvc784-1-e", "", "a full part name"),
        ("[mine]", '["../mine"]', "names a folder"),
        ("[mine]", "", "below a line that names its board"),
        pytest.param("part", "a." * 12000 + "a", "nested too deeply", id="dotted"),
        pytest.param("part", '",".' * 12000 + "a", "nested too deeply", id="quoted"),
        pytest.param("[mine]", "a.b.c = 1\n" * 30000, "at most 50,000 dots", id="wide"),
        ("[mine]", "[mine", "line 1"),
        pytest.param("1500", "1500" + " " * boards.MAX_FILE_BYTES, "at most 1 MiB", id="large"),
    ],
)
def test_a_bad_file_is_refused_by_name(build, out, tmp_path, old, new, message):
    (tmp_path / "bad.toml").write_text(MINE.replace(old, new))
    error = build("overlay", board="mine", boards=tmp_path / "bad.toml", fails=True)
    assert "bad.toml: " in error and message in error and not out.exists()
