import io
import sys
from typing import NamedTuple

import pytest
from ascon_hls.cli import main


class Outcome(NamedTuple):
    code: int
    out: bytes
    err: str


@pytest.fixture
def cli(tmp_path, monkeypatch, capsysbinary):
    """Runs a command line in this process, in a fresh folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        code = main(list(map(str, arguments)))
        out, err = capsysbinary.readouterr()
        return Outcome(code, out, err.decode(errors="replace"))

    return run
