"""The processors' figures as bars."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ascon_hls.explore.report import plots
from ascon_hls.explore.report.tables import number
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from benchmarks.subjects.processors.rows import (
    AEAD,
    CHIMERA,
    MASKED,
    MEASURED,
    STUDY_JOB,
    THEIRS,
    Row,
    Unit,
    find,
)

_PANELS = ("To encrypt, on a log scale", "Flash, bytes", "RAM, bytes", "LUTs")
_GREY = "#666666"


@dataclass(frozen=True)
class _Bar:
    label: str
    color: str
    figures: tuple[int | None, ...]  # By _PANELS.
    is_theirs: bool = False


def _measured(row: Row, unit: Unit) -> _Bar:
    is_aes = row.algorithm.startswith("AES")
    figures = row.count(unit), row.flash_bytes, row.ram_bytes, row.luts
    color = _GREY if is_aes else plots.color(MEASURED.index(row.backend))
    return _Bar(f"{'BearSSL' if is_aes else row.backend}: {row.algorithm}", color, figures)


def _bars(rows: list[Row], backends: tuple[str, ...], unit: Unit, size: int = 128) -> Iterator[_Bar]:
    """Their figure follows ours for the same job."""
    for backend in backends:
        ours = [row for row in rows if (row.backend, row.bytes) == (backend, size)]
        yield _measured(find(rows, backend, AEAD if size == 128 else STUDY_JOB, size), unit)
        for theirs in THEIRS:
            if (theirs.backend, theirs.size, theirs.unit) == (backend, size, unit):
                if theirs.whose == CHIMERA:
                    yield _measured(find(rows, backend, theirs.algorithm), unit)
                color = plots.color(MEASURED.index(backend))
                yield _Bar(theirs.whose, color, (theirs.figure, None, None, theirs.luts), is_theirs=True)
        if (unit, size) == ("cycles", 128):
            yield from (_measured(row, unit) for row in ours if row.algorithm.startswith("AES"))


def plot(rows: list[Row]) -> Figure:
    groups = {
        "ATmega2560, cycles for 128 bytes": list(_bars(rows, ("avr",), "cycles")),
        "ATmega2560, cycles for 16 bytes": list(_bars(rows, ("avr",), "cycles", 16)),
        "Cortex-M3, instructions for 128 bytes": list(_bars(rows, ("cortex-m3",), "instructions")),
        "RV32IMC, instructions for 128 bytes": list(_bars(rows, ("rv32",), "instructions")),
        "CV32E40X, cycles for 128 bytes": list(_bars(rows, ("rv32", "cvxif-bru", "cvxif", "mmio", MASKED), "cycles")),
    }
    figure = Figure(figsize=(11, 8), layout="constrained")
    heights = [len(bars) for bars in groups.values()]
    grid = figure.subplots(
        len(groups), len(_PANELS), sharex="col", sharey="row", height_ratios=heights, width_ratios=(2, 1, 1, 1)
    )
    for panels, (title, bars) in zip(grid, groups.items(), strict=True):
        for column, axes in enumerate(panels):
            for place, bar in enumerate(bars):
                if (value := bar.figures[column]) is not None:
                    style = {"facecolor": "white", "hatch": "////"} if bar.is_theirs else {"facecolor": bar.color}
                    axes.bar_label(
                        axes.barh(place, value, 0.7, edgecolor=bar.color, **style), [number(value)], padding=3
                    )
            axes.grid(visible=False)
            axes.tick_params(left=False)
        panels[0].set_title(title, loc="left")
        panels[0].set_yticks(range(len(bars)), [bar.label for bar in bars])
        panels[0].set_ylim(len(bars) - 0.4, -0.6)
    for column, (axes, name) in enumerate(zip(grid[-1], _PANELS, strict=True)):
        most = max(bar.figures[column] or 0 for bars in groups.values() for bar in bars)
        axes.set(
            xlabel=name, xscale="linear" if column else "log", xlim=(0, 1.4 * most) if column else (100, 10 * most)
        )
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.minorticks_off()
    return figure
