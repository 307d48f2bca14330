"""Finds the core, its DMA and their clocks in the metadata that PYNQ reads from an .hwh file."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ascon_hls.errors import SetupError
from ascon_hls.spec.fronts import FRONTS

#: `ascon-hls ip` appends the configuration's name to these.
CORE_TYPES = {name: f"ascon_hls:hls:{front.top}" for name, front in FRONTS.items() if front.movers}
#: The packet engine's DMAs, by the names of their cells: the width of their streams, and whether they receive too.
PACKET_DMAS = {"dma": (128, True), "record_dma": (256, True), "key_dma": (256, False)}
RESET_GPIO = "reset_gpio"
_DMA_TYPE = "xilinx.com:ip:axi_dma:"
_GPIO_TYPE = "xilinx.com:ip:axi_gpio:"


class Clock(NamedTuple):
    """One of the four PL clocks, with the frequency at which Vivado timed it."""

    number: int
    mhz: float


class PacketCells(NamedTuple):
    """The paths of what a packet engine has besides the DMA of its data."""

    record_dma: str
    key_dma: str
    reset_gpio: str


@dataclass(frozen=True)
class Design:
    """One core in a block design."""

    dma_path: str
    dma_address: int
    address_bits: int
    max_transfer: int
    clock_index: int
    clock_mhz: float
    #: The DMA's clock, if that is not the core's.
    second_clock: Clock | None = None
    packet: PacketCells | None = None

    @property
    def dma_clock(self) -> Clock:
        return self.second_clock or Clock(self.clock_index, self.clock_mhz)

    @property
    def clocks(self) -> list[Clock]:
        return sorted({self.dma_clock, Clock(self.clock_index, self.clock_mhz)})


def _blocks(parser: Any) -> list[Any]:
    graph = getattr(parser, "systemgraph", None)
    return [block for block in graph.blocks.values() if getattr(block, "vlnv", None)] if graph is not None else []


def cores(parser: Any) -> list[Any]:
    """The design's Ascon cores. They have no registers, so `ip_dict` does not list them."""
    return [block for block in _blocks(parser) if block.vlnv.str.startswith(tuple(CORE_TYPES.values()))]


def is_packet_engine(core: Any) -> bool:
    return bool(core.vlnv.str.startswith(CORE_TYPES["packet"]))


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def hierarchy_of(core: Any) -> str:
    return parent(core.hierarchy_name)


def dmas(parser: Any) -> list[Mapping[str, Any]]:
    return [ip for ip in parser.ip_dict.values() if ip["type"].startswith(_DMA_TYPE)]


def cells_in(parser: Any, hierarchy: str) -> dict[str, Mapping[str, Any]]:
    """The cells of a hierarchy that have registers, by name."""
    return {path.rpartition("/")[2]: ip for path, ip in parser.ip_dict.items() if parent(path) == hierarchy}


def find_design(parser: Any, name: str, hierarchy: str | None = None) -> Design:
    """The only core of the bitstream `name`, or of one of its hierarchies."""
    found = [core for core in cores(parser) if hierarchy in (None, hierarchy_of(core))]
    if not found:
        others = ", ".join(path for path in parser.ip_dict if path != parser.ps_name) or "no IP with registers"
        raise SetupError(f"{name} has no Ascon core ({' or '.join(CORE_TYPES.values())}); it holds {others}")
    if len(found) > 1:
        paths = ", ".join(core.hierarchy_name for core in found)
        raise SetupError(
            f"{name} has several Ascon cores ({paths}): give each a hierarchy of its own, "
            "and take the one you want from pynq.Overlay"
        )
    (core,) = found
    used, packet = (
        _packet_cells(parser, core, name) if is_packet_engine(core) else ([_only_dma(parser, core, name)], None)
    )
    dma = used[0]
    index = clock_index(core, "ap_clk")
    second = dma_clock_index(parser, dma, default=index)
    return Design(
        dma_path=dma["fullpath"],
        dma_address=dma["phys_addr"],
        address_bits=min(int(each["parameters"]["c_addr_width"]) for each in used),
        max_transfer=2 ** min(int(each["parameters"]["c_sg_length_width"]) for each in used) - 1,
        clock_index=index,
        clock_mhz=built_clock_mhz(parser, index),
        second_clock=None if second == index else Clock(second, built_clock_mhz(parser, second)),
        packet=packet,
    )


def _only_dma(parser: Any, core: Any, name: str) -> Mapping[str, Any]:
    beside = [dma for dma in dmas(parser) if parent(dma["fullpath"]) == hierarchy_of(core)]
    if len(beside) != 1:
        raise SetupError(f"{name} needs one AXI DMA in the hierarchy of {core.hierarchy_name}, but has {len(beside)}")
    _check_dma(beside[0], name, 128, receives=True)
    return beside[0]


def _packet_cells(parser: Any, core: Any, name: str) -> tuple[list[Mapping[str, Any]], PacketCells]:
    cells = cells_in(parser, hierarchy_of(core))
    for cell, kind in {**dict.fromkeys(PACKET_DMAS, _DMA_TYPE), RESET_GPIO: _GPIO_TYPE}.items():
        if cell not in cells or not cells[cell]["type"].startswith(kind):
            raise SetupError(f"{name} needs an {kind.split(':')[2]} called {cell} beside {core.hierarchy_name}")
    for cell, (bits, receives) in PACKET_DMAS.items():
        _check_dma(cells[cell], name, bits, receives=receives)
    return [cells[cell] for cell in PACKET_DMAS], PacketCells(
        *(cells[cell]["fullpath"] for cell in PacketCells._fields)
    )


def built_clock_mhz(parser: Any, index: int) -> float:
    """The frequency at which Vivado timed one of the four PL clocks."""
    parameters = parser.ip_dict[parser.ps_name]["parameters"]
    try:
        return float(parameters[f"PSU__CRL_APB__PL{index}_REF_CTRL__ACT_FREQMHZ"])
    except KeyError:
        raise SetupError("the design is not for a Zynq UltraScale+: it has no frequency for its PL clock") from None


def _check_dma(dma: Mapping[str, Any], name: str, bits: int, *, receives: bool) -> None:
    needs = {"c_include_sg": 0, "c_micro_dma": 0, "c_include_mm2s": 1, "c_m_axis_mm2s_tdata_width": bits}
    needs |= {"c_include_s2mm": 1, "c_s_axis_s2mm_tdata_width": bits} if receives else {}
    for parameter, needed in needs.items():
        value = dma["parameters"].get(parameter)
        if value != str(needed):
            raise SetupError(f"{name}: the driver needs {parameter}={needed} on {dma['fullpath']}, not {value}")


def clock_index(block: Any, pin: str, default: int = 0) -> int:
    """The PL clock on a block's pin; `default` if other logic lies between."""
    sources = block.ports[pin].destinations() if pin in block.ports else ()
    return next((int(match[1]) for source in sources if (match := re.fullmatch(r"pl_clk(\d)", source))), default)


def dma_clock_index(parser: Any, dma: Mapping[str, Any], default: int) -> int:
    """The PL clock of the DMA's streams and memory ports."""
    block = next(block for block in _blocks(parser) if block.hierarchy_name == dma["fullpath"])
    return clock_index(block, "m_axi_mm2s_aclk", default)
