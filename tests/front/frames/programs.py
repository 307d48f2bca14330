"""Builds the small C++ programs of this folder, with ASan and UBSan."""

import subprocess
from pathlib import Path

from ascon_hls.config import parse
from support import ROOT


def build(folder, source, config, *extra):
    """A function that runs the program on some input, and returns its output."""
    (folder / "ascon_config.hpp").write_text(parse(config).header())
    options = ["-std=c++14", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", f"-I{ROOT / 'hls'}", "-I."]
    subprocess.run(["g++", *options, *extra, Path(__file__).with_name(source), "-o", "program"], cwd=folder, check=True)

    def run(data=b"", *arguments):
        return subprocess.run([folder / "program", *arguments], input=data, capture_output=True, check=True).stdout

    return run
