"""Gives the peripheral's netlist the ports of the streaming kernel.

An input beat is what the master drives, and is taken when the peripheral takes the access. An output beat is the
answer. The few gates that this adds see nothing but handshakes.
"""

from __future__ import annotations

import dataclasses
import itertools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ascon_hls.config import Config
from ascon_hls.leakage import netlist
from ascon_hls.leakage.verdict import Refusal
from ascon_hls.spec import mmio
from ascon_hls.targets import synth
from ascon_hls.toolchain import cache

WORD_BITS, FRESH_BITS = 32, 4
# The wires of an input beat. AXI4-Lite has a second address.
DATA, FRESH, STROBES = slice(0, 32), slice(32, 36), slice(36, 40)
ADDRESSES = slice(40, 40 + mmio.ADDRESS_BITS), slice(48, 48 + mmio.ADDRESS_BITS)
WRITE, READ = 56, 57
#: A beat with this wire set lasts one clock, whatever the peripheral does.
ONE_CLOCK = 58
#: The wire of an output beat that follows the data: the access was refused.
REFUSED = WORD_BITS

#: The bench offers its first beat in this clock, after the reset.
FIRST_CLOCK = 4

Bit = int | str


@dataclasses.dataclass(frozen=True)
class _Dressed(netlist.Netlist):
    output_names: tuple[str, ...] = ()

    def place(self, net: int) -> str:
        return (self.output_names[self.outputs.index(net)] if net in self.outputs else "") or super().place(net)


class _Adapter:
    def __init__(self, module: Any) -> None:
        self.module = module
        self._unclaimed = {name: port["bits"] for name, port in module["ports"].items()}
        self.names: dict[Bit, str] = {
            bit: name if len(bits) == 1 else f"{name}[{index}]"
            for name, bits in self._unclaimed.items()
            for index, bit in enumerate(bits)
            if isinstance(bit, int)
        }
        # Below Yosys's own numbers.
        self._unused = itertools.count(-1, -1)
        self.ports: dict[str, list[Bit]] = {
            name: [next(self._unused) for _ in nets] for name, nets in netlist.INPUTS.items()
        }
        self.ports |= {name: self.claim(name) for name in ("ap_clk", "ap_rst_n")}
        self.beat, (self.valid,) = self.ports["s_axis_TDATA"], self.ports["s_axis_TVALID"]

    def claim(self, name: str, size: int = 1) -> list[Bit]:
        bits: list[Bit] = self._unclaimed.pop(name, [])
        if len(bits) != size:
            raise Refusal(f"the design has no {size}-bit port named {name}")
        return bits

    def gate(self, function: Callable[..., int], *inputs: Bit, drives: str | None = None) -> Bit:
        output = self.claim(drives)[0] if drives else next(self._unused)
        truth = "".join(str(function(*row[::-1]) & 1) for row in itertools.product((1, 0), repeat=len(inputs)))
        self.add(f"LUT{len(inputs)}", truth, O=output, **{f"I{pin}": bit for pin, bit in enumerate(inputs)})
        return output

    def add(self, kind: str, initial: str, **pins: Bit) -> None:
        cell = {"type": kind, "parameters": {"INIT": initial}, "connections": {pin: [bit] for pin, bit in pins.items()}}
        self.module["cells"][f"adapter {next(self._unused)}"] = cell

    def finish(self, taken: Bit, answered: Bit, answer: list[Bit], others: list[Bit]) -> None:
        """`others` are outputs that are in no answer, but that a receiver can read too."""
        self.ports |= {
            "s_axis_TREADY": [self.gate(lambda a, b: a | b, taken, self.beat[ONE_CLOCK])],
            "m_axis_TVALID": [answered],
            "m_axis_TLAST": self.claim("irq"),
        }
        for name, bits in (("m_axis_TDATA", answer), ("m_axis_TKEEP", others), ("m_axis_TSTRB", [])):
            self.ports[name] = [*bits, *["0"] * (netlist.OUTPUTS[name] - len(bits))]
        for name in self._unclaimed:
            raise Refusal(f"the design has a port that the kernel lacks: {name}")
        self.module["ports"] = {name: {"bits": bits} for name, bits in self.ports.items()}


