"""The one way in which commands write into a user's folder, and the commands that are not AMD's."""

import hashlib
import os

import pytest
from ascon_hls.cli import main
from ascon_hls.explore.sweep import results
from ascon_hls.toolchain.outputs import ForeignFileError, Outputs


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("[!.]*") if path.is_file()}


def test_only_unedited_files_of_the_same_owner_are_removed(tmp_path):
    Outputs(tmp_path, "other").replace_all({"theirs": "0"})
    Outputs(tmp_path, "ours").replace_all({"stays": "1", "sub/goes": "1", "edited": "1"})
    (tmp_path / "edited").write_text("mine")
    Outputs(tmp_path, "ours").replace_all({"stays": "2"})
    assert contents(tmp_path) == {"theirs": "0", "stays": "2", "edited": "mine"}


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: path.symlink_to("nowhere")])
def test_what_is_no_plain_file_is_not_replaced(tmp_path, make):
    make(tmp_path / "b")
    with pytest.raises(ForeignFileError, match="b is not from an earlier run"):
        Outputs(tmp_path, "ours").write({"a": "1", "b": "1"})
    assert list(tmp_path.iterdir()) == [tmp_path / "b"]


def test_a_file_that_would_not_change_is_no_obstacle(tmp_path):
    (tmp_path / "a").write_text("1")
    Outputs(tmp_path, "ours").write({"a": "1", "b": "2"})
    assert contents(tmp_path) == {"a": "1", "b": "2"}


def test_the_list_cannot_reach_outside_its_folder(tmp_path):
    (tmp_path / "mine").write_text("1")
    outputs, digest = Outputs(tmp_path / "out", "ours"), hashlib.sha256(b"1").hexdigest()
    outputs.folder.mkdir()
    outputs.list.write_text(f"{digest}  ../mine\n{digest}  {tmp_path}/mine\n")
    outputs.replace_all({})
    assert contents(tmp_path) == {"mine": "1"}


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("report stored --no-software -o out", "report.md"),
        ("sweep space.toml -o out", "results.csv"),
        ("sweep space.toml -o out", ".lock"),
        ("leakage --config masked1 -o out", "tvla.png"),
        ("leakage --config masked1 -o elsewhere --export out", "netlist.v"),
    ],
)
def test_a_command_leaves_a_users_file_alone(tmp_path, monkeypatch, capsys, words, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "space.toml").write_text("unroll = 1")
    results.write(tmp_path / "stored" / "results.json", results.Results(points=[]))
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text("mine")
    assert main(words.split()) == 1
    assert f"{name} is not from an earlier run" in capsys.readouterr().err
    assert (tmp_path / "out" / name).read_text() == "mine" and contents(tmp_path / "out").keys() <= {name}
