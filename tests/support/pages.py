"""Runs what a page of the docs tells its reader to type."""

import os
import re
import subprocess
import sys
from pathlib import Path

from support import ROOT


def run_commands(page, folder):
    """What the page's first shell block prints."""
    commands = re.search(r"```sh\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)[1]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": folder, "env": os.environ | {"PATH": path}, "capture_output": True, "text": True}
    return subprocess.run(["sh", "-ec", commands], timeout=900, check=True, **options).stdout


def examples(page, language):
    """The page's code in that language, in order."""
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)
    assert blocks
    return blocks
