"""Finding charts by their axes, so that the scale of one is not taken for a column of figures."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from connectors.reading.pdf.lines import TextSpan
from connectors.reading.pdf.marks import Box, Canvas, Glyph

_FEWEST_TICKS = 4
_MOST_CHARTS = 20
_WIDEST_MARGIN = 20
"""In points, for the labels above and below a chart that has no frame."""
_LABEL = re.compile(r"[$€£]?(-?\d[\d,]{0,12}(?:\.\d{1,6})?) ?[%kKM]?")


def take_charts(canvas: Canvas, spans: list[TextSpan]) -> list[list[Glyph]]:
    """Remove each chart from the canvas, and return its words. Those of its upright axis are dropped."""
    charts = []
    for axis, plot in list(_axes(spans, canvas.rules))[:_MOST_CHARTS]:
        frames = (frame for frame in canvas.frames if _is_frame(frame, axis, plot))
        margin = min(axis.height / 4, _WIDEST_MARGIN)
        area = min(frames, key=lambda frame: frame.width * frame.height, default=None)
        area = area or Box(axis.left, axis.top - margin, plot.right, axis.bottom + margin)
        inside = [glyph for glyph in canvas.glyphs if area.holds(*glyph.centre)]
        charts.append([glyph for glyph in inside if not axis.holds(*glyph.centre)])
        canvas.glyphs = [glyph for glyph in canvas.glyphs if not area.holds(*glyph.centre)]
        canvas.turned = [glyph for glyph in canvas.turned if not area.holds(*glyph.centre)]
        canvas.rules = [rule for rule in canvas.rules if not _is_within(rule, area, slack=1)]
    return charts


def _axes(spans: list[TextSpan], rules: list[Box]) -> Iterator[tuple[Box, Box]]:
    """Yield the place of each column of numbers that fall by equal steps, each at a line, and that of those lines."""
    by_edge: dict[int, list[TextSpan]] = defaultdict(list)
    for span in spans:
        if _number(span) is not None:
            by_edge[round(span.right / 2)].append(span)
    horizontal = sorted((rule for rule in rules if rule.width > rule.height), key=lambda rule: rule.top)
    heights = [rule.top for rule in horizontal]
    for column in by_edge.values():
        for labels in _even_runs(sorted(column, key=lambda span: span.baseline)):
            ticks = [tick for label in labels if (tick := _tick(label, horizontal, heights))]
            if len(ticks) >= len(labels) - 1:
                top = labels[0].baseline - labels[0].size
                right = max(label.right for label in labels)
                axis = Box(min(label.left for label in labels), top, right, labels[-1].baseline)
                yield axis, Box(right, top, max(tick.right for tick in ticks), axis.bottom)


def _number(span: TextSpan) -> float | None:
    label = _LABEL.fullmatch(span.text.replace("−", "-"))
    return float(label[1].replace(",", "")) if label else None


def _even_runs(labels: list[TextSpan]) -> Iterator[list[TextSpan]]:
    run: list[TextSpan] = []
    last = (0.0, 0.0)
    for above, label in pairwise(labels):
        step = ((_number(above) or 0) - (_number(label) or 0), label.baseline - above.baseline)
        if not (step[0] > 0 and math.isclose(step[0], last[0], rel_tol=1e-6) and abs(step[1] - last[1]) < 1.5):
            if len(run) >= _FEWEST_TICKS:
                yield run
            run = [above]
        run.append(label)
        last = step
    if len(run) >= _FEWEST_TICKS:
        yield run


def _tick(label: TextSpan, horizontal: list[Box], heights: list[float]) -> Box | None:
    """A table's lines run between its rows. A chart's start beside the middle of their label."""
    start = bisect_left(heights, label.baseline - 0.6 * label.size)
    end = bisect_right(heights, label.baseline - 0.1 * label.size)
    beside = (rule for rule in horizontal[start:end] if 0 <= rule.left - label.right < 2 * label.size)
    return max(beside, key=lambda rule: rule.right, default=None)


def _is_frame(frame: Box, axis: Box, plot: Box) -> bool:
    is_close = frame.height < 2.5 * axis.height and axis.left - frame.left < axis.height
    return is_close and _is_within(axis, frame, slack=0) and _is_within(plot, frame, slack=0)


def _is_within(inner: Box, outer: Box, slack: float) -> bool:
    wider = Box(outer.left - slack, outer.top - slack, outer.right + slack, outer.bottom + slack)
    return wider.holds(inner.left, inner.top) and wider.holds(inner.right, inner.bottom)
