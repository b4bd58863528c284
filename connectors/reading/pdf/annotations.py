"""What lies over a page's own drawing: a reviewer's strike-outs, and the values in a form's fields."""

from collections.abc import Iterator
from typing import Any

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, int_value, list_value, resolve1
from pdfminer.utils import Rect, decode_text

from connectors.reading.characters import tick_box

_HIDDEN = 1 << 1 | 1 << 5  # An annotation's flags.
_SILENT = 1 << 13 | 1 << 16  # A field's flags: a password, and a push button.
_DEEPEST_FIELD = 10
_NO_MARKINGS = frozenset({"Link", "Popup", "Text", "Widget"})


def struck_areas(page: PDFPage) -> Iterator[Rect]:
    for note in _annotations(page, "StrikeOut"):
        yield from marked_areas(note)


def marked_areas(note: dict[str, Any]) -> Iterator[Rect]:
    corners = resolve1(note.get("QuadPoints")) or resolve1(note["Rect"])
    return (_around(corners[at : at + 8]) for at in range(0, len(corners), 8))


def markings(page: PDFPage) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the kind and the entries of each annotation that may paint over the page's text."""
    for note in map(resolve1, resolve1(page.annots) or []):
        if isinstance(note, dict) and len(list_value(note.get("Rect", []))) == 4:
            kind = _name(note.get("Subtype"))
            if kind == "Redact" or (kind not in _NO_MARKINGS and not int_value(note.get("F", 0)) & _HIDDEN):
                yield kind, note


def field_values(page: PDFPage) -> Iterator[tuple[Rect, str]]:
    """Yield the place and the text of each filled field. Without its box, a choice would read as a statement."""
    for widget in _annotations(page, "Widget"):
        if resolve1(widget.get("F", 0)) & _HIDDEN or (_inherited(widget, "Ff") or 0) & _SILENT:
            continue
        kind = _name(_inherited(widget, "FT"))
        value = _inherited(widget, "V")
        if kind == "Btn":
            yield _around(resolve1(widget["Rect"])), tick_box(_name(widget.get("AS", value)) not in {"", "Off"})
        elif kind in {"Tx", "Ch"} and (text := " ".join(_text(value).split())):
            yield _around(resolve1(widget["Rect"])), text


def _annotations(page: PDFPage, kind: str) -> Iterator[dict[str, Any]]:
    notes = map(resolve1, resolve1(page.annots) or [])
    return (note for note in notes if isinstance(note, dict) and _name(note.get("Subtype")) == kind)


def _inherited(field: Any, key: str) -> Any:
    for _ in range(_DEEPEST_FIELD):
        if not isinstance(field, dict):
            break
        if key in field:
            return resolve1(field[key])
        field = resolve1(field.get("Parent"))
    return None


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(_text(resolve1(choice)) for choice in value)
    if isinstance(value, PDFStream):
        value = value.get_data()
    return decode_text(value) if isinstance(value, bytes) else ""


def _name(item: object) -> str:
    return str(getattr(resolve1(item), "name", ""))


def _around(corners: list[Any]) -> Rect:
    xs = [resolve1(x) for x in corners[::2]]
    ys = [resolve1(y) for y in corners[1::2]]
    return min(xs), min(ys), max(xs), max(ys)
