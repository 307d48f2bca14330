"""The examples of docs/build/pynq.md. The last one makes a board of its own."""

from pathlib import Path

from ascon_hls.simulated_board import SimulatedBoard
from support import pages


def test_the_examples_run(monkeypatch, capsys):
    *on_a_board, simulated = pages.examples("docs/build/pynq.md", "python")
    names = {}
    with SimulatedBoard() as board, monkeypatch.context() as patch:
        patch.chdir(Path(board.bitstream("compact")).parent)
        exec("".join(on_a_board), names)
    exec(simulated, names)
    assert "slave error" in capsys.readouterr().out
