"""Glyphs into spans of text, and spans into lines."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from connectors.reading.pdf.marks import Box, Glyph
from connectors.reading.runs import RunRole, join_runs
from connectors.reading.wrapping import BULLET, NUMBER, section_depth

# Gaps, as shares of the type size.
_WORD_GAP = 0.14
_UNTYPED_GAP = 0.2
"""Where spaces are typed, a gap without one is between two cells, however narrow it is."""
_WIDE_GAP = 1.0

_ACCENTS = dict(zip("´`¨ˆ˜¸ˇ˚", "\u0301\u0300\u0308\u0302\u0303\u0327\u030c\u030a", strict=True))


@dataclass(frozen=True, slots=True)
class TextSpan:
    """Text on one line with no wide gap in it."""

    runs: tuple[tuple[str, RunRole], ...]
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool
    is_unsure: bool = False

    @property
    def text(self) -> str:
        return join_runs(self.runs)

    @property
    def text_without_code_marks(self) -> str:
        return join_runs((text, RunRole.PLAIN if role is RunRole.CODE else role) for text, role in self.runs)


@dataclass(frozen=True, slots=True)
class Line:
    spans: tuple[TextSpan, ...]
    page: int
    text: str
    """Without marks for code, since a span of code may run over a line's end."""
    baseline: float
    size: float

    @classmethod
    def of(cls, spans: Iterable[TextSpan], page: int) -> "Line":
        ordered = tuple(sorted(spans, key=lambda span: span.left))
        main = max(ordered, key=lambda span: span.right - span.left)
        text = " ".join(span.text_without_code_marks for span in ordered)
        return cls(ordered, page, text, main.baseline, main.size)

    def moved(self, distance: float) -> "Line":
        spans = (replace(span, left=span.left + distance, right=span.right + distance) for span in self.spans)
        return replace(self, spans=tuple(spans)) if distance else self

    @property
    def left(self) -> float:
        return self.spans[0].left

    @property
    def right(self) -> float:
        return self.spans[-1].right

    @property
    def is_bold(self) -> bool:
        return all(span.is_bold for span in self.spans)

    @property
    def is_unsure(self) -> bool:
        return any(span.is_unsure for span in self.spans)

    @property
    def is_code(self) -> bool:
        return all(role is RunRole.CODE for span in self.spans for text, role in span.runs if text.strip())

    @property
    def has_scripts(self) -> bool:
        """Whether it has raised or lowered text, for which some producers push the lines apart."""
        return any(role in {RunRole.RAISED, RunRole.LOWERED} for _, role in self.runs)

    @property
    def has_marker(self) -> bool:
        """Whether its first span is a bullet or a number that only hangs before the text."""
        start = f"{self.spans[0].text} A"
        return (
            len(self.spans) > 1
            and start.count(" ") == 1
            and bool(BULLET.match(start) or NUMBER.match(start) or section_depth(start))
        )

    @property
    def runs(self) -> list[tuple[str, RunRole]]:
        runs = list(self.spans[0].runs)
        for span in self.spans[1:]:
            is_within_code = runs[-1][1] is RunRole.CODE and span.runs[0][1] is RunRole.CODE
            runs.append((" ", RunRole.CODE if is_within_code else RunRole.PLAIN))
            runs += span.runs
        return runs


def without_struck_out(glyphs: list[Glyph], rules: list[Box]) -> list[Glyph]:
    """Drop text with a line through its middle that ends where the text does, and text drawn twice to look bold."""
    struck = _struck_out(glyphs, rules)
    kept: list[Glyph] = []
    drawn: dict[tuple[str, int], list[float]] = {}
    for glyph in glyphs:
        lefts = drawn.setdefault((glyph.text, round(glyph.baseline)), [])
        is_repeat = any(abs(left - glyph.left) < 0.25 * (glyph.right - glyph.left) for left in lefts[-40:])
        if glyph not in struck and not is_repeat:
            kept.append(glyph)
        lefts.append(glyph.left)
    return kept


def _struck_out(glyphs: list[Glyph], rules: list[Box]) -> set[Glyph]:
    horizontal = sorted((rule for rule in rules if rule.width > rule.height), key=lambda rule: rule.top)
    if not horizontal:
        return set()
    heights = [rule.top for rule in horizontal]
    crossed: dict[Box, list[Glyph]] = {}
    for glyph in glyphs:
        start = bisect_left(heights, glyph.baseline - 0.5 * glyph.size)
        end = bisect_right(heights, glyph.baseline - 0.17 * glyph.size)
        for rule in horizontal[start:end]:
            if rule.left <= glyph.centre[0] <= rule.right:
                crossed.setdefault(rule, []).append(glyph)
    struck = set[Glyph]()
    for rule, under in crossed.items():
        if sum(glyph.right - glyph.left for glyph in under) > 0.6 * rule.width:
            struck.update(under)
    return struck


