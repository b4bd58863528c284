"""Blanking the text of a page that is tiny, faded out, or in the colour of its background.

Colour and size are inherited, and a child may set them again. So each text is judged, and not each element.
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from lxml.html import HtmlElement, defs
from PIL import ImageColor

from connectors.reading.gaps import masked
from connectors.reading.html.styles import UNSURE, HtmlStyles
from connectors.reading.html.tables import integer
from connectors.reading.notices import NoticeKind, Notices
from connectors.reading.visibility import BLACK, WHITE, Colour, blends_in, is_large_picture, is_tiny

_USUAL_SIZE = 12.0  # Points.
_POINTS = {"pt": 1, "px": 0.75, "": 0.75, "pc": 12, "in": 72, "cm": 28.35, "mm": 2.835}
_LENGTH = re.compile(r"(\d{1,9}(?:\.\d{0,20})?|\.\d{1,20})([a-z%]{0,4})")
_FUNCTION = re.compile(r"(rgb|hsl)a?\(([^()]{1,80})\)")
_INHERITED = frozenset({"", "inherit", "unset", "currentcolor"})
_NO_FILL = frozenset({"", "none", "initial", "unset", "inherit"})
_EFFECTS = ("text-shadow", "-webkit-text-stroke", "-webkit-text-fill-color", "mix-blend-mode", "filter")
_CLIPS = ("background-clip", "-webkit-background-clip")
_OUT_OF_FLOW = frozenset({"absolute", "fixed", UNSURE})
_IN_LINE = defs.phrase_tags | defs.font_style_tags | {"a", "font", "mark", "span"}
_SELF_COLOURED = frozenset({"a", "button", "select", "textarea", "mark"})


@dataclass(frozen=True, slots=True)
class _Look:
    ink: Colour | None = BLACK
    ink_opacity: float = 1
    ground: Colour | None = WHITE
    opacity: float = 1
    size: float | None = _USUAL_SIZE
    """None if the size is unknown, as with the colours."""
    root_size: float | None = _USUAL_SIZE
    is_stencil: bool = False
    """Whether a background shows through the letters, whatever their own colour."""

    @property
    def is_tiny(self) -> bool:
        return self.size is not None and is_tiny(self.size)

    @property
    def is_unseen(self) -> bool:
        return self.is_tiny or blends_in(self.ink, self.ground, self.ink_opacity * self.opacity)


def blank_unseen(root: HtmlElement, styles: HtmlStyles, notices: Notices) -> None:
    def blanked(text: str | None, look: _Look) -> str | None:
        if not text or not text.strip():
            return text
        notices.add(NoticeKind.HIDDEN)
        return " " if look.is_tiny else masked(text)

    waiting = [(root, _Look(ink=None) if styles.has_unread_rules else _Look())]
    while waiting:
        element, inherited = waiting.pop()
        if styles.is_boilerplate(element):
            continue
        if styles.conceals(element):
            mask = blanked(element.text_content(), inherited)
            if mask and _leaves_room(element, styles):
                element.tail = mask + (element.tail or "")
            continue
        look = _look(element, styles, inherited)
        if element is root and (styles.has_unread_rules or styles.has_scripts):
            look = replace(look, size=None, root_size=None)  # Many pages fit their type to the screen.
        if _has_backdrop(element, styles):
            look = replace(look, ground=None)
        if element.tag == "img" and is_large_picture(*(integer(element.get(side), 0) for side in ("width", "height"))):
            notices.add(NoticeKind.PICTURE)
        if look.is_unseen:
            element.text = blanked(element.text, look)
            element.attrib.pop("alt", None)
            for child in element:
                child.tail = blanked(child.tail, look)
        waiting += [(child, look) for child in element]


def _leaves_room(concealed: HtmlElement, styles: HtmlStyles) -> bool:
    """Tell words that leave a blank in their line from those that take no room, such as a tooltip's."""
    given = styles.declared(concealed)
    is_blank = given.get("visibility") == "hidden" or _share(given.get("opacity", "")) == 0
    is_gone = given.get("display") == "none" or given.get("position") in _OUT_OF_FLOW or "hidden" in concealed.attrib
    return concealed.tag in _IN_LINE and is_blank and not is_gone and any(map(str.isalnum, concealed.text_content()))


