"""The report's pictures."""

from __future__ import annotations

import io
import itertools
import math
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

import matplotlib.style
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ascon_hls.config import Config
from ascon_hls.flow.report import labels, peers
from ascon_hls.flow.report.labels import Label
from ascon_hls.flow.report.study import Entry, Group, efficiency, pareto
from ascon_hls.flow.report.tables import number
from ascon_hls.flow.sweep.results import LONG

MAX_LABELS = 60
# Told apart by shape as well, for print and for colour-blind readers.
COLORS = ("#0072b2", "#007a5a", "#c44e00", "#8e3b9e", "#b8860b", "#333333", "#c2185b", "#2a9fd6", "#6b4f2a", "#6b8e23")
MARKERS = "osD^vPX*ph"
_FAMILIES = ("whole rounds", "partitioned", "interleaved, a batch", "masked", "leveled")
_GREY = "#666666"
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


def _figure(height: float) -> Figure:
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


def _legend(figure: Figure, columns: int) -> None:
    found = (zip(*reversed(axes.get_legend_handles_labels()), strict=True) for axes in figure.axes)
    handles = dict(itertools.chain.from_iterable(found))
    figure.legend(handles.values(), handles.keys(), loc="outside lower center", ncols=columns)


def _family(config: Config) -> int:
    traits = (True, config.partition > 1, config.interleave > 1, config.shares > 1, config.leveled)
    return max(index for index, holds in enumerate(traits) if holds)


def throughput_area(group: Group, others: Sequence[peers.Peer]) -> tuple[Figure, int]:
    """Throughput against LUTs, and how many points have no label."""
    rates = group.rates()
    figure = _figure(8.5 if len(rates) + len(others) > 12 else 4.5)
    axes = figure.add_subplot(xscale="log", yscale="log")
    axes.set_title(f"{group.title}: {group.tool}", loc="left")
    axes.set(xlabel=f"{group.lut_name} of the core", ylabel=f"{group.operation.upper()} payload, {group.unit}")

    named = _draw_points(axes, rates)
    alone = _draw_single_messages(axes, group, rates)
    for peer in others:
        axes.plot(peer.luts, peer.bits_per_clock, "x", color=_GREY, label="other cores", mew=1.3)
        named.append(Label(peer.label, peer.luts, peer.bits_per_clock, _GREY))
    markers = [(label.x, label.y) for label in named] + alone
    xs, ys = zip(*markers, strict=True)
    left, right = min(xs) / 1.3, max(xs) * 1.3
    axes.set(xlim=(left, right), ylim=(min(ys) / 1.3, max(ys) * 1.5))

    lines = _draw_front(axes, rates, right, "Pareto front", "#222222")
    masked = [pair for pair in rates if pair[0].config.shares > 1]
    if 0 < len(masked) < len(rates):
        lines += _draw_front(axes, masked, right, "Pareto front, masked", COLORS[3])
    if not group.clocked and group.operation == "aead":
        limit = [peers.LIMIT * luts / 1000 for luts in (left, right)]
        lines += axes.plot((left, right), limit, "--", color="#b00020", lw=1)
        lines[-1].set_label(f"limit: {peers.LIMIT} bit/clock per 1000 LUTs")
    _plain_log_ticks(axes.xaxis)
    _plain_log_ticks(axes.yaxis)
    _legend(figure, 4)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    front = {(entry.luts, rate) for entry, rate in pareto(rates)}
    named.sort(key=lambda label: (not label.bold, label.color != _GREY, (label.x, label.y) not in front))
    omitted = labels.place(axes, named[:MAX_LABELS], markers, lines)
    return figure, omitted + len(named[MAX_LABELS:])


def _draw_points(axes: Axes, rates: Sequence[tuple[Entry, float]]) -> list[Label]:
    named = []
    for index, family in enumerate(_FAMILIES):
        members = [(entry, rate) for entry, rate in rates if _family(entry.config) == index]
        if members:
            xs, ys = zip(*((entry.luts, rate) for entry, rate in members), strict=True)
            axes.plot(xs, ys, MARKERS[index], color=COLORS[index], label=family, mec="white", mew=0.5, ms=7, zorder=4)
        named += [Label(entry.label, entry.luts, rate, COLORS[index], entry.is_preset) for entry, rate in members]
    return named


