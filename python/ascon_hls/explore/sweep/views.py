"""The results as one flat table, for spreadsheets and pandas."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ascon_hls.config import PARAMETERS
from ascon_hls.explore.sweep.results import Load, Point, Results
from ascon_hls.targets.records import Implementation

if TYPE_CHECKING:
    import pandas

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def rows(results: Results) -> list[dict[str, Any]]:
    """One row for each run of a tool on a point. A point without any has one row too."""
    found = [_row(point, made) for point in results.points for made in point.implementations or (None,)]
    columns = list(dict.fromkeys(column for row in found for column in row))
    return [{column: row.get(column) for column in columns} for row in found]


def frame(results: Results) -> pandas.DataFrame:
    """`rows` as a DataFrame."""
    import pandas

    return pandas.DataFrame(rows(results))


def csv_text(table: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in table)
    return text.getvalue()


def as_csv(results: Results) -> str:
    """`rows` as CSV."""
    table = rows(results)
    return csv_text([*table[:1], *(row.values() for row in table)])


def _as_text(value: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value


def _row(point: Point, made: Implementation | None) -> dict[str, Any]:
    config = point.config
    row: dict[str, Any] = {"config": point.task.config, "backend": point.task.backend, "status": point.status}
    if core := point.task.core:
        row |= {"own_verilog": core.verilog, "order": core.order}
    else:
        row |= {key: getattr(config, key) for key in PARAMETERS} | {"algorithms": "+".join(config.algorithms)}
    row |= made.model_dump() if made else dict.fromkeys(Implementation.model_fields)
    row |= {
        "timing_met": made.met_mhz is not None if made and (made.mhz or made.timing_failure) else None,
        "board": point.task.board,
        "known_answers": point.known_answers,
        "leakage_passed": point.leakage and point.leakage.passed,
        "simulator": point.simulator,
        "kernel": point.environment and point.environment.kernel,
        "error": point.error,
    }
    for load in point.loads:
        row |= _load_columns(load)
    return row


def _load_columns(load: Load) -> dict[str, Any]:
    name = f"{load.operation}_{load.size}" + "_batch" * (load.messages > 1)
    columns: dict[str, Any] = {f"{load.operation}_variant": load.variant}
    if load.clocks_per_block:
        columns[f"{load.operation}_clocks_per_block"] = load.clocks_per_block
    elif load.messages == 1:
        columns[f"{name}_clocks"] = load.clocks
    return columns | {f"{name}_bits_per_clock": round(load.bits_per_clock, 4)}
