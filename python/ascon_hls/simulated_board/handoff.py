"""Writes the part of Vivado's hardware handoff (.hwh) that PYNQ and the driver read, with the overlay's names."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ascon_hls.pynq.design import CORE_TYPES, PACKET_DMAS, RESET_GPIO

_PLL_MHZ = 1499.985
_LARGEST_DIVISOR = 63
_FIFO = "xilinx.com:ip:axis_data_fifo:2.0"
_DMA_ADDRESS = 0xA000_0000
_MEMORY_MAPPED = "xilinx.com:interface:aximm:1.0"


def divisors(mhz: float) -> tuple[int, int]:
    """The two dividers of a PL clock for the fastest frequency up to `mhz`."""
    second = math.ceil(_PLL_MHZ / mhz / _LARGEST_DIVISOR)
    return math.ceil(_PLL_MHZ / mhz / second), second


def reachable_mhz(mhz: float) -> float:
    return _PLL_MHZ / math.prod(divisors(mhz))


def handoff(clock_mhz: float, length_width: int, core_clock_mhz: float | None = None, front: str = "frames") -> str:
    """The design of `make overlay`, at the fastest clocks up to those given that the PLL can make."""
    root = Element("EDKSYSTEM", EDWVERSION="1.2")
    SubElement(root, "SYSTEMINFO", ARCH="zynquplus", NAME="ascon")
    SubElement(root, "EXTERNALPORTS")
    SubElement(root, "EXTERNALINTERFACES")
    modules = SubElement(root, "MODULES")
    core_clock = "pl_clk1" if core_clock_mhz else "pl_clk0"
    system = _processing_system(modules, [clock_mhz, core_clock_mhz] if core_clock_mhz else [clock_mhz])
    for name, (bits, receives) in PACKET_DMAS.items() if front == "packet" else [("dma", PACKET_DMAS["dma"])]:
        dma = _dma(modules, name, length_width, bits, receives)
        _connect_clock(system, "pl_clk0", dma, "m_axi_mm2s_aclk")
        _map_registers(system, dma, "S_AXI_LITE")
    if front == "packet":
        settings = {"C_GPIO_WIDTH": 1, "C_ALL_OUTPUTS": 1, "C_IS_DUAL": 0}
        _map_registers(system, _module(modules, f"ascon/{RESET_GPIO}", "xilinx.com:ip:axi_gpio:2.0", settings), "S_AXI")
    _connect_clock(system, core_clock, _module(modules, "ascon/core", f"{CORE_TYPES[front]}:1.0", {}), "ap_clk")
    if core_clock_mhz:
        for name, writer, reader in (("to_core", "pl_clk0", core_clock), ("from_core", core_clock, "pl_clk0")):
            fifo = _module(modules, f"ascon/{name}", _FIFO, {"IS_ACLK_ASYNC": 1, "FIFO_DEPTH": 32})
            _connect_clock(system, writer, fifo, "s_axis_aclk")
            _connect_clock(system, reader, fifo, "m_axis_aclk")
    indent(root)
    return tostring(root, encoding="unicode", xml_declaration=True) + "\n"


def _module(modules: Element, path: str, vlnv: str, parameters: Mapping[str, object]) -> Element:
    instance, kind = path.replace("/", "_"), vlnv.split(":")[2]
    module = SubElement(modules, "MODULE", FULLNAME=f"/{path}", INSTANCE=instance, MODTYPE=kind, VLNV=vlnv)
    listed = SubElement(module, "PARAMETERS")
    for name, value in parameters.items():
        SubElement(listed, "PARAMETER", NAME=name, VALUE=str(value))
    return module


def _bus(module: Element, name: str, role: str) -> None:
    SubElement(SubElement(module, "BUSINTERFACES"), "BUSINTERFACE", NAME=name, TYPE=role, VLNV=_MEMORY_MAPPED)


def _child(parent: Element, tag: str, **attributes: str) -> Element:
    """The child with this tag and these attributes, which is made if there is none."""
    found = [child for child in parent.findall(tag) if child.attrib == attributes]
    return found[0] if found else SubElement(parent, tag, attributes)


def _connect_clock(source: Element, output: str, sink: Element, input_: str) -> None:
    for module, direction, pin, peer, peer_pin in (
        (source, "O", output, sink, input_),
        (sink, "I", input_, source, output),
    ):
        port = _child(_child(module, "PORTS"), "PORT", DIR=direction, NAME=pin, SIGIS="clk")
        SubElement(_child(port, "CONNECTIONS"), "CONNECTION", INSTANCE=peer.attrib["INSTANCE"], PORT=peer_pin)


def _processing_system(modules: Element, clocks: Sequence[float]) -> Element:
    parameters: dict[str, object] = {}
    for index in range(4):
        mhz = clocks[index if index < len(clocks) else 0]
        first, second = divisors(mhz)
        clock = {"SRCSEL": "IOPLL", "DIVISOR0": first, "DIVISOR1": second, "ACT_FREQMHZ": f"{reachable_mhz(mhz):.6f}"}
        parameters[f"PSU__FPGA_PL{index}_ENABLE"] = int(index < len(clocks))
        parameters |= {f"PSU__CRL_APB__PL{index}_REF_CTRL__{name}": value for name, value in clock.items()}
    module = _module(modules, "ps", "xilinx.com:ip:zynq_ultra_ps_e:3.5", parameters)
    module.set("IS_PL", "FALSE")
    _bus(module, "M_AXI_HPM0_FPD", "MASTER")
    return module


def _map_registers(system: Element, module: Element, bus: str) -> None:
    """Give the module the next 64 KiB."""
    _bus(module, bus, "SLAVE")
    ranges = _child(system, "MEMORYMAP")
    address = _DMA_ADDRESS + 0x1_0000 * len(ranges)
    SubElement(
        ranges,
        "MEMRANGE",
        ADDRESSBLOCK="Reg",
        BASEVALUE=f"0x{address:X}",
        HIGHVALUE=f"0x{address + 0xFFFF:X}",
        INSTANCE=module.attrib["INSTANCE"],
        MASTERBUSINTERFACE="M_AXI_HPM0_FPD",
        MEMTYPE="REGISTER",
        SLAVEBUSINTERFACE=bus,
    )


def _dma(modules: Element, name: str, length_width: int, bits: int, receives: bool) -> Element:
    parameters = {"c_addr_width": 32, "c_include_sg": 0, "c_micro_dma": 0, "c_sg_length_width": length_width}
    for channel, stream, included in (("mm2s", "m_axis", True), ("s2mm", "s_axis", receives)):
        parameters |= {f"c_include_{channel}": int(included), f"c_include_{channel}_dre": 0}
        parameters |= {f"c_m_axi_{channel}_data_width": bits, f"c_{stream}_{channel}_tdata_width": bits}
    return _module(modules, f"ascon/{name}", "xilinx.com:ip:axi_dma:7.1", parameters)
