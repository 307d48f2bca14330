"""docs/cores/packet.md is true: its commands pass, and its diagram is what the core does."""

from front.packet import simulator
from support import pages


def test_the_commands(tmp_path):
    assert "PASS" in pages.run_commands("docs/cores/packet.md", tmp_path)


def test_the_timing_diagram(tmp_path):
    assert simulator.failures("packet", tmp_path, module="timing") == {}
