"""A page of a document as its reader sees it, to set beside what was read."""

import io
from importlib import import_module

from connectors.reading import Content

_MODULES = {"pdf": "connectors.reading.pdf.rendering", "image": "connectors.reading.image"}
"""Each has `page_count` and `picture_of`. They load large libraries, so they are imported on first use."""
_LONGEST_SIDE = 1600


def can_be_shown(format: str) -> bool:
    return format in _MODULES


def page_count(content: Content) -> int:
    return int(import_module(_MODULES[content.format]).page_count(content.data))


def page_as_png(content: Content, number: int) -> bytes:
    picture = import_module(_MODULES[content.format]).picture_of(content.data, number, _LONGEST_SIDE)
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()
