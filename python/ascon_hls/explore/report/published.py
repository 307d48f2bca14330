"""Other people's ASIC designs, with the figures of their papers. Nothing here was measured by this project."""

from __future__ import annotations

from dataclasses import dataclass

from ascon_hls.explore.report.tables import Cell, Table

#: The target whose figures they stand beside.
TARGET = "asic"


@dataclass(frozen=True)
class Paper:
    name: str
    process: str
    reference: str

    @property
    def legend(self) -> str:
        return f"{self.name}'s figures: {self.process}"


@dataclass(frozen=True)
class Design:
    paper: Paper
    label: str
    kge: float
    mbit_per_s: float
    pj_per_bit: float
    clocks_per_round: float | None = None

    @property
    def order(self) -> int:
        return int(self.label.startswith("threshold"))


GROSS = Paper(
    "Gross et al.",
    "90 nm, routed",
    "Gross, Wenger, Dobraunig and Ehrenhöfer, Suit up! Made-to-Measure Hardware Implementations of ASCON. "
    "These run Ascon-128, which has two thirds of AEAD128's rate. Their areas include the key register and the bus. "
    "The paper prints energy in µJ per byte, but its power figures imply pJ, which is taken here.",
)
RECO_HCON = Paper(
    "RECO-HCON", "28/32 nm", "RECO-HCON is a processor for several of Ascon's modes, in a system with FIFOs."
)

ONE_ROUND = Design(GROSS, "one round", 7.95, 5524, 33 / 8, 1)
ALU = Design(GROSS, "64-bit ALU", 5.86, 72, 1397 / 8, 59)
SERIAL = Design(GROSS, "bit-serial", 3.75, 14, 5706 / 8, 512)
THRESHOLD_SERIAL = Design(GROSS, "threshold, serial", 9.19, 15, 17234 / 8, 512)
DESIGNS = (
    SERIAL,
    ALU,
    ONE_ROUND,
    Design(GROSS, "two rounds", 11.48, 8425, 27 / 8, 1 / 2),
    Design(GROSS, "six rounds", 25.80, 13218, 23 / 8, 1 / 6),
    THRESHOLD_SERIAL,
    Design(GROSS, "threshold, one round", 30.42, 3774, 137 / 8, 1),
    Design(RECO_HCON, "RECO-HCON", 25.1, 9077, 0.219),
)


def table() -> Table:
    rows: list[dict[str, Cell]] = [
        {
            "Paper": design.paper.name,
            "Design": design.label,
            "Process": design.paper.process,
            "kGE": design.kge,
            "Clocks per round": design.clocks_per_round,
            "Mbit/s": design.mbit_per_s,
            "pJ/bit": design.pj_per_bit,
        }
        for design in DESIGNS
    ]
    source = (
        "The authors' own figures, from other libraries and tools. Gate equivalents compare roughly. "
        "Mbit/s and energy depend so much on the process that they rank nothing. "
        f"{GROSS.reference} {RECO_HCON.reference}"
    )
    return Table.of("published", rows, source)
