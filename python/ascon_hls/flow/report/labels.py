"""Places the labels of a scatter plot so that none touches another, a marker or another's leader line."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

Array = NDArray[np.float64]

FONT_SIZE = 8
# In points.
_GAPS = (5.5, 10, 16, 23, 31, 40, 52, 66, 84, 105)
_MARKER_RADIUS = 4.5
_PADDING = (2.5, 1.2)
_DIRECTIONS = 24
_RETRIES = 4
_LINE_PENALTY = 30
_LEADER_PENALTY = 25


@dataclass(frozen=True)
class Label:
    text: str
    x: float
    y: float
    color: str
    bold: bool = False


def _samples(corners: Array, spacing: float) -> Array:
    """Close points along a line."""
    pieces = [np.linspace(a, b, 2 + int(np.hypot(*(b - a)) / spacing)) for a, b in itertools.pairwise(corners)]
    return np.concatenate([corners, *pieces])


def _squares(centres: Array, radius: float) -> Array:
    return np.hstack([centres - radius, centres + radius])


def _touching(boxes: Array, others: Array) -> NDArray[np.bool_]:
    """For each box, given as its lower left and upper right corners, whether it overlaps any of the others."""
    a, b = boxes[:, None], others[None]
    return np.asarray(((a[..., :2] < b[..., 2:]) & (a[..., 2:] > b[..., :2])).all(-1).any(-1))


def place(axes: Axes, labels: Sequence[Label], markers: Sequence[tuple[float, float]], lines: Sequence[Line2D]) -> int:
    """Draw the labels, and return how many found no room. The axes must have their final size and limits.

    Bold and crowded labels choose first. One that is then shut in goes to the front in the next attempt.
    """
    centres = axes.transData.transform(np.array(markers))

    def priority(label: Label) -> tuple[bool, int]:
        near = np.hypot(*(centres - axes.transData.transform((label.x, label.y))).T) < 40 * axes.figure.dpi / 72
        return not label.bold, -int(near.sum())

    order, plotted = sorted(labels, key=priority), len(axes.lines)
    for _ in range(_RETRIES):
        if not (omitted := _attempt(axes, order, centres, lines)):
            return 0
        order.sort(key=lambda label: label not in omitted)
        for artist in (*axes.texts, *axes.lines[plotted:]):
            artist.remove()
    return len(_attempt(axes, order, centres, lines))


def _attempt(axes: Axes, labels: Sequence[Label], centres: Array, lines: Sequence[Line2D]) -> list[Label]:
    point = axes.figure.dpi / 72
    to_pixels, to_data = axes.transData.transform, axes.transData.inverted().transform
    marks = _squares(centres, _MARKER_RADIUS * point)
    curves = [_samples(to_pixels(np.asarray(line.get_xydata())), 3 * point) for line in lines]
    avoided = _squares(np.concatenate([np.empty((0, 2)), *curves]), 0.5 * point)
    texts, leaders = np.empty((0, 4)), np.empty((0, 4))
    frame = axes.get_window_extent().extents

    angles, gaps = (grid.ravel() for grid in np.meshgrid(np.arange(_DIRECTIONS) * 2 * np.pi / _DIRECTIONS, _GAPS))
    heading = np.column_stack([np.cos(angles), np.sin(angles)])

    omitted = []
    for label in labels:
        weight = "bold" if label.bold else "normal"
        text = axes.text(label.x, label.y, label.text, size=FONT_SIZE, color=label.color, weight=weight, zorder=5)
        text.set(horizontalalignment="center", verticalalignment="center")
        half = np.array(text.get_window_extent().size) / 2 + np.array(_PADDING) * point
        origin = to_pixels((label.x, label.y))
        ends = origin + heading * gaps[:, None] * point
        middles = ends + np.clip(heading * 1.5, -1, 1) * half
        boxes = np.hstack([middles - half, middles + half])
        free = (boxes[:, :2] > frame[:2]).all(1) & (boxes[:, 2:] < frame[2:]).all(1)
        free &= ~_touching(boxes, np.vstack([marks, texts, leaders]))
        costs = gaps + 3 * np.abs(heading[:, 1]) + _LINE_PENALTY * _touching(boxes, avoided)
        strangers = marks[np.hypot(*(centres - origin).T) > 2 * _MARKER_RADIUS * point]

        options = []
        for i in np.flatnonzero(free)[np.argsort(costs[free], kind="stable")]:
            leader = _squares(_samples(np.array([origin, ends[i]]), 2 * point), 0.5 * point)
            if not _touching(leader, texts).any():
                crosses = bool(_touching(leader[3:], np.vstack([strangers, leaders])).any())
                options.append((costs[i] + _LEADER_PENALTY * crosses, i, leader))
                if not crosses:
                    break
        if not options:
            text.remove()
            omitted.append(label)
            continue
        _, chosen, leader = min(options, key=lambda option: option[0])
        text.set_position(tuple(to_data(middles[chosen])))
        texts = np.vstack([texts, boxes[chosen]])
        # A label right beside two markers needs a line too.
        if gaps[chosen] > _GAPS[0] or _touching(boxes[[chosen]] + np.array([-4, -4, 4, 4]) * point, strangers).any():
            axes.plot(*zip((label.x, label.y), to_data(ends[chosen]), strict=True), color=label.color, lw=0.5, zorder=2)
            leaders = np.vstack([leaders, leader])
    return omitted
