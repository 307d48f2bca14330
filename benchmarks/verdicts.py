"""A target beside its measured figure."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from dataclasses import dataclass

from ascon_hls.explore.report.tables import Cell, Table

_RELATIONS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}


@dataclass(frozen=True)
class Target:
    subject: str
    figure: str
    measured: float | None
    relation: str | None = None  # None if the figure is only reported.
    bound: float = 0
    single: float | None = None  # The same figure for one message, beside a batch's.
    peer: str | None = None

    @property
    def verdict(self) -> str:
        if self.measured is None:
            return "MISSED: not measured"
        if self.relation is None:
            return "reported"
        return "met" if _RELATIONS[self.relation](self.measured, self.bound) else "MISSED"

    @property
    def missed(self) -> bool:
        return self.verdict.startswith("MISSED")


def table(targets: list[Target], source: str) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {
            "Subject": target.subject,
            "Figure": target.figure,
            "Measured": target.measured,
            "One message": target.single,
            "Target": target.relation and f"{target.relation} {round(target.bound, 2):,g}",
            "Verdict": target.verdict,
            "Peer": target.peer,
        }
        for target in targets
    )
    return Table.of("targets", rows, source)