def _draw_single_messages(axes: Axes, group: Group, rates: Sequence[tuple[Entry, float]]) -> list[tuple[float, float]]:
    """A ring is plotted for batches, so what it does with one message stands below."""
    drawn: list[tuple[float, float]] = []
    for entry, _ in rates:
        if entry.config.interleave > 1 and (load := entry.point.load(group.operation, LONG)):
            drawn.append((entry.luts, entry.rate(load)))
            axes.plot(*drawn[-1], MARKERS[2], color=COLORS[2], mfc="white", ms=5, label="interleaved, one message")
    return drawn


def _draw_front(axes: Axes, rates: Sequence[tuple[Entry, float]], right: float, label: str, color: str) -> list[Line2D]:
    """A staircase: the best rate within each budget."""
    front = pareto(rates)
    ends = [*(entry.luts for entry, _ in front[1:]), right]
    corners = [(x, rate) for (entry, rate), end in zip(front, ends, strict=True) for x in (entry.luts, end)]
    return axes.plot(*zip(*corners, strict=True), color=color, lw=1, alpha=0.45, label=label)


def by_size(parts: Sequence[Panel], y_label: str, ticks: dict[float, str]) -> Figure:
    """Logarithmic line plots side by side, on one scale."""
    figure = _figure(5.2)
    for axes, panel in zip(figure.subplots(1, len(parts), sharey=True, squeeze=False)[0], parts, strict=True):
        drawn = [series for series in panel.series if series.points]
        for series in drawn:
            color, marker = COLORS[series.style % len(COLORS)], MARKERS[series.style % len(MARKERS)]
            (line,) = axes.plot(*zip(*series.points, strict=True), color=color, lw=1.2, label=series.label)
            line.set(marker="" if series.bare else marker, linestyle="--" if series.dashed else "-")
            line.set(markerfacecolor="none" if series.dashed else color)
        axes.set_title(panel.title, loc="left")
        axes.set(xlabel="Message bytes", xscale="log", yscale="log")
        largest = max((size for series in drawn for size, _ in series.points), default=0)
        shown = {size: name for size, name in ticks.items() if size <= largest}
        axes.set_xticks(list(shown), list(shown.values()))
        axes.xaxis.set_minor_locator(ticker.NullLocator())
    figure.axes[0].set_ylabel(y_label)
    _plain_log_ticks(figure.axes[0].yaxis)
    longest = max(len(series.label) for panel in parts for series in panel.series)
    _legend(figure, max(1, min(5, 150 // (longest + 8))))
    return figure


def masking(entries: Sequence[Entry], lut_name: str) -> Figure:
    """Bars of area and of throughput over area, by order."""
    figure = _figure(1.3 + 0.3 * len(entries))
    size, ratio = figure.subplots(1, 2, sharey=True)
    for row, entry in enumerate(entries):
        order, bare = entry.config.order, entry.made.luts_without_generator
        color = COLORS[order - 1] if order else _GREY
        size.barh(row, bare or entry.luts, color=color, label=f"order {order}" if order else "unmasked", zorder=3)
        size.bar_label(size.barh(row, entry.luts, color=color, alpha=0.35), [number(entry.luts)], padding=3)
        per_lut = efficiency(entry.point.load("aead", LONG), entry.luts) or 0
        ratio.bar_label(ratio.barh(row, per_lut, color=color), [number(per_lut)], padding=3)
    size.set_yticks(range(len(entries)), [entry.label for entry in entries])
    size.set_ylim(len(entries) - 0.4, -0.6)
    split = any(entry.made.luts_without_generator for entry in entries)
    size.set_xlabel(lut_name + " (the pale part is the random generator)" * split)
    ratio.set_xlabel(f"bit/clock per 1000 {lut_name}")
    for axes in (size, ratio):
        axes.margins(x=0.13)
        axes.grid(axis="y", visible=False)
        axes.tick_params(axis="y", length=0)
        axes.xaxis.set(major_locator=ticker.MaxNLocator(5), major_formatter=ticker.StrMethodFormatter("{x:,.10g}"))
    _legend(figure, 6)
    return figure