def _has_backdrop(element: HtmlElement, styles: HtmlStyles) -> bool:
    """Say whether something in it may lie behind its text: a filled column, or a child that is placed freely."""
    if element.tag == "table":
        columns = element.xpath("col | colgroup | colgroup/col")
        return any(name.startswith("background") for column in columns for name in styles.declared(column))
    placed = (child for child in element if styles.declared(child).get("position") in _OUT_OF_FLOW)
    return any(not styles.conceals(child) for child in placed)


def _look(element: HtmlElement, styles: HtmlStyles, parent: _Look) -> _Look:
    given = styles.declared(element)
    if not given and element.tag not in _SELF_COLOURED:
        return parent
    ink = parent.ink
    ink_opacity = parent.ink_opacity
    is_stencil = parent.is_stencil or any(given.get(clip) in {"text", UNSURE} for clip in _CLIPS)
    if is_stencil or any(given.get(effect, "none") not in {"none", "normal"} for effect in _EFFECTS):
        ink = None
        ink_opacity = 1
    elif given.get("color", "") not in _INHERITED:
        ink, ink_opacity = _colour(given["color"])
    elif "color" not in given and element.tag in _SELF_COLOURED and (element.tag != "a" or element.get("href")):
        ink = None
        ink_opacity = 1
    is_page = element.tag in {"html", "body"}  # Pages fade themselves in by script.
    opacity = parent.opacity * (1 if is_page else _share(given.get("opacity", "")))
    size = _size(given.get("font-size", ""), parent)
    ground = _ground(given, None if element.tag == "mark" else parent.ground, ink)
    root_size = size if element.tag == "html" else parent.root_size
    return _Look(ink, ink_opacity, ground, opacity, size, root_size, is_stencil)


def _ground(given: dict[str, str], behind: Colour | None, ink: Colour | None) -> Colour | None:
    if given.get("background-image", "") not in _NO_FILL or given.get("box-shadow", "").count("inset"):
        return None
    if given.get("position") in _OUT_OF_FLOW or given.get("margin-top", "").startswith("-"):
        behind = None  # It may lie on anything, such as a picture.
    fill = given.get("background-color", "")
    if fill in _NO_FILL:
        return behind
    colour, opacity = (ink, 1.0) if fill == "currentcolor" else _colour(fill)
    if opacity in {0, 1}:
        return colour if opacity else behind
    if not colour or not behind:
        return None
    red, green, blue = (opacity * top + (1 - opacity) * under for top, under in zip(colour, behind, strict=True))
    return red, green, blue


@lru_cache(256)
def _colour(value: str) -> tuple[Colour | None, float]:
    """Return a CSS colour and its opacity."""
    if value == "transparent":
        return None, 0
    opacity = 1.0
    if function := _FUNCTION.fullmatch(value):  # Pillow knows only the form with commas and no opacity.
        parts = re.split(r"[\s,/]+", function[2].strip())
        value = f"{function[1]}({','.join(parts[:3])})"
        opacity = _share("".join(parts[3:]))
    try:
        red, green, blue, *alpha = (min(part / 255, 1) for part in ImageColor.getrgb(value))
    except ValueError:
        return None, opacity
    return (red, green, blue), alpha[0] if alpha else opacity


def _share(value: str) -> float:
    number = _LENGTH.fullmatch(value)
    return min(float(number[1]) / (100 if number[2] == "%" else 1), 1) if number else 1


def _size(value: str, parent: _Look) -> float | None:
    if value in _INHERITED:
        return parent.size
    if not (length := _LENGTH.fullmatch(value)):
        return None
    units = {**_POINTS, "em": parent.size, "%": parent.size and parent.size / 100, "rem": parent.root_size}
    number = float(length[1])
    unit = units.get(length[2])
    if number == 0:
        return 0
    return None if unit is None else number * unit