def spans_of(glyphs: list[Glyph], *, has_spaces: bool) -> list[TextSpan]:
    """Chain glyphs in the order of drawing, which keeps a superscript with its word whatever lies beside it."""
    chains: list[list[Glyph]] = []
    last = None
    has_space = False
    for glyph in glyphs:
        if not glyph.text.strip():
            has_space = True
            continue
        size = max(glyph.size, last.size if last else 0)
        gap = (glyph.left - last.right) / size if last else 0
        is_level = last is not None and abs(glyph.baseline - last.baseline) < 0.6 * size
        is_apart = has_spaces and not has_space and not (chains and _opens_range(chains[-1], glyph))
        widest = _UNTYPED_GAP if is_apart else _WIDE_GAP
        if last is None or not is_level or not -0.8 < gap < widest:
            chains.append([])
        elif gap > _WORD_GAP or (has_space and gap > 0.02):
            chains[-1].append(last._replace(text=" ", is_code=last.is_code and glyph.is_code, size=size))
        elif last.text in _ACCENTS and gap < -0.2:  # TeX draws an accent, and then its letter under it.
            glyph = glyph._replace(text=glyph.text + _ACCENTS[chains[-1].pop().text])
        chains[-1].append(glyph)
        last = glyph
        has_space = False
    return [_span(chain) for chain in _rejoined(chains)]


def _opens_range(chain: list[Glyph], following: Glyph) -> bool:
    """A spreadsheet keeps the ends of "12 - 14" in cells of their own."""
    if not following.text.isdigit() or chain[-1].text not in {"-", "–"}:
        return False
    return any(glyph.text.isdigit() for glyph in chain[-3:])


def _rejoined(chains: list[list[Glyph]]) -> list[list[Glyph]]:
    """Join chains that touch but were not drawn one after the other, as when a producer draws font by font."""
    joined: list[list[Glyph]] = []
    ends: dict[int, list[list[Glyph]]] = {}  # By height, in steps of a line.
    for chain in sorted(chains, key=lambda chain: chain[0].left):
        first = chain[0]
        step = round(first.baseline / 10)
        for before in (found for near in (step, step - 1, step + 1) for found in ends.get(near, [])[-4:]):
            size = max(first.size, before[-1].size)
            rise = abs(first.baseline - before[-1].baseline) / size
            is_script = min(first.size, before[-1].size) < 0.87 * size
            if abs(first.left - before[-1].right) < _WORD_GAP * size and rise < (0.6 if is_script else 0.1):
                before += chain
                break
        else:
            joined.append(chain)
            ends.setdefault(step, []).append(chain)
    return joined


def _span(glyphs: list[Glyph]) -> TextSpan:
    inked = [glyph for glyph in glyphs if glyph.text != " "]
    largest = max(glyph.size for glyph in inked)
    baselines = Counter(round(glyph.baseline, 1) for glyph in inked if glyph.size > 0.87 * largest)
    [(baseline, _)] = baselines.most_common(1)
    size = max(glyph.size for glyph in inked if abs(glyph.baseline - baseline) < 0.1)
    runs: list[tuple[str, RunRole]] = []
    for glyph in glyphs:
        role = _role(glyph, baseline, size)
        if runs and runs[-1][1] is role:
            runs[-1] = (runs[-1][0] + glyph.text, role)
        else:
            runs.append((glyph.text, role))
    is_bold = all(glyph.is_bold for glyph in inked if glyph.text.isalnum()) and any(glyph.is_bold for glyph in inked)
    left = inked[0].left
    right = max(glyph.right for glyph in inked)
    is_unsure = any(glyph.is_unsure for glyph in inked)
    return TextSpan(tuple(runs), left, right, baseline, round(size, 1), is_bold, is_unsure)


def _role(glyph: Glyph, baseline: float, size: float) -> RunRole:
    rise = 0 if glyph.text == " " else (baseline - glyph.baseline) / size
    if rise > 0.18:
        return RunRole.RAISED
    if rise < -0.08:
        return RunRole.LOWERED
    return RunRole.CODE if glyph.is_code else RunRole.PLAIN


def lines_of(spans: Iterable[TextSpan], page: int) -> list[Line]:
    rows: list[list[TextSpan]] = []
    for span in sorted(spans, key=lambda span: span.baseline):
        if not rows or span.baseline - rows[-1][0].baseline > 0.35 * max(span.size, rows[-1][0].size):
            rows.append([])
        rows[-1].append(span)
    return [Line.of(row, page) for row in rows]


def with_bullets(spans: list[TextSpan], dots: list[Box]) -> list[TextSpan]:
    """Add a bullet for each dot that is drawn just before a span, with no text close on its left."""
    bullets = []
    for dot in dots[:500]:
        beside = [span for span in spans if 0 < span.baseline - (dot.top + dot.bottom) / 2 < 0.6 * span.size]
        after = next((span for span in beside if 0 < span.left - dot.right < 2 * span.size), None)
        if after and not any(span.left < dot.right and span.right > dot.left - span.size for span in beside):
            bullets.append(
                TextSpan((("•", RunRole.PLAIN),), dot.left, dot.right, after.baseline, after.size, after.is_bold)
            )
    return spans + list({(round(bullet.left), bullet.baseline): bullet for bullet in bullets}.values())


def turned_text(glyphs: list[Glyph]) -> str:
    """Return text that is not upright, in the order of drawing."""
    parts = [glyph.text for glyph in glyphs[:1]]
    for last, glyph in pairwise(glyphs):
        is_apart = abs(glyph.left - last.left) + abs(glyph.baseline - last.baseline) > 1.5 * glyph.size
        parts.append(f" {glyph.text}" if is_apart else glyph.text)
    return "".join(parts)
