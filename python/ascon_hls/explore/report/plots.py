"""The report's pictures."""

from __future__ import annotations

import io
import itertools
import math
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TypeVar

import matplotlib.style
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ascon_hls.explore.report import labels, peers, study
from ascon_hls.explore.report.labels import Label
from ascon_hls.explore.report.study import Entry, Group, efficiency, featured, pareto
from ascon_hls.explore.report.tables import number
from ascon_hls.explore.sweep.results import LONG

UNMASKED = "Unmasked cores"
# A colour always stands for a configuration. Greys are left to other people's cores and to software.
COLORS = (
    *("#0072b2", "#007a5a", "#c44e00", "#8e3b9e", "#b8860b", "#c2185b", "#2a9fd6", "#6b4f2a", "#6b8e23", "#283593"),
    *("#d32f2f", "#00a0a0", "#e07b00", "#5e60ce", "#1b5e20", "#d45fb0", "#7f1d1d", "#3d9b35", "#a0674b", "#134e6f"),
)
# Lines are told apart by shape as well, for print and for colour-blind readers.
MARKERS = "osD^vPX*ph<"
_FAMILIES = ("whole rounds", "partitioned", "interleaved, a batch", "masked", "leveled", "ALU or bit-serial", "yours")
_FAMILY_MARKERS = "osD^vp*"  # Crosses are left to other people's designs.
_OTHERS_MARKERS = "x+1"
GREY = "#666666"
_SOFTWARE_GREYS = ("#999999", GREY, "#111111")
_STYLE = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#ececec",
    "legend.frameon": False,
    "lines.markersize": 5.5,
    "text.parse_math": False,
    "svg.hashsalt": "ascon-hls",
}


@dataclass(frozen=True)
class Series:
    label: str
    points: Sequence[tuple[float, float]]
    style: int  # Which colour and marker.
    dashed: bool = False
    bare: bool = False  # A line without markers.
    heavy: bool = False
    foreign: bool = False  # No configuration of ours.
    turn: tuple[int, int] = (0, 1)  # Its place among the lines that coincide, and their number.


@dataclass(frozen=True)
class Other:
    """Someone else's design, as a grey mark. Those with one `legend` have one shape."""

    label: str
    area: float
    value: float
    legend: str
    order: int = 0


Rates = Sequence[tuple[Entry, float]]
_Foreign = TypeVar("_Foreign", Other, peers.Peer)


@dataclass(frozen=True)
class Panel:
    title: str
    series: Sequence[Series]


def style() -> AbstractContextManager[None]:
    """Figures are drawn and saved inside this, whatever the user's own settings are."""
    return matplotlib.style.context(["default", _STYLE])


def svg(figure: Figure) -> str:
    """Letters become outlines, so that labels keep their size where the font is missing."""
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def color(style: int) -> str:
    return COLORS[style % len(COLORS)]


def new_figure(height: float) -> Figure:
    figure = Figure(figsize=(10, height), layout="constrained")
    FigureCanvasAgg(figure)
    return figure


def _plain_log_ticks(axis: Axis) -> None:
    low, high = axis.get_view_interval()
    decades = math.log10(high / low)
    steps = (1,) if decades > 4 else (1, 2, 5) if decades > 1.7 else (1, 1.5, 2, 3, 5, 7)
    axis.set_major_locator(ticker.LogLocator(subs=steps, numticks=99))
    axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_locator(ticker.NullLocator())


def legend(figure: Figure, columns: int) -> None:
    found = (zip(*reversed(axes.get_legend_handles_labels()), strict=True) for axes in figure.axes)
    handles = dict(itertools.chain.from_iterable(found))
    figure.legend(handles.values(), handles.keys(), loc="outside lower center", ncols=columns)


def _family(entry: Entry) -> int:
    config = entry.config
    stepwise = config.datapath != "implied" and config.shares == 1
    traits = (
        True,
        config.partition > 1,
        config.interleave > 1,
        config.shares > 1,
        config.leveled,
        stepwise,
        entry.is_own,
    )
    return max(index for index, holds in enumerate(traits) if holds)


