"""The Makefiles, with folders whose names mean something to a shell."""

import os
import re
import shlex
import subprocess

import pytest
from support import ROOT

NAMES = ["keep this", "keep's (1) & `keep`", 'keep "*"']


def make(*arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"} | variables
    return subprocess.run(["make", "-sC", ROOT, *arguments], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("name", NAMES)
def test_clean_removes_its_folder_and_no_other(tmp_path, name):
    for folder in (name, "keep"):
        (tmp_path / folder).mkdir()
    assert make("clean", f"BUILD={tmp_path / name}").returncode == 0
    assert [path.name for path in tmp_path.iterdir()] == ["keep"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("in_environment", [False, True])
def test_every_command_takes_each_folder_as_one_word(tmp_path, name, in_environment):
    folders = {variable: str(tmp_path / variable / name) for variable in ("BUILD", "VENV")}
    targets = [line.split()[0] for line in make("help").stdout.splitlines()]
    given = [] if in_environment else [f"{variable}={folder}" for variable, folder in folders.items()]
    planned = make("--dry-run", *targets, *given, **folders if in_environment else {})
    assert planned.returncode == 0, planned.stderr
    # A command substitution has quoting of its own.
    commands = re.sub(r'"\$\((.*)\)"', r" \1 ", planned.stdout).replace("\\\n", " ")
    words = [word for word in shlex.split(commands) if str(tmp_path) in word]
    assert len(words) > 50
    assert [word for word in words if not any(folder in word for folder in folders.values())] == []


@pytest.mark.parametrize(("folder", "cause"), [("", "must name a folder"), ("a;b", "with ; in its path")])
def test_a_folder_that_make_cannot_handle_is_refused(folder, cause):
    refused = make("--dry-run", "clean", f"BUILD={folder}")
    assert refused.returncode and cause in refused.stderr
