"""Which of a page's letters can be seen, given all that is painted under and over them.

Nothing is rendered. Each letter is judged at two points, and is hidden only if both are, so a rule does not hide it.
"""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pdfminer.utils import Point

from connectors.reading.errors import Fault, UnreadableFileError
from connectors.reading.pdf.areas import Area, Flags, Floats
from connectors.reading.visibility import FAINTEST, WHITE, Colour

MOST_MARKS = 300_000
COMPARISONS_PER_MARK = 5_000
"""Keeps the cost linear. Only thousands of shapes that each lie on thousands of letters need more."""

_UNKNOWN = (np.nan,) * 3

Indices = NDArray[np.intp]


class Blend(Enum):
    NORMAL = auto()
    MULTIPLY = auto()
    """As a highlighter does: only a dark colour hides what is under it."""
    UNKNOWN = auto()
    """Through a mask, a pattern or another blend mode. It is taken to hide nothing."""


class Ink(NamedTuple):
    colour: Colour | None
    opacity: float = 1


NO_INK = Ink(None, 0)


@dataclass(frozen=True, slots=True)
class Paint:
    area: Area
    ink: Ink
    blend: Blend = Blend.NORMAL
    is_picture: bool = False


class Letter(NamedTuple):
    points: tuple[Point, Point]
    clip: Area
    fill: Ink
    stroke: Ink = NO_INK


class Visibility(NamedTuple):
    """Each has one flag for each letter."""

    is_seen: list[bool]
    is_at_picture: list[bool]
    """A picture shows where the letter stands, so the letter may be what OCR read there."""


class Scene:
    def __init__(self) -> None:
        self._letters: list[Letter] = []
        self._paints: list[tuple[int, Paint]] = []
        """Each after the number of letters that came before it."""
        self._marks = 0
        self._comparisons_left = 0

    def count(self, points: int = 1) -> None:
        """Count one letter, picture or shape."""
        self._marks += 1
        self._comparisons_left += COMPARISONS_PER_MARK * points
        if self._marks > MOST_MARKS:
            raise UnreadableFileError(Fault.TOO_LARGE, f"A page draws more than {MOST_MARKS:,} letters and shapes.")

    def write(self, letter: Letter) -> None:
        self._letters.append(letter)

    def paint(self, paint: Paint) -> None:
        if paint.ink.opacity > 0:
            self._paints.append((len(self._letters), paint))

    def look(self) -> Visibility:
        if not self._letters:
            return Visibility([], [])
        points = np.array([point for letter in self._letters for point in letter.points], dtype=np.float64)
        compositor = self._composite(points)
        fills = compositor.show([letter.fill for letter in self._letters])
        strokes = compositor.show([letter.stroke for letter in self._letters])
        is_unclipped = self._unclipped(points)
        return Visibility(
            _by_letter((fills | strokes) & is_unclipped), _by_letter(compositor.at_picture & is_unclipped)
        )

    def _composite(self, points: Floats) -> "_Compositor":
        compositor = _Compositor(len(points))
        upward = np.argsort(points[:, 1])
        ordered = points[upward]
        heights = ordered[:, 1].copy()
        for letters_before, paint in self._paints:
            _, bottom, _, top = paint.area.box
            band = slice(heights.searchsorted(bottom), heights.searchsorted(top, side="right"))
            if band.start < band.stop:
                touched = upward[band][paint.area.holds(ordered[band], self._spend)]
                if len(touched):
                    self._spend(10 * len(touched))  # Mixing colours is that much more work than a comparison.
                    is_written = touched < 2 * letters_before
                    compositor.add(paint, over=touched[is_written], under=touched[~is_written])
        return compositor

    def _unclipped(self, points: Floats) -> Flags:
        by_clip: dict[Area, list[int]] = defaultdict(list)
        for at, letter in enumerate(self._letters):
            by_clip[letter.clip] += (2 * at, 2 * at + 1)
        inside = np.zeros(len(points), dtype=np.bool_)
        for clip, places in by_clip.items():
            inside[places] = clip.holds(points[places], self._spend)
        return inside

    def _spend(self, comparisons: int) -> None:
        self._comparisons_left -= comparisons
        if self._comparisons_left < 0:
            raise UnreadableFileError(
                Fault.TOO_LARGE, "A page piles too many shapes on its text to tell what can be seen; flatten it."
            )


class _Compositor:
    """What the paints add up to at each point. A colour that cannot be told is NaN."""

    def __init__(self, count: int) -> None:
        self._ground = np.full((count, 3), WHITE)
        self._through = np.ones((count, 3))
        """How much of the letter's contrast the later paints let through."""
        self._on_picture = np.zeros(count, dtype=np.bool_)
        self.at_picture = np.zeros(count, dtype=np.bool_)

    def add(self, paint: Paint, over: Indices, under: Indices) -> None:
        colour = np.array(paint.ink.colour or _UNKNOWN)
        opacity = paint.ink.opacity
        passed = np.ones(3)
        match paint.blend:
            case Blend.NORMAL:
                passed -= opacity
                self._ground[under] = colour if opacity == 1 else passed * self._ground[under] + opacity * colour
            case Blend.MULTIPLY:
                tint = 1 - opacity + opacity * colour
                passed = np.nan_to_num(tint, nan=1)
                self._ground[under] *= tint
            case Blend.UNKNOWN:
                self._ground[under] = _UNKNOWN
        self._through[over] *= passed
        is_opaque = bool(passed.max() < FAINTEST)
        if paint.is_picture:
            self._on_picture[under] = True
            self.at_picture[under] = True
            # OCR's text is under its scan or over it. A second picture on top of both is a cover.
            self.at_picture[over] = ~self._on_picture[over] if is_opaque else self._uncovered(over)
        elif is_opaque:
            self.at_picture[under] = False
            self.at_picture[over] = False

    def _uncovered(self, places: Indices) -> Flags:
        flags: Flags = self.at_picture[places] | (self._through[places].max(axis=1) >= FAINTEST)
        return flags

    def show(self, inks: list[Ink]) -> Flags:
        """Given each letter's ink, say at which points it stands out."""
        colours = np.array([ink.colour or _UNKNOWN for ink in inks]).repeat(2, axis=0)
        opacities = np.array([ink.opacity for ink in inks]).repeat(2)
        contrast = np.nan_to_num(np.abs(colours - self._ground), nan=1) * self._through
        flags: Flags = contrast.max(axis=1) * opacities >= FAINTEST
        return flags


def _by_letter(flags: Flags) -> list[bool]:
    either: list[bool] = (flags[::2] | flags[1::2]).tolist()
    return either
