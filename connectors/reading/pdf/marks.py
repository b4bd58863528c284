"""What is drawn on a page. Distances are in points, from the top left corner."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False
    is_code: bool = False
    is_hidden: bool = False
    """Whether its text is only a mask, which holds the place of a letter that cannot be seen."""
    is_unsure: bool = False
    """Whether OCR may have taken it for another."""

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, self.baseline - 0.3 * self.size


@dataclass(slots=True)
class Canvas:
    width: float
    height: float
    glyphs: list[Glyph] = field(default_factory=list)
    """The upright text that can be seen and the gaps in it, in the order of drawing."""
    turned: list[Glyph] = field(default_factory=list)
    """Text that runs another way, such as the names of narrow columns."""
    rules: list[Box] = field(default_factory=list)
    """Horizontal and vertical lines."""
    frames: list[Box] = field(default_factory=list)
    """Rectangles that are large enough to hold a chart."""
    dots: list[Box] = field(default_factory=list)
    """Small shapes that may be bullets."""
    pictures: list[Box] = field(default_factory=list)
    shapes: int = 0
    """How many curved shapes there are. Letters that were turned into outlines are such."""
    has_hidden_text: bool = False
    has_ocr_text: bool = False
    is_reframed: bool = False
    """Whether a viewer shows it otherwise: cropped, or with its text not upright."""
