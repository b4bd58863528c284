"""The text of one OpenDocument paragraph, as it reads with every tracked change accepted."""

import re
from dataclasses import replace
from xml.etree.ElementTree import Element

from connectors.reading.characters import note_mark
from connectors.reading.notices import NoticeKind, Notices
from connectors.reading.odf.styles import OdfStyles, points
from connectors.reading.styled import Look, StyledText
from connectors.reading.visibility import is_large_picture

DRAWINGS = frozenset({"frame", "g", "custom-shape", "rect", "ellipse", "circle", "polygon", "path", "caption", "line"})

_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_SKIPPED = frozenset({"annotation", "ruby-text", "number", "script", "desc", "event-listeners"})
_SPACE = re.compile(r"[ \t\r\n]+")
_PIXELS = 96 / 72  # To a point.

Attached = list[tuple[str, Element]]
"""Notes, each with its mark, and drawings."""


class OdfTextReader:
    def __init__(self, body: Element, styles: OdfStyles, notices: Notices) -> None:
        self._styles = styles
        self._notices = notices
        regions = [region for region in body.iter("changed-region") if region.find("deletion") is not None]
        self._deletions = {region.get("id") for region in regions}
        self._open_deletions: set[str | None] = set()
        """Most writers move deleted text out of the body. Some leave it between two marks."""
        deleted = (part for region in regions for part in region.iterfind("deletion/*") if part.tag != "change-info")
        if any("".join(part.itertext()).strip() for part in deleted):
            notices.add(NoticeKind.HIDDEN)

    def read(self, paragraph: Element, around: Look, line: StyledText) -> Attached:
        look = self._styles.look("paragraph", paragraph.get("style-name", ""), around)
        if paragraph.find(".//hidden-paragraph[@is-hidden='true']") is not None:
            look = replace(look, is_removed=True)
        attached: Attached = []
        self._children(paragraph, look, line, attached)
        return attached

    def follow(self, mark: Element) -> None:
        """Take note of where a tracked change starts or ends."""
        if mark.tag == "change-end":
            self._open_deletions.discard(mark.get("change-id"))
        elif mark.get("change-id") in self._deletions:
            self._open_deletions.add(mark.get("change-id"))

    def _children(self, element: Element, look: Look, line: StyledText, attached: Attached) -> None:
        self._write(_SPACE.sub(" ", element.text or ""), look, line)
        for child in element:
            self._element(child, look, line, attached)
            self._write(_SPACE.sub(" ", child.tail or ""), look, line)

    def _element(self, element: Element, look: Look, line: StyledText, attached: Attached) -> None:
        is_shown = not look.is_removed and not self._open_deletions
        if element.tag in _CHARACTERS:
            self._write(_CHARACTERS[element.tag], look, line)
        elif element.tag in {"change-start", "change-end"}:
            self.follow(element)
        elif element.tag == "note":
            if is_shown:
                mark = note_mark(element.findtext("note-citation", ""))
                line.add_mark(mark)
                attached += [(mark, body) for body in element.findall("note-body")]
        elif element.tag in DRAWINGS:
            if is_shown and element.get("anchor-type") == "as-char" and _is_object(element):
                line.add_unread("an equation, a chart or another object")
            elif is_shown:
                attached.append(("", element))
        elif element.tag == "control":
            line.add_unread("a form field")
        elif element.tag == "hidden-text" and element.get("is-hidden") != "false":
            self._children(element, replace(look, is_removed=True), line, attached)
        elif element.tag not in _SKIPPED:
            self._children(element, self._styles.look("text", element.get("style-name", ""), look), line, attached)

    def _write(self, text: str, look: Look, line: StyledText) -> None:
        if text:
            line.add(text, replace(look, is_removed=True) if self._open_deletions else look)


def report_unread(frame: Element, notices: Notices, place: str = "") -> None:
    width, height = (_PIXELS * points(frame.get(side, "")) for side in ("width", "height"))
    if _is_object(frame):
        notices.add(NoticeKind.UNREAD, detail=f"a chart or another object {place}".strip())
    elif frame.find("image") is not None and is_large_picture(width, height):
        notices.add(NoticeKind.PICTURE, detail=place)


def _is_object(frame: Element) -> bool:
    return any(child.tag in {"object", "object-ole"} for child in frame)
