"""A table of values, and its forms as text, Markdown, CSV and LaTeX."""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ascon_hls.flow.sweep import views

Cell = str | int | float | None

_TEXT_WIDTH = 48
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"},
}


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

    @property
    def numeric(self) -> list[bool]:
        return [not any(isinstance(row[i], str) for row in self.rows) for i in range(len(self.columns))]

    def text(self) -> str:
        """For a terminal. Long cells are wrapped."""
        widths = [
            max(
                *(len(word) for word in title.split()),
                min(len(title), 12),
                *(min(len(cell), _TEXT_WIDTH) for cell in cells),
            )
            for title, *cells in zip(self.columns, *(map(number, row) for row in self.rows), strict=True)
        ]

        def lines(cells: Sequence[Cell]) -> Iterable[str]:
            wrapped = [textwrap.wrap(number(cell), width) for cell, width in zip(cells, widths, strict=True)]
            for i in range(max(map(len, wrapped))):
                parts = zip(("".join(cell[i : i + 1]) for cell in wrapped), widths, self.numeric, strict=True)
                yield "  ".join(part.rjust(w) if right else part.ljust(w) for part, w, right in parts).rstrip()

        rows: list[Sequence[Cell]] = [self.columns, ["-" * width for width in widths], *self.rows]
        return "\n".join(line for row in rows for line in lines(row))

    def markdown(self) -> str:
        def line(cells: Iterable[Cell]) -> str:
            return "| " + " | ".join(markdown_text(number(cell)) for cell in cells) + " |"

        rule = "|" + "|".join("--:" if right else "---" for right in self.numeric) + "|"
        return "\n".join([line(self.columns), rule, *map(line, self.rows)])

    def csv(self) -> str:
        rounded = ([round(cell, 4) if isinstance(cell, float) else cell for cell in row] for row in self.rows)
        return views.csv_text([self.columns, *rounded])

    def latex(self) -> str:
        """A tabular for the booktabs package."""

        def line(cells: Iterable[Cell]) -> str:
            return " & ".join("".join(_LATEX.get(c, c) for c in number(cell)) for cell in cells) + r" \\"

        alignment = "".join("r" if right else "l" for right in self.numeric)
        head = [f"% {number(self.source)}", rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", line(self.columns)]
        return "\n".join([*head, r"\midrule", *map(line, self.rows), r"\bottomrule", r"\end{tabular}", ""])
