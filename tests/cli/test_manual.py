"""The examples of docs/use/command-line.md and docs/use/files.md, each as a program of its own."""

import os
import re
import subprocess
import sys
from pathlib import Path

from support import ROOT


def run_page(name, folder):
    """What the page's last example prints, and the output that the page shows."""
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/use" / name).read_text(), re.DOTALL)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    programs = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}
    for language, text in blocks:
        if language != "text":
            done = subprocess.run([*programs[language], text], cwd=folder, env=environment, capture_output=True)
            assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode(), "".join(text for language, text in blocks if language == "text")


def test_the_commands(tmp_path):
    (tmp_path / "report.pdf").write_bytes(b"%PDF")
    assert run_page("command-line.md", tmp_path)[0] == "21.5 C\n"
    assert (tmp_path / "report.pdf").read_bytes() == b"%PDF"


def test_the_recipe(tmp_path):
    printed, shown = run_page("files.md", tmp_path)
    assert printed == shown