def by_masking(rates: Rates, others: Sequence[_Foreign]) -> list[tuple[str, Rates, list[_Foreign]]]:
    """Unmasked and masked cores apart, each kind with its title. Other designs only stand beside ours of their kind."""
    return [
        (title, ours, [other for other in others if bool(other.order) == masked])
        for title, masked in ((UNMASKED, False), ("Masked cores", True))
        if (ours := [pair for pair in rates if (pair[0].config.shares > 1) == masked])
    ]


def throughput_area(group: Group, others: Sequence[Other] = (), *, limit: bool = False) -> Figure:
    """Throughput against area. `limit` adds the line of a bare round."""
    panels = by_masking(group.rates(), others)
    figure = new_figure(0.8 + 6 * len(panels))
    labelling = []
    for axes, (title, rates, theirs) in zip(figure.subplots(len(panels), squeeze=False)[:, 0], panels, strict=True):
        axes.set_title(f"{title} ({group.title})", loc="left")
        named, markers = _scatter(axes, group, rates, theirs)
        axes.set_ylabel(f"{group.operation.upper()} payload, {group.unit}")
        markers += _draw_single_messages(axes, group, rates)
        left, right = _set_limits(axes, markers)
        lines = _draw_front(axes, rates, right)
        if limit and title == UNMASKED:
            label = f"the limit: {peers.LIMIT} bit/clock per 1000 LUTs"
            lines += axes.plot((left, right), [peers.LIMIT * x / 1000 for x in (left, right)], "k--", lw=1, label=label)
        labelling.append((axes, named, markers, lines))
    _fix_layout(figure)
    for arguments in labelling:
        labels.place(*arguments)
    return figure


def energy_area(group: Group, others: Sequence[Other] = ()) -> Figure:
    energies = [(entry, entry.made.pj_per_bit) for entry in group.entries if entry.made.pj_per_bit]
    figure = new_figure(6)
    axes = figure.add_subplot(ylabel="Energy, pJ/bit")
    axes.set_title(group.title, loc="left")
    named, markers = _scatter(axes, group, energies, others)
    _set_limits(axes, markers)
    _fix_layout(figure)
    labels.place(axes, named, markers, [])
    return figure


def _scatter(
    axes: Axes, group: Group, values: Rates, others: Sequence[Other]
) -> tuple[list[Label], list[tuple[float, float]]]:
    """Values against area, with a shape for each family of cores. Returns the labels to place, and every marker."""
    axes.set(xlabel=f"{group.area_unit} of the core", xscale="log", yscale="log")
    for family in sorted({_family(entry) for entry, _ in values}):
        axes.plot([], [], _FAMILY_MARKERS[family], color="black", label=_FAMILIES[family])
    named = featured(values)
    for entry, value in values:
        look = {"ms": 8, "zorder": 4} if (entry, value) in named else {"ms": 5, "alpha": 0.55}
        axes.plot(entry.area, value, _FAMILY_MARKERS[_family(entry)], color=color(entry.style), mew=0)[0].set(**look)
    shapes = dict(zip(dict.fromkeys(other.legend for other in others), itertools.cycle(_OTHERS_MARKERS)))
    for other in others:
        axes.plot(other.area, other.value, shapes[other.legend], color=GREY, label=other.legend, mew=1.3)
    ours = [Label(entry.label, entry.area, value, color(entry.style), bold=True) for entry, value in named]
    theirs = [Label(other.label, other.area, other.value, GREY) for other in others]
    return ours + theirs, [*((entry.area, value) for entry, value in values), *((mark.x, mark.y) for mark in theirs)]


def _set_limits(axes: Axes, markers: Sequence[tuple[float, float]]) -> tuple[float, float]:
    xs, ys = zip(*markers, strict=True)
    axes.set_ylim(min(ys) / 1.4, max(ys) * 1.6)
    return axes.set_xlim(min(xs) / 1.3, max(xs) * 1.4)


def _fix_layout(figure: Figure) -> None:
    """Labels are placed by their size on the page, which must not change after that."""
    for axes in figure.axes:
        _plain_log_ticks(axes.xaxis)
        _plain_log_ticks(axes.yaxis)
    legend(figure, 4)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")


