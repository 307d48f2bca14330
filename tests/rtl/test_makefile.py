"""The Makefiles: the folders that they take, and the benchmarks that they run."""

import os
import subprocess

import pytest
from support import ROOT

from benchmarks import subjects


def make(*arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"} | variables
    return subprocess.run(["make", "-sC", ROOT, *arguments], env=environment, capture_output=True, text=True)


def test_clean_removes_its_folder_and_no_other(tmp_path):
    for folder in ("build", "keep"):
        (tmp_path / folder).mkdir()
    assert make("clean", f"BUILD={tmp_path / 'build'}").returncode == 0
    assert [path.name for path in tmp_path.iterdir()] == ["keep"]


@pytest.mark.parametrize("name", ["", "keep this", "`keep`", "keep*", "a;b", "a#b", "$HOME", "-r"])
@pytest.mark.parametrize("variable", ["BUILD", "VENV"])
def test_a_name_that_means_something_to_a_shell_is_refused(variable, name):
    for refused in make("--dry-run", "clean", f"{variable}={name}"), make("--dry-run", "clean", **{variable: name}):
        assert refused.returncode and f"{variable} must name a folder" in refused.stderr


def test_bench_runs_every_subject():
    assert f"--subjects {' '.join(subjects.names())} " in make("--dry-run", "--old-file=venv", "bench").stdout
