"""Other open Ascon cores, put through the open flow's Yosys and nextpnr commands. A sweep does not run them."""

from __future__ import annotations

from dataclasses import dataclass

TOOL = "Yosys 0.70 synth_xilinx -family xcup"
ROUTER = "Yosys 0.70 synth_ecp5, nextpnr-ecp5 0.11"
#: A round maps to 640 LUTs and moves 16 bits of AEAD128, so this many bit/clock per 1000 LUTs is all there is.
LIMIT = 25
#: Ascon-128 takes 64 bits per 6 rounds, and AEAD128 takes 128 per 8.
ASCON_128_TO_AEAD128 = 1.5


@dataclass(frozen=True)
class Peer:
    label: str
    source: str
    algorithms: str
    luts: int
    levels: int
    clocks_per_block: int
    block_bits: int = 128
    order: int = 0
    ecp5_mhz: int | None = None
    mbit_per_s_per_lut4: float | None = None

    @property
    def bits_per_clock(self) -> float:
        return self.block_bits / self.clocks_per_block

    @property
    def efficiency(self) -> float:
        return 1000 * self.bits_per_clock / self.luts

    @property
    def routed(self) -> tuple[float, float] | None:
        """LUT4s and Mbit/s on the ECP5. Only their ratio was recorded, so the first is good to a hundredth."""
        if self.ecp5_mhz and self.mbit_per_s_per_lut4:
            return (rate := self.ecp5_mhz * self.bits_per_clock) / self.mbit_per_s_per_lut4, rate
        return None


_LWC = "v1.2 128a, 32-bit LWC API"
_SCA = "v1.2 128 (64-bit blocks), DOM throughout, no generator"

BLUELIGHT = Peer("bluelight r=2", "kammoh/bluelight 4b90d3d", _LWC, 2510, 7, 5, ecp5_mhz=133, mbit_per_s_per_lut4=0.98)
ASCON_VERILOG = Peer(
    "ascon-verilog v5", "rprimas/ascon-verilog fba1a54", "all of SP 800-232", 3148, 10, 6, 128, 0, 94, 0.50
)
SCA = {
    1: Peer("hardware-sca d=1", "ascon/ascon-hardware-sca 2cfb452", _SCA, 3892, 9, 14, block_bits=64, order=1),
    2: Peer("hardware-sca d=2", "ascon/ascon-hardware-sca 2cfb452", _SCA, 6509, 9, 14, block_bits=64, order=2),
}
LEVELED = Peer(
    "compact-yet-fast d=1",
    "vlsi-lab/compact-yet-fast-ascon 0f829c0",
    "AEAD128 encryption, leveled, no generator; mapped with Yosys 0.69",
    *(4085, 5, 25),
    order=1,
)
PEERS = (
    BLUELIGHT,
    Peer("bluelight r=1", "kammoh/bluelight 4b90d3d", _LWC, 1689, 5, 9, ecp5_mhz=144, mbit_per_s_per_lut4=0.85),
    Peer("GMU r=2", "GMUCERG/Ascon f36ed3e", _LWC, 2749, 7, 5, ecp5_mhz=135, mbit_per_s_per_lut4=0.88),
    ASCON_VERILOG,
    Peer("ascon-hardware v4", "ascon/ascon-hardware 0fcf072", "v1.2 128a and Hasha", 2497, 9, 8),
    *SCA.values(),
    LEVELED,
)
