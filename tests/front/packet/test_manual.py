"""The diagram of docs/cores/packet.md is what the core does."""

from front.packet import simulator


def test_the_timing_diagram(tmp_path):
    assert simulator.failures("packet", tmp_path, module="timing") == {}
