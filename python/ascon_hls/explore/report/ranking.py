"""The picture of throughput over area: one bar for each core."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ascon_hls.explore.report import peers, plots
from ascon_hls.explore.report.study import Entry, Group, featured, ratio
from ascon_hls.explore.report.tables import number
from ascon_hls.explore.sweep.results import LONG

_OURS, _BATCH, _YOURS, _OTHERS = "ascon-hls, one message", "ascon-hls, a batch", "your figures", "other cores"
_COLORS = {_OURS: "#0072b2", _BATCH: "#8cc4e6", _YOURS: "#e07b00", _OTHERS: "#a6a6a6"}


@dataclass(frozen=True)
class _Bar:
    label: str
    value: float
    kind: str
    remark: str
    alone: float | None = None  # The same for one message, if the bar is for a batch.


def _remark(area: float, unit: str, levels: int | None, mhz: float | None, brams: float | None = None) -> str:
    """Bits per clock flatter deep logic, so its depth or its clock stands beside each bar."""
    blocks = f", {brams:g} block RAMs" if brams else ""
    speed = f", {mhz:.0f} MHz" if mhz else f", {levels} levels" if levels else ""
    return f"{number(area)} {unit}{blocks}{speed}"


def _our_bar(group: Group, entry: Entry, rate: float) -> _Bar:
    scale, made = ratio(group.area_unit, clocked=group.clocked)[1] / entry.area, entry.made
    load, long = entry.sustained(group.operation), entry.point.load(group.operation, LONG)
    batch = load is not long
    kind = _YOURS if entry.is_own else _BATCH if batch else _OURS
    alone = scale * entry.rate(long) if long and batch else None
    remark = _remark(entry.area, group.area_unit, made.levels, made.mhz, made.brams)
    remark += ", with its generator" * bool(made.luts_without_generator)
    return _Bar(entry.name.replace("=true", ""), scale * rate, kind, remark, alone)


def _peer_bar(group: Group, peer: peers.Peer) -> _Bar:
    if group.clocked:
        return _Bar(peer.label, peer.mbit_per_s_per_lut4 or 0, _OTHERS, f"{peer.ecp5_mhz} MHz")
    remark = _remark(peer.luts, group.area_unit, peer.levels, None) + ", no generator" * bool(peer.order)
    return _Bar(peer.label, peer.efficiency, _OTHERS, remark)


def _draw(axes: Axes, bars: Sequence[_Bar], limit: float | None) -> None:
    for row, bar in enumerate(sorted(bars, key=lambda bar: bar.value)):
        axes.barh(row, bar.value, height=0.72, color=_COLORS[bar.kind], label=bar.kind)
        axes.annotate(
            number(bar.value), (bar.value, row), (4, 0), textcoords="offset points", va="center", weight="bold"
        )
        axes.text(1.01, row, bar.remark, transform=axes.get_yaxis_transform(), va="center", color=plots.GREY)
        if bar.alone:
            axes.plot(bar.alone, row, "|", color=_COLORS[_OURS], ms=11, mew=2.5, label="the same core, one message")
    axes.set_yticks(range(len(bars)), [bar.label for bar in sorted(bars, key=lambda bar: bar.value)])
    axes.set(ylim=(-0.6, len(bars) - 0.4), xlim=(0, max(1.1 * max(bar.value for bar in bars), 1.01 * (limit or 0))))
    if limit:
        axes.axvline(limit, color="black", ls="--", lw=1, label="the limit: a bare round")
    axes.grid(axis="y", visible=False)
    axes.tick_params(axis="y", length=0)


def figure(group: Group, others: Sequence[peers.Peer]) -> Figure:
    """Unmasked and masked cores have a panel and a scale each."""
    panels = {
        title: [*(_our_bar(group, *pair) for pair in featured(rates)), *(_peer_bar(group, peer) for peer in theirs)]
        for title, rates, theirs in plots.by_masking(group.rates(), others)
    }
    rows = [len(bars) for bars in panels.values()]
    drawing = plots.new_figure(0.9 + 0.6 * len(rows) + 0.25 * sum(rows))
    stack = drawing.subplots(len(rows), squeeze=False, height_ratios=rows)[:, 0]
    unit = ratio(group.area_unit, clocked=group.clocked)[0]
    for axes, (title, bars) in zip(stack, panels.items(), strict=True):
        _draw(axes, bars, peers.LIMIT if others and not group.clocked and title == plots.UNMASKED else None)
        axes.set_title(f"{title}: {unit} ({group.title})", loc="left", weight="bold")
    plots.legend(drawing, 5)
    return drawing
