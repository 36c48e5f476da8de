"""A neutral chart drawn as a PNG, for platforms that cannot draw one themselves."""

import io
import math
import warnings
from itertools import cycle
from typing import TYPE_CHECKING, Any

from okayed.bot.domain.cards import Chart
from okayed.bot.domain.wording import clipped

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_COLOURS = ("#9db4c8", "#c2410c", "#15803d", "#4338ca", "#a16207")
_LABEL_LINES = 1.3
"""The height of a horizontal chart's label, with the gap above it, in bars."""
_MOST_PIXELS = 1_024
"""Teams may not draw a picture that is taller than this."""


def png(chart: Chart) -> bytes:
    """Draw a chart. It takes about a tenth of a second, so call it in a thread."""
    from matplotlib.figure import Figure

    lines = len(chart.labels) * (len(chart.series) + _LABEL_LINES)
    # Narrow, so that a tall chart's words are still legible on a phone.
    size = (4.5, 0.8 + 0.15 * lines) if chart.horizontal else (6, 3)
    figure = Figure(figsize=size, dpi=min(110, _MOST_PIXELS / size[1]), layout="constrained")
    axes = figure.subplots()
    drawn = _horizontal(chart, axes) if chart.horizontal else _upright(chart, axes)
    title = clipped(chart.title, round(size[0] * 12))
    # parse_math off: dollar signs in a name are text, not a formula.
    axes.set_title(title, loc="left", fontsize=10, parse_math=False)
    # Below, where it covers nothing. Searching the axes for a clear spot is slow.
    names = [series.name[:40] for series in chart.series]
    legend = figure.legend(
        drawn, names, loc="outside lower left", ncols=2, frameon=False, fontsize=8
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    return _encode(figure)


def _upright(chart: Chart, axes: "Axes") -> list[Any]:
    """Draw bars and lines over labels along the bottom. Return each series' mark for the legend."""
    from matplotlib.collections import PolyCollection
    from matplotlib.ticker import StrMethodFormatter

    steps = range(len(chart.labels))
    barred = [number for number, series in enumerate(chart.series) if series.style == "bars"]
    drawn: list[Any] = []
    for number, (series, colour) in enumerate(zip(chart.series, cycle(_COLOURS))):
        if number in barred:
            # Several series stand side by side, so that none hides another.
            width = 0.8 / len(barred)
            lefts = [step - 0.4 + barred.index(number) * width for step in steps]
            tops = [(x, y or 0) for x, y in zip(lefts, series.values, strict=False)]
            bars = [[(x, 0), (x, y), (x + width, y), (x + width, 0)] for x, y in tops]
            # One collection: a patch for each bar would take longer than all the rest.
            drawn.append(axes.add_collection(PolyCollection(bars, facecolor=colour)))
            drawn[-1].sticky_edges.y.append(0)
            for (x, y), text in zip(tops, series.texts, strict=False):
                _write(axes, text, (x + width / 2, max(y, 0)), offset=(0, 6), ha="center")
        else:
            values = [math.nan if value is None else value for value in series.values]
            dashes = "--" if series.style == "dashed" else "-"
            drawn.append(axes.plot(steps, values, dashes, color=colour, linewidth=2)[0])
    labelled = any(chart.series[number].texts for number in barred)
    axes.margins(y=0.1 if labelled else 0.05)
    axes.autoscale_view()
    every = 1 if labelled else math.ceil(len(steps) / 7) or 1
    axes.set_xticks(
        steps[::every], [label[:14] for label in chart.labels[::every]], parse_math=False
    )
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    return drawn


def _horizontal(chart: Chart, axes: "Axes") -> list[Any]:
    """Draw each label on a line of its own, with its bars below. Return the legend's marks."""
    values = [value or 0 for series in chart.series for value in series.values]
    low, high = min([0, *values]), max([0, *values])
    pitch = len(chart.series) + _LABEL_LINES
    for step, label in enumerate(chart.labels):
        _write(axes, clipped(label, 55), (low, step * pitch))
    drawn = []
    for number, (series, colour) in enumerate(zip(chart.series, cycle(_COLOURS)), 1):
        lengths = [value or 0 for value in series.values]
        lines = [step * pitch + number for step in range(len(lengths))]
        drawn.append(axes.barh(lines, lengths, height=0.85, color=colour))
        for length, line, text in zip(lengths, lines, series.texts, strict=False):
            _write(axes, text, (max(length, 0), line), offset=(3, 0), color="#555555")
    # The margin on the right is for the longest bar's figure.
    axes.set_xlim(low, high + 0.3 * (high - low or 1))
    axes.set_ylim(len(chart.labels) * pitch - 0.5, -0.6)
    axes.set_axis_off()
    return drawn


def _write(
    axes: "Axes",
    text: str,
    at: tuple[float, float],
    *,
    offset: tuple[int, int] = (0, 0),
    **style: Any,
) -> None:
    style |= {"va": "center", "fontsize": 8, "parse_math": False, "in_layout": False}
    axes.annotate(text, at, offset, textcoords="offset points", annotation_clip=False, **style)


def _encode(figure: "Figure") -> bytes:
    from PIL import Image

    drawn, small = io.BytesIO(), io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # A letter that the font lacks is a box.
        figure.savefig(drawn, format="png")
    # A palette makes it small enough to travel inside a card.
    Image.open(drawn).convert("RGB").quantize(32).save(small, "PNG", optimize=True)
    return small.getvalue()
