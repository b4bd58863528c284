"""A presentation's slides, each with the layout, master and theme that it inherits from."""

import posixpath
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from xml.etree.ElementTree import Element

from connectors.reading.office import linked_name, parse_part

_MAIN = "ppt/presentation.xml"
_SHAPES = {"sp", "grpSp", "pic", "graphicFrame", "cxnSp"}
_MOST_INHERITED = 200  # Shapes of a layout or a master, each of which is looked at for every slide.
_ON_MASTER = {"ctrTitle": "title", "subTitle": "body", "obj": "body"}


def is_on(setting: str | None) -> bool:
    return setting in {"1", "true"}


def shapes_in(group: Element | None) -> Iterator[Element]:
    for child in [] if group is None else group:
        if child.tag == "AlternateContent":  # Its fallback repeats its first choice, as a picture.
            yield from shapes_in(child.find("*"))
        elif child.tag in _SHAPES:
            yield child


def placeholder_type(shape: Element) -> str:
    placeholder = shape.find("*/nvPr/ph")
    return "" if placeholder is None else placeholder.get("type", "obj")


class Template:
    """A layout or a master."""

    def __init__(self, root: Element) -> None:
        self.root = root
        shapes = list(shapes_in(root.find("cSld/spTree")))
        self.artwork = [shape for shape in shapes if not placeholder_type(shape)][:_MOST_INHERITED]
        placeholders = [shape for shape in reversed(shapes) if placeholder_type(shape)]
        self.by_type = {placeholder_type(shape): shape for shape in placeholders}
        self.by_index = {_index(shape): shape for shape in placeholders}


@dataclass(frozen=True, slots=True)
class Slide:
    root: Element
    layout: Template
    master: Template
    theme: Element
    size: tuple[int, int]
    has_notes: bool

    def lineage(self, shape: Element) -> list[Element]:
        """Return the shape, and then the placeholders that it inherits from."""
        if not (kind := placeholder_type(shape)):
            return [shape]
        on_layout = self.layout.by_index.get(_index(shape), self.layout.by_type.get(kind))
        on_master = self.master.by_type.get(_ON_MASTER.get(kind, kind))
        return [holder for holder in (shape, on_layout, on_master) if holder is not None]


class Deck:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._names = set(archive.namelist())
        self._part = cache(self._parse)
        self._linked = cache(self._first_link)
        self._template = cache(lambda name: Template(self._part(name)))
        self._has_notes = cache(self._has_words)
        main = parse_part(archive, _MAIN)
        targets = {link.get("Id"): link.attrib["Target"] for link in self._links(_MAIN)}
        listed = (linked_name(_MAIN, targets[entry.get("id")]) for entry in main.iterfind("sldIdLst/sldId"))
        self.slide_names = list(dict.fromkeys(listed))
        size = main.find("sldSz")
        self._size = (0, 0) if size is None else (int(size.attrib["cx"]), int(size.attrib["cy"]))

    def slide(self, name: str) -> Slide:
        layout = self._linked(name, "slideLayout")
        master = self._linked(layout, "slideMaster")
        return Slide(
            parse_part(self._archive, name),
            self._template(layout),
            self._template(master),
            self._part(self._linked(master, "theme")),
            self._size,
            self._has_notes(self._linked(name, "notesSlide")),
        )

    def _has_words(self, notes: str) -> bool:
        bodies = (shape for shape in self._parse(notes).iter("sp") if placeholder_type(shape) == "body")
        return any((text.text or "").strip() for body in bodies for text in body.iter("t"))

    def _parse(self, name: str) -> Element:
        return parse_part(self._archive, name) if name else Element("missing")

    def _links(self, part: str) -> list[Element]:
        folder, file = posixpath.split(part)
        name = f"{folder}/_rels/{file}.rels"
        return list(parse_part(self._archive, name)) if name in self._names else []

    def _first_link(self, part: str, kind: str) -> str:
        links = (link for link in self._links(part) if link.get("Type", "").endswith(f"/{kind}"))
        return next((linked_name(part, link.attrib["Target"]) for link in links), "")


def _index(shape: Element) -> str:
    return next(shape.iterfind("*/nvPr/ph")).get("idx", "0")
