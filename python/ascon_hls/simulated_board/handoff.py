"""Writes the part of Vivado's hardware handoff (.hwh) that PYNQ and the driver read, with the overlay's names."""

from __future__ import annotations

import math
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ascon_hls.engines.pynq.design import CORE_TYPE

_PLL_MHZ = 1499.985
_DMA_ADDRESS = 0xA000_0000
_MEMORY_MAPPED = "xilinx.com:interface:aximm:1.0"


def handoff(clock_mhz: float, length_width: int) -> str:
    """The design of `make overlay`, at the fastest clock up to `clock_mhz` that the PLL can make."""
    root = Element("EDKSYSTEM", EDWVERSION="1.2")
    SubElement(root, "SYSTEMINFO", ARCH="zynquplus", NAME="ascon")
    SubElement(root, "EXTERNALPORTS")
    SubElement(root, "EXTERNALINTERFACES")
    modules = SubElement(root, "MODULES")
    _processing_system(modules, math.ceil(_PLL_MHZ / clock_mhz))
    _dma(modules, length_width)
    _clock_pin(_module(modules, "ascon/core", f"{CORE_TYPE}:1.0", {}), "ap_clk", "I", "ps", "pl_clk0")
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


def _clock_pin(module: Element, name: str, direction: str, peer: str, peer_pin: str) -> None:
    port = SubElement(SubElement(module, "PORTS"), "PORT", DIR=direction, NAME=name, SIGIS="clk")
    SubElement(SubElement(port, "CONNECTIONS"), "CONNECTION", INSTANCE=peer, PORT=peer_pin)


def _processing_system(modules: Element, divisor: int) -> None:
    parameters: dict[str, object] = {}
    for index in range(4):
        clock = {"SRCSEL": "IOPLL", "DIVISOR0": divisor, "DIVISOR1": 1, "ACT_FREQMHZ": f"{_PLL_MHZ / divisor:.6f}"}
        parameters[f"PSU__FPGA_PL{index}_ENABLE"] = int(index == 0)
        parameters |= {f"PSU__CRL_APB__PL{index}_REF_CTRL__{name}": value for name, value in clock.items()}
    module = _module(modules, "ps", "xilinx.com:ip:zynq_ultra_ps_e:3.5", parameters)
    module.set("IS_PL", "FALSE")
    _clock_pin(module, "pl_clk0", "O", "ascon_core", "ap_clk")
    _bus(module, "M_AXI_HPM0_FPD", "MASTER")
    SubElement(
        SubElement(module, "MEMORYMAP"),
        "MEMRANGE",
        ADDRESSBLOCK="Reg",
        BASEVALUE=f"0x{_DMA_ADDRESS:X}",
        HIGHVALUE=f"0x{_DMA_ADDRESS + 0xFFFF:X}",
        INSTANCE="ascon_dma",
        MASTERBUSINTERFACE="M_AXI_HPM0_FPD",
        MEMTYPE="REGISTER",
        SLAVEBUSINTERFACE="S_AXI_LITE",
    )


def _dma(modules: Element, length_width: int) -> None:
    parameters = {
        "c_addr_width": 32,
        "c_include_sg": 0,
        "c_micro_dma": 0,
        "c_sg_length_width": length_width,
        "c_m_axis_mm2s_tdata_width": 128,
        "c_s_axis_s2mm_tdata_width": 128,
    }
    for channel in ("mm2s", "s2mm"):
        parameters |= {f"c_include_{channel}": 1, f"c_include_{channel}_dre": 0, f"c_m_axi_{channel}_data_width": 128}
    _bus(_module(modules, "ascon/dma", "xilinx.com:ip:axi_dma:7.1", parameters), "S_AXI_LITE", "SLAVE")
