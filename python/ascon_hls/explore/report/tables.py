"""A table of values, and its forms as text, Markdown, CSV and LaTeX."""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from tabulate import tabulate

from ascon_hls.explore.sweep import views

Cell = str | int | float | None

_TEXT_WIDTH = 48
_TITLE_WIDTH = 14


def number(value: Cell) -> str:
    """Whole numbers in full, and others to three significant digits or to the unit."""
    if value is None or isinstance(value, str):
        return " ".join((value or "").split())
    if isinstance(value, int) or not value:
        return f"{value:,}"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(abs(float(f'{value:.3g}')))))}f}"


def markdown_text(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def _tabulate(style: str, titles: list[str], rows: Sequence[Iterable[Cell]], alignments: list[str]) -> str:
    return tabulate(rows, titles, style, disable_numparse=True, colalign=alignments if rows else None)


def markdown_table(titles: list[str], rows: Sequence[Iterable[Cell]], alignments: list[str]) -> str:
    """The cells are Markdown already. They are not padded, so that one new figure changes one line."""
    return re.sub(r"(?<=[|:])-{4,}", "---", re.sub(" +", " ", _tabulate("pipe", titles, rows, alignments)))


@dataclass(frozen=True)
class Table:
    name: str  # Of its files.
    columns: list[str]
    rows: list[list[Cell]]
    source: str  # Where its figures come from.

    @classmethod
    def of(cls, name: str, records: Iterable[dict[str, Cell]], source: str) -> Table:
        """A table without the columns that are empty in every row."""
        listed = list(records)
        titles = dict.fromkeys(title for record in listed for title in record)
        columns = [title for title in titles if any(record.get(title) is not None for record in listed)]
        return cls(name, columns, [[record.get(title) for title in columns] for record in listed], source)

    def cut(self, columns: Collection[str] = (), rows: Collection[Cell] | None = None) -> Table:
        """Without these columns, and with only the rows whose first cell is among `rows`."""
        records = (dict(zip(self.columns, row, strict=True)) for row in self.rows if rows is None or row[0] in rows)
        kept = ({title: cell for title, cell in record.items() if title not in columns} for record in records)
        return Table.of(self.name, kept, self.source)

    @property
    def numeric(self) -> list[bool]:
        return [not any(isinstance(row[i], str) for row in self.rows) for i in range(len(self.columns))]

    def _parts(self, spell: Callable[[Cell], str] = number) -> tuple[list[str], list[list[str]], list[str]]:
        alignments = ["right" if right else "left" for right in self.numeric]
        return list(map(spell, self.columns)), [list(map(spell, row)) for row in self.rows], alignments

    def text(self) -> str:
        """For a terminal. Long cells are wrapped."""
        titles, rows, alignments = self._parts(lambda cell: textwrap.fill(number(cell), _TEXT_WIDTH))
        return _tabulate("simple", [textwrap.fill(title, _TITLE_WIDTH) for title in titles], rows, alignments)

    def markdown(self) -> str:
        return markdown_table(*self._parts(lambda cell: markdown_text(number(cell))))

    def csv(self) -> str:
        rounded = ([round(cell, 4) if isinstance(cell, float) else cell for cell in row] for row in self.rows)
        return views.csv_text([self.columns, *rounded])

    def latex(self) -> str:
        """A tabular for the booktabs package."""
        table = re.sub(" +", " ", _tabulate("latex_booktabs", *self._parts())).replace("|", r"\textbar{}")
        # After the end of a row, LaTeX would take [ and * for options.
        return f"% {number(self.source)}\n" + re.sub(r"(?m)^ (?=[\[*])", "{}", table) + "\n"
