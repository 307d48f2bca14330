"""Finds the standard buses among the ports of a plain-port top, so that its IP can declare them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ascon_hls.rtl import modules

# AMD's name for each kind of bus, and its signals. The first is one that the master drives.
_SIGNALS = {
    "axis": "TVALID TREADY TDATA TKEEP TSTRB TLAST TUSER",
    "apb": "PSEL PENABLE PWRITE PADDR PWDATA PSTRB PPROT PRDATA PREADY PSLVERR",
    "aximm": "AWVALID AWREADY AWADDR AWPROT WVALID WREADY WDATA WSTRB BVALID BREADY BRESP "
    "ARVALID ARREADY ARADDR ARPROT RVALID RREADY RDATA RRESP",
}


@dataclass(frozen=True)
class Bus:
    name: str
    kind: str
    mode: str
    #: The port of each signal.
    ports: dict[str, str]

    def tcl(self) -> str:
        """As overlay/package.tcl reads it, short of its clock."""
        pairs = " ".join(f"{signal} {port}" for signal, port in self.ports.items())
        return f"{self.name} {self.kind} {self.mode} {{{pairs}}}"


def find(files: Iterable[Path], top: str) -> list[Bus]:
    """A port is called <bus>_<signal>, in either case. Those of no standard bus stay single wires."""
    directions = {port.name: port.direction for port in modules.ports(modules.joined(files)).get(top, [])}
    buses = [Bus("irq", "interrupt", "master", {"INTERRUPT": "irq"})] if "irq" in directions else []
    for port, direction in directions.items():
        prefix, _, signal = port.rpartition("_")
        for kind, signals in _SIGNALS.items():
            if signal.upper() == signals.split()[0]:
                siblings = {_signal(name): name for name in directions if name.rpartition("_")[0] == prefix}
                ports = {name: siblings[name] for name in signals.split() if name in siblings}
                mode = "slave" if direction == "input" else "master"
                buses.append(Bus(prefix or f"{mode[0]}_{kind}", kind, mode, ports))
    return buses


def _signal(port: str) -> str:
    return port.rpartition("_")[2].upper()
