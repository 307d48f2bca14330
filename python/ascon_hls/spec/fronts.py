"""The front ends. Each puts the same cipher behind another bus protocol, and has one entry here."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Clock(NamedTuple):
    port: str
    #: Active low.
    reset: str
    #: The first clock of a core has all buses that no other names.
    buses: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Front:
    """Files are named by their paths in the repository."""

    #: The value of the parameter `front`.
    name: str
    #: The Verilog module. Unless there is a wrapper, it is also the top function.
    top: str
    #: The file that defines the top functions.
    source: str
    #: For a core with several clocks: a top function for each, whose name starts with `top`, and the Verilog that
    #: joins them. In that file, ${name} stands for the value of a parameter. AMD's builds take our Verilog of it.
    wrapped: tuple[str, ...] = ()
    wrapper: str | None = None
    clocks: tuple[Clock, ...] = (Clock("ap_clk", "ap_rst_n"),)
    #: The C test bench. That of a top with plain ports also judges Vitis's Verilog, so it stalls every handshake.
    bench: str | None = None
    #: The file that puts the kernel behind a C interface for the engine "sim", if that engine can drive it.
    native_model: str | None = None
    #: The same for the engine "rtl", and patterns of the ports by which that knows a folder of Verilog.
    rtl_model: str | None = None
    ports: tuple[str, ...] = ()
    #: The class that counts its clocks. Without one, `synth` and sweeps give only its area and its routed clock.
    meter: str | None = "ascon_hls.explore.measure:Meter"
    #: The parameters that apply. All others must keep their defaults.
    parameters: tuple[str, ...]
    #: Whether it has RAMs. If not, the figures count all storage as LUTs and flip-flops.
    block_ram: bool = False
    #: Its `axis` ports, whose handshakes Vitis HLS makes.
    streams: tuple[str, ...] = ()
    #: The kernels of kernels/movers/ that feed it in an xclbin. With any, overlay/ has its _design.tcl and _link.cfg.
    movers: tuple[str, ...] = ()
    #: Each preset, with the parameters that it changes.
    presets: Mapping[str, Mapping[str, object]]
    #: What `make lint` compiles. A build instantiates only its own datapath, so name one for each.
    linted: tuple[str, ...]

    @property
    def plain(self) -> bool:
        """Whether its ports are `ap_none` wires, with the handshakes in the source."""
        return not self.streams

    @property
    def default_rtl(self) -> str:
        """Where AMD's builds get the Verilog. A RAM makes Vitis HLS add a stage, which may delay a handshake."""
        return "open" if self.block_ram or self.wrapper else "vitis"


FRAMES = Front(
    name="frames",
    top="ascon_core",
    source="kernels/frames/ascon_core.cpp",
    bench="kernels/frames/testbench.cpp",
    native_model="host/model/frames_native.cpp",
    rtl_model="host/model/frames_verilated.cpp",
    ports=("ap_clk", "s_axis_TDATA", "m_axis_TDATA"),
    parameters=("algorithms", "unroll", "partition", "interleave", "masking", "order", "leveled", "guards", "gadget"),
    streams=("s_axis", "m_axis"),
    movers=("ascon_mm2s", "ascon_s2mm"),
    presets={
        "compact": {},
        "fast": {"unroll": 2},
        "nist": {"algorithms": "nist"},
        "all": {"algorithms": "all"},
        "line-rate": {"interleave": 8},
        "tiny": {"partition": 64},
        "masked1": {"masking": "dom", "order": 1},
        "masked2": {"masking": "dom", "order": 2},
        "leveled1": {"masking": "dom", "order": 1, "leveled": True, "partition": 2},
        "ti": {"masking": "ti", "order": 1},
    },
    linted=("all", "tiny", "line-rate", "masked1", "leveled1", "ti"),
)

PACKET = Front(
    name="packet",
    top="ascon_packet",
    source="kernels/packet/ascon_packet.cpp",
    bench="kernels/packet/packet_testbench.cpp",
    native_model="host/model/packet_native.cpp",
    rtl_model="host/model/packet_verilated.cpp",
    ports=("ap_clk", "s_key_TDATA", "s_descriptor_TDATA", "m_result_TDATA"),
    parameters=("algorithms", "unroll", "interleave", "max_packet", "key_slots", "buffer_kib"),
    block_ram=True,
    meter="ascon_hls.explore.measure:PacketMeter",
    movers=("ascon_mm2s", "ascon_s2mm", "ascon_keys", "ascon_descriptors", "ascon_results"),
    presets={"packet": {}, "packet8": {"interleave": 8}},
    linted=("packet", "packet8,algorithms=nist"),
)

CVXIF = Front(
    name="cvxif",
    top="ascon_cvxif",
    source="kernels/cvxif/ascon_cvxif.cpp",
    bench="kernels/cvxif/cvxif_testbench.cpp",
    parameters=("algorithms", "unit"),
    meter=None,
    presets={"cvxif": {"algorithms": "all"}, "cvxif-bru": {"algorithms": "all", "unit": "rotation"}},
    linted=("cvxif", "cvxif-bru"),
)

MMIO = Front(
    name="mmio",
    top="ascon_mmio",
    source="kernels/mmio/ascon_mmio.cpp",
    bench="kernels/mmio/mmio_testbench.cpp",
    native_model="host/model/mmio_native.cpp",
    rtl_model="host/model/mmio_verilated.cpp",
    ports=("ap_clk", "ap_rst_n", "irq", "(?:s_apb_PSEL|s_axi_AWVALID)"),
    parameters=("algorithms", "bus", "datapath", "masking", "order", "guards"),
    presets={
        "mmio": {},
        "mmio-alu": {"datapath": "alu"},
        "mmio-serial": {"datapath": "serial"},
        "mmio-ti-serial": {"datapath": "serial", "masking": "ti", "order": 1},
        "mmio-masked1": {"masking": "dom", "order": 1},
    },
    linted=("mmio,algorithms=nist,bus=axi-lite", "mmio-ti-serial", "mmio-masked1"),
)

ETHERNET = Front(
    name="ethernet",
    top="ascon_ethernet",
    source="kernels/ethernet/ascon_ethernet.cpp",
    wrapped=("ascon_ethernet_tx", "ascon_ethernet_rx"),
    wrapper="kernels/ethernet/wrapper.v",
    clocks=(
        Clock("s_axi_aclk", "s_axi_aresetn"),
        Clock("tx_clk", "tx_rst_n", ("s_plain", "m_line")),
        Clock("rx_clk", "rx_rst_n", ("s_line", "m_plain")),
    ),
    bench="kernels/ethernet/testbench.cpp",
    meter=None,
    parameters=("port_bits", "max_frame"),
    block_ram=True,
    presets={"eth1": {"port_bits": 8}, "eth25": {}, "eth100": {"port_bits": 512}},
    linted=("eth1", "eth100"),
)

#: A front end's place here is its number in a core's identity, so a new one goes at the end.
FRONTS = {front.name: front for front in (FRAMES, PACKET, MMIO, CVXIF, ETHERNET)}
