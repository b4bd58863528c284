"""Where a slide's shapes lie, and what colour is behind each."""

from itertools import product
from typing import NamedTuple
from xml.etree.ElementTree import Element

from connectors.reading.pptx.deck import Slide
from connectors.reading.visibility import BLACK, WHITE, Colour, from_hex

FILLS = frozenset({"noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill"})

_MOST_COMPARED = 200  # With more shapes than this behind it, text may lie on anything.
_PRESETS = {"white": WHITE, "black": BLACK}


class _Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def meets(self, other: "_Box") -> bool:
        return (
            self.left <= other.right
            and other.left <= self.right
            and self.top <= other.bottom
            and other.top <= self.bottom
        )


class SlideScene:
    def __init__(self, slide: Slide) -> None:
        self._slide = slide
        self._whole = _Box(0, 0, *slide.size)
        self._painted: list[_Box] = []
        roots = [slide.root, slide.layout.root, slide.master.root]
        paths = ("clrMapOvr/overrideClrMapping", "clrMap")
        mappings = (mapping for root, path in product(roots, paths) for mapping in root.findall(path))
        self._roles = next(mappings, Element("missing"))
        backgrounds = (background for root in roots for background in root.findall("cSld/bg/*"))
        self._background = self._background_colour(next(backgrounds, None))
        for shape in [*slide.master.artwork, *slide.layout.artwork]:
            self.paint(shape)

    def paint(self, shape: Element) -> None:
        """Take note of a shape that later ones may lie on."""
        if shape.tag != "sp" or self.fill(shape, self._background) != self._background:
            self._painted.append(self._box(shape) or self._whole)

    def behind(self, shape: Element) -> Colour | None:
        box = self._box(shape) or self._whole
        is_unsure = len(self._painted) > _MOST_COMPARED or any(map(box.meets, self._painted))
        return None if is_unsure else self._background

    def fill(self, shape: Element, behind: Colour | None) -> Colour | None:
        """Return the colour under the text of a shape or a table's cell."""
        for holder in self._slide.lineage(shape):
            for fill in [*holder.iterfind("spPr/*"), *holder.iterfind("tcPr/*")]:
                if fill.tag in FILLS:
                    return behind if fill.tag == "noFill" else self.colour(fill)
            if any(style.get("idx") != "0" for style in holder.iterfind("style/fillRef")):
                return None
        return behind

    def colour(self, holder: Element) -> Colour | None:
        """Return None for a gradient, a picture, or a colour that is shaded or translucent."""
        if holder.tag not in {"solidFill", "highlight", "fontRef", "bgRef"} or not len(holder) or len(holder[0]):
            return None
        given = holder[0]
        name = holder[0].get("val", "")
        if given.tag == "schemeClr":
            scheme = self._slide.theme.iterfind("themeElements/clrScheme/*")
            given = next((entry[0] for entry in scheme if entry.tag == self._roles.get(name, name)), given)
        return _PRESETS.get(name) or from_hex(given.get("lastClr") or given.get("val", ""))

    def is_off_slide(self, shape: Element) -> bool:
        box = self._box(shape)
        return box is not None and all(self._slide.size) and not box.meets(self._whole)

    def is_over(self, upper: Element, lower: Element) -> bool:
        one = self._box(upper)
        other = self._box(lower)
        if one is None or other is None:
            return False
        return one.top < other.top and one.left < other.right and other.left < one.right

    def share(self, shape: Element) -> float:
        """Return how much of the slide a shape takes up."""
        box = self._box(shape) or self._whole
        return (box.right - box.left) * (box.bottom - box.top) / max(self._whole.right * self._whole.bottom, 1)

    def _background_colour(self, background: Element | None) -> Colour | None:
        if background is None:
            return WHITE
        if background.tag == "bgRef":  # The theme's first background is its plain one.
            return self.colour(background) if background.get("idx") == "1001" else None
        return self.colour(background[0]) if len(background) else None

    def _box(self, shape: Element) -> _Box | None:
        for holder in self._slide.lineage(shape):
            for place in [*holder.iterfind("xfrm"), *holder.iterfind("*/xfrm")]:
                corner = place.find("off")
                size = place.find("ext")
                if corner is not None and size is not None:
                    lengths = (corner.attrib["x"], corner.attrib["y"], size.attrib["cx"], size.attrib["cy"])
                    left, top, width, height = (round(float(length)) for length in lengths)
                    return _Box(left, top, left + width, top + height)
        return None
