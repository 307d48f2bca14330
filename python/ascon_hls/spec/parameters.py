"""The build parameters.

A new one is a line in `Parameters`, and its name in the entry of each front end that takes it. Configuration strings,
space files, ascon_config.hpp and the identity all follow from that line.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from ascon_hls.spec import ethernet
from ascon_hls.spec.fronts import FRAMES, FRONTS, Front
from ascon_hls.spec.kinds import Bits, Choice, Flag, Number, VariantSet

PARTITIONS = (1, 2, 4, 8, 16, 32, 64)
INTERLEAVES = (1, 2, 4, 8)
MASKINGS = ("none", "dom", "ti")
BUSES = ("apb", "axi-lite")
DATAPATHS = ("implied", "alu", "serial")
MAX_ORDER = 5
MAX_PACKETS = range(32, 16000 + 1)
KEY_SLOTS = range(1, 256 + 1)
#: Zero is what the full rate needs.
BUFFER_KIBS = (0, 2, 4, 8, 16, 32, 64, 128, 256)

_FRONT_BITS = Bits(14, 0, 4, member="front_end", enum="FrontEnd", names=tuple(FRONTS))
_DATAPATH_BITS = Bits(14, 4, 4, enum="DatapathKind", names=DATAPATHS)


def _parameter(kind: type[Number], default: Any, values: Sequence[Any] | None = None, *, at: Bits | None = None) -> Any:
    """`at` is its place in the identity. There, zero has to stand for the cores from before the parameter."""
    return dataclasses.field(default=default, metadata={"kind": kind, "values": values, "identity": at})


@dataclasses.dataclass(frozen=True)
class Parameters:
    """Values of all parameters, legal together or not. Callers give them by position, so new ones go at the end."""

    algorithms: tuple[str, ...] = _parameter(VariantSet, ("Ascon-AEAD128",), at=Bits(6, width=16))
    unroll: int = _parameter(Number, 1, at=Bits(8))
    partition: int = _parameter(Number, 1, PARTITIONS, at=Bits(9))
    interleave: int = _parameter(Number, 1, INTERLEAVES, at=Bits(10))
    masking: str = _parameter(Choice, "none", MASKINGS, at=Bits(11))
    order: int = _parameter(Number, 0, at=Bits(12))
    leveled: bool = _parameter(Flag, False, at=Bits(13, 0, 1))
    guards: bool = _parameter(Flag, False, at=Bits(13, 1, 1))
    gadget: bool = _parameter(Flag, False, at=Bits(13, 2, 1))
    front: str = _parameter(Choice, FRAMES.name, tuple(FRONTS), at=_FRONT_BITS)
    max_packet: int = _parameter(Number, 2048)
    key_slots: int = _parameter(Number, 16)
    unit: str = _parameter(Choice, "state", ("state", "rotation"))
    bus: str = _parameter(Choice, BUSES[0], BUSES)
    datapath: str = _parameter(Choice, DATAPATHS[0], DATAPATHS, at=_DATAPATH_BITS)
    buffer_kib: int = _parameter(Number, 0, BUFFER_KIBS)
    port_bits: int = _parameter(Number, 64, ethernet.PORT_BITS)
    max_frame: int = _parameter(Number, 1518)

    @property
    def front_end(self) -> Front:
        return FRONTS[self.front]

    @property
    def shares(self) -> int:
        """Shares that each secret is split into; 1 without masking."""
        return 3 if self.masking == "ti" else self.order + 1

    @property
    def has_generator(self) -> bool:
        """Whether the core makes its own masks. The bit-serial peripheral takes them from a port."""
        return self.shares > 1 and self.datapath != "serial"

    @property
    def algorithm_mask(self) -> int:
        """One bit per selected variant, at its wire code."""
        return SPECS["algorithms"].to_number(self.algorithms)

    @property
    def port_macros(self) -> list[str]:
        """What ascon_config.hpp defines, for a top whose ports depend on the parameters."""
        chosen = {
            "ASCON_AXI_LITE": self.bus == "axi-lite",
            "ASCON_FRESH_PORT": self.shares > 1 and not self.has_generator,
        }
        return [name for name, defined in chosen.items() if defined]

    def differences(self, other: Parameters) -> dict[str, Any]:
        """The values here that are not those of `other`."""
        return {name: getattr(self, name) for name in SPECS if getattr(self, name) != getattr(other, name)}


SPECS: Mapping[str, Number] = {
    field.name: field.metadata["kind"](field.name, field.default, field.metadata["values"], field.metadata["identity"])
    for field in dataclasses.fields(Parameters)
}
PARAMETERS = tuple(SPECS)
