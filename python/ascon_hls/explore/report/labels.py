"""Places the labels of a scatter plot, clear of each other and of the markers."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy
import textalloc
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

FONT_SIZE = 8


@dataclass(frozen=True)
class Label:
    text: str
    x: float
    y: float
    color: str
    bold: bool = False


def place(axes: Axes, labels: Sequence[Label], markers: Sequence[tuple[float, float]], lines: Sequence[Line2D]) -> None:
    """Draw the labels that find room, earlier ones first. The axes must have their final size."""
    # The lines go in as straight pieces, since the placer does not follow a line round its corners.
    pieces = [pair for line in lines for pair in itertools.pairwise(zip(*numpy.asarray(line.get_data()), strict=True))]
    colors = [label.color for label in labels]
    allocate = functools.partial(
        textalloc.allocate,
        axes,
        [label.x for label in labels],
        [label.y for label in labels],
        [label.text for label in labels],
        x_scatter=[x for x, _ in markers],
        y_scatter=[y for _, y in markers],
        x_lines=[[start[0], end[0]] for start, end in pieces] or None,
        y_lines=[[start[1], end[1]] for start, end in pieces] or None,
        textsize=FONT_SIZE,
        fontweight=["bold" if label.bold else "normal" for label in labels],
        textcolor=colors,
        linecolor=colors,
        linewidth=0.5,
        margin=0.008,
        min_distance=0.02,
        max_distance=0.25,
        nbr_candidates=1000,
        draw_all=False,
    )
    positions, _, texts, leaders = allocate(avoid_label_lines_overlap=True)
    if None in positions:
        # A leader line through another label is better than a point without a name.
        for artist in filter(None, (*texts, *leaders)):
            artist.remove()
        allocate()
