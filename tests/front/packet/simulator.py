"""Runs cocotb tests on the packet engine's Verilog."""

from support import icarus


def failures(config, folder, *, module="scenarios", only=None, thorough=False, source_root=None):
    """Why each scenario failed that did. `source_root` holds a changed copy of the kernel."""
    settings = {"PACKET_CONFIG": config, "PACKET_THOROUGH": "1" * thorough}
    return icarus.failures(config, folder, f"front.packet.{module}", settings, only=only, source_root=source_root)