def _apb(a: _Adapter) -> None:
    a.beat[DATA], a.beat[STROBES] = a.claim("s_apb_PWDATA", WORD_BITS), a.claim("s_apb_PSTRB", 4)
    a.beat[ADDRESSES[0]], (a.beat[WRITE],) = a.claim("s_apb_PADDR", mmio.ADDRESS_BITS), a.claim("s_apb_PWRITE")
    (ready,), (enable,), (clock,) = a.claim("s_apb_PREADY"), a.claim("s_apb_PENABLE"), a.ports["ap_clk"]
    select = a.gate(lambda valid, w, r: valid & (w | r), a.valid, a.beat[WRITE], a.beat[READ], drives="s_apb_PSEL")
    a.add("FDRE", "0", Q=enable, D=select, CE="1", R=ready, C=clock)
    a.finish(ready, ready, a.claim("s_apb_PRDATA", WORD_BITS) + a.claim("s_apb_PSLVERR"), [])


def _axi_lite(a: _Adapter) -> None:
    a.beat[DATA], a.beat[STROBES] = a.claim("s_axi_WDATA", WORD_BITS), a.claim("s_axi_WSTRB", 4)
    for wires, port in zip(ADDRESSES, ("s_axi_AWADDR", "s_axi_ARADDR"), strict=True):
        a.beat[wires] = a.claim(port, mmio.ADDRESS_BITS)
    for channel, wire in (("AW", WRITE), ("W", WRITE), ("AR", READ)):
        a.gate(lambda valid, wanted: valid & wanted, a.valid, a.beat[wire], drives=f"s_axi_{channel}VALID")
    for channel in "BR":
        a.gate(lambda one: one, "1", drives=f"s_axi_{channel}READY")
    taken = a.gate(lambda w, r: w | r, *a.claim("s_axi_AWREADY"), *a.claim("s_axi_ARREADY"))
    (written,), (read,) = a.claim("s_axi_BVALID"), a.claim("s_axi_RVALID")
    codes = a.claim("s_axi_BRESP", 2) + a.claim("s_axi_RRESP", 2)
    refused = a.gate(lambda w, w_code, r, r_code: w & w_code | r & r_code, written, codes[1], read, codes[3])
    answer = [*a.claim("s_axi_RDATA", WORD_BITS), refused]
    a.finish(taken, a.gate(lambda w, r: w | r, written, read), answer, codes + a.claim("s_axi_WREADY"))


def _without_fresh_test(design: netlist.Netlist) -> netlist.Netlist:
    """Holds the test of `fresh` at zero, so that it never trips. No check can follow control that hangs on masks.

    The test is whatever depends on that port and the reset alone. The rest may read only one register of it.
    """
    ports = set(range(netlist.VALID, netlist.FIRST_REGISTER)) - set(range(netlist.DATA, netlist.FIRST_REGISTER)[FRESH])
    test = set(design.registers)
    while True:
        foreign = [net in ports or (net in design.registers and net not in test) for net in range(len(design.names))]
        for gate in design.gates:
            foreign.append(any(foreign[net] for net in gate.inputs))
        if not (others := {register for register in test if foreign[design.next[register - netlist.FIRST_REGISTER]]}):
            break
        test -= others
    alarms = test & frozenset().union(*(cone for net, cone in design.cones.items() if net not in test))
    if len(alarms) > 1:
        raise Refusal(f"more than one alarm depends on the port fresh alone: {design.listed(alarms)}")
    inputs = zip(design.registers, design.next, strict=True)
    return dataclasses.replace(design, next=[netlist.ZERO if register in test else net for register, net in inputs])


def read(path: Path, top: str, config: Config) -> netlist.Netlist:
    """As `netlist.read`. Ports keep their own names in messages."""
    adapter = _Adapter(synth.module(path, top))
    if not config.has_generator:
        adapter.beat[FRESH] = adapter.claim("fresh", FRESH_BITS)
    (_apb if config.bus == "apb" else _axi_lite)(adapter)
    text = json.dumps({"modules": {top: adapter.module}})
    folder = cache.entry("peripheral", [text], lambda folder: (folder / "netlist.json").write_text(text))
    dressed = netlist.read(folder / "netlist.json", top)
    if not config.has_generator:
        dressed = _without_fresh_test(dressed)
    dressed.names[netlist.DATA : netlist.FIRST_REGISTER] = [
        adapter.names.get(bit, "the master") for bit in adapter.beat
    ]
    outputs = tuple(adapter.names.get(bit, "") for port in netlist.OUTPUTS for bit in adapter.ports[port])
    return _Dressed(**vars(dressed), output_names=outputs)
