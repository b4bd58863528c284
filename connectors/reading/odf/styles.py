"""OpenDocument's styles, and the look that they give to text."""

import re
from dataclasses import replace
from xml.etree.ElementTree import Element

from connectors.reading.runs import RunRole
from connectors.reading.styled import Look
from connectors.reading.visibility import WHITE, Colour, from_hex

_LENGTH = re.compile(r"(-?[\d.]{1,20})([a-z]{2}|%)")
_POINTS = {"pt": 1, "pc": 12, "px": 0.75, "in": 72, "cm": 28.35, "mm": 2.835}
_DEEPEST = 50  # Styles that inherit from each other.

Settings = dict[str, str]
"""By attribute. Those of a style's `text-properties` start with "text:", since a fill may be set in either place."""


class OdfStyles:
    def __init__(self, shared: Element, content: Element) -> None:
        defined = [*shared.iterfind("styles/*"), *content.iterfind("automatic-styles/*")]
        self._styles = {
            (style.get("family", ""), style.get("name", "")): style for style in defined if style.get("name")
        }
        faces = [*shared.iter("font-face"), *content.iter("font-face")]
        self._fonts = {face.get("name", ""): face.get("font-family", "").strip("'\"") for face in faces}
        self._settings: dict[tuple[str, str], Settings] = {}
        self.outline = shared.find("styles/outline-style")
        self.page = _page_colour(shared)
        self.has_margin_text = any(
            char.isalpha() for margin in shared.iterfind("master-styles/*/*") for char in "".join(margin.itertext())
        )

    def named(self, name: str) -> Element | None:
        """Return a style that has no family: a list's, or a number's."""
        return self._styles.get(("", name))

    def settings(self, family: str, name: str) -> Settings:
        if (family, name) not in self._settings:
            found: Settings = {}
            ancestor = name
            for _ in range(_DEEPEST):
                if (style := self._styles.get((family, ancestor))) is None:
                    break
                found = _own_settings(style) | found
                if ancestor == "Title":
                    found.setdefault("is-title", "true")
                ancestor = style.get("parent-style-name", "")
            self._settings[family, name] = found
        return self._settings[family, name]

    def look(self, family: str, name: str, around: Look) -> Look:
        """Return the look of text in this style, inside text of another look."""
        given = self.settings(family, name)
        if not given:
            return around
        ink = from_hex(given["text:color"][1:]) if "text:color" in given else around.ink
        face = given.get("text:font-name", "")
        weight = given.get("text:font-weight", "bold" if around.is_bold else "")
        is_struck = given.get("text:text-line-through-style", "none") != "none"
        return replace(
            around,
            is_removed=around.is_removed or is_struck or given.get("text:display") == "none",
            is_bold=weight in {"bold", "600", "700", "800", "900"},
            role=_role(given["text:text-position"]) if "text:text-position" in given else around.role,
            font=self._fonts.get(face, face) or given.get("text:font-family", around.font).strip("'\""),
            points=points(given.get("text:font-size", "100%"), whole=around.points),
            ink=None if given.get("text:use-window-font-color") == "true" else ink,
            ground=_filled(given.get("text:background-color", ""), _ground(given, around.ground)),
            opacity=points(given["text:opacity"], whole=1) if "text:opacity" in given else around.opacity,
        )


def points(length: str, whole: float = 0) -> float:
    """Measure a length. A percentage is of `whole`, which also stands for a length that cannot be told."""
    if not (found := _LENGTH.fullmatch(length)) or found[2] not in {*_POINTS, "%"}:
        return whole
    return float(found[1]) * _POINTS.get(found[2], whole / 100)


def _own_settings(style: Element) -> Settings:
    found = {key: text for key in ("data-style-name", "list-style-name") if (text := style.get(key)) is not None}
    for group in style:
        start = "text:" if group.tag == "text-properties" else ""
        found |= {start + key: text for key, text in group.items() if "}" not in key}
        if group.tag == "map" or group.find("background-image[@href]") is not None:
            found["fill"] = "unknown"  # A condition, or a picture.
    return found


def _role(position: str) -> RunRole:
    shift = position.partition(" ")[0]
    height = {"super": 1, "sub": -1}.get(shift) or points(shift, whole=100) * shift.endswith("%")
    return RunRole.at_height(height)


def _ground(given: Settings, behind: Colour | None) -> Colour | None:
    if given.get("fill") == "solid":
        return from_hex(given.get("fill-color", "")[1:])
    return _filled(given.get("background-color", ""), behind) if given.get("fill", "none") == "none" else None


def _filled(colour: str, behind: Colour | None) -> Colour | None:
    return from_hex(colour[1:]) or behind


def _page_colour(shared: Element) -> Colour | None:
    """Return None where pages differ, or a header's drawing may lie behind the text."""
    layouts = [*shared.iter("page-layout"), *shared.iterfind("automatic-styles/style[@family='drawing-page']")]
    colours = {_ground(_own_settings(layout), WHITE) for layout in layouts} or {WHITE}
    has_backdrop = shared.find("automatic-styles/style/*[@run-through='background'][@wrap='run-through']") is not None
    return colours.pop() if len(colours) == 1 and not has_backdrop else None