def _draw_single_messages(axes: Axes, group: Group, rates: Rates) -> list[tuple[float, float]]:
    """A ring is plotted for batches, so what it does with one message stands below."""
    drawn: list[tuple[float, float]] = []
    for entry, _ in rates:
        if entry.config.interleave > 1 and (load := entry.point.load(group.operation, LONG)):
            drawn.append((entry.area, entry.rate(load)))
            axes.plot(*drawn[-1], _FAMILY_MARKERS[2], color=color(entry.style), mfc="white", ms=5)
    if drawn:
        axes.plot([], [], _FAMILY_MARKERS[2], color="black", mfc="white", ms=5, label="interleaved, one message")
    return drawn


def _draw_front(axes: Axes, rates: Rates, right: float) -> list[Line2D]:
    """A staircase: the best rate within each budget."""
    front = pareto(rates)
    ends = [*(entry.area for entry, _ in front[1:]), right]
    corners = [(x, rate) for (entry, rate), end in zip(front, ends, strict=True) for x in (entry.area, end)]
    return axes.plot(*zip(*corners, strict=True), color="black", lw=1, alpha=0.25, label="Pareto front")


def _draw_series(axes: Axes, series: Series) -> None:
    ink = _SOFTWARE_GREYS[series.style % len(_SOFTWARE_GREYS)] if series.foreign else color(series.style)
    (line,) = axes.plot(*zip(*series.points, strict=True), color=ink, lw=2.6 if series.heavy else 1.3)
    line.set(label=series.label, marker="" if series.bare else MARKERS[series.style % len(MARKERS)])
    if series.dashed:
        line.set(linestyle="--", markerfacecolor="none")
    turn, turns = series.turn
    if turns > 1:
        line.set(linestyle=(4 * turn, (4, 4 * (turns - 1))), markevery=(turn % len(series.points), turns))


def by_size(parts: Sequence[Panel], y_label: str, ticks: dict[float, str]) -> Figure:
    """Logarithmic line plots side by side, on one scale."""
    figure = new_figure(5.2)
    for axes, panel in zip(figure.subplots(1, len(parts), sharey=True, squeeze=False)[0], parts, strict=True):
        drawn = [series for series in panel.series if series.points]
        for series in drawn:
            _draw_series(axes, series)
        axes.set_title(panel.title, loc="left")
        axes.set(xlabel="Message bytes", xscale="log", yscale="log")
        largest = max((size for series in drawn for size, _ in series.points), default=0)
        shown = {size: name for size, name in ticks.items() if size <= largest}
        axes.set_xticks(list(shown), list(shown.values()))
        axes.xaxis.set_minor_locator(ticker.NullLocator())
    figure.axes[0].set_ylabel(y_label)
    _plain_log_ticks(figure.axes[0].yaxis)
    longest = max(len(series.label) for panel in parts for series in panel.series)
    legend(figure, max(1, min(5, 150 // (longest + 8))))
    return figure


def masking(entries: Sequence[Entry], area_unit: str) -> Figure:
    """Bars of area and of throughput over area, by order."""
    figure = new_figure(1.3 + 0.3 * len(entries))
    size, ratio = figure.subplots(1, 2, sharey=True)
    for row, entry in enumerate(entries):
        ink = color(entry.style)
        size.barh(row, entry.made.luts_without_generator or entry.area, color=ink, zorder=3)
        size.bar_label(size.barh(row, entry.area, color=ink, alpha=0.35), [number(entry.area)], padding=3)
        per_area = efficiency(entry.point.load("aead", LONG), entry.area, area_unit) or 0
        ratio.bar_label(ratio.barh(row, per_area, color=ink), [number(per_area)], padding=3)
    names = [e.label + f" (order {e.config.order})" * ("order=" not in e.label and e.config.order > 0) for e in entries]
    size.set_yticks(range(len(entries)), names)
    size.set_ylim(len(entries) - 0.4, -0.6)
    split = any(entry.made.luts_without_generator for entry in entries)
    size.set_xlabel(area_unit + " (the pale part is the random generator)" * split)
    ratio.set_xlabel(study.ratio(area_unit)[0])
    for axes in (size, ratio):
        axes.margins(x=0.17)
        axes.grid(axis="y", visible=False)
        axes.tick_params(axis="y", length=0)
        axes.xaxis.set(major_locator=ticker.MaxNLocator(5), major_formatter=ticker.StrMethodFormatter("{x:,.10g}"))
    return figure
