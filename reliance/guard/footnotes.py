"""Markdown footnotes that tell a reader where each claim comes from. Pure."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from attestations.api.schemas import Evidence

_SPECIAL = re.compile(r"[\\`*_\[\]<>&|~#!]")
_LINKABLE = re.compile(r"https?://", re.IGNORECASE)


class Footnotes:
    def __init__(self, response: str) -> None:
        """The answer may have footnotes of its own, whose labels must not be taken."""
        self._prefix = "s" * max((len(own) + 1 for own in re.findall(r"\[\^(s*)", response)), default=0)
        self._labels: dict[str, str] = {}

    def marks(self, backing: Iterable[Evidence]) -> str:
        notes = dict.fromkeys(map(_note, backing))
        return "".join(self._labels.setdefault(note, f"[^{self._prefix}{len(self._labels) + 1}]") for note in notes)

    def under(self, text: str) -> str:
        """Add the notes whose marks are in the text."""
        notes = [f"{label}: {note}" for note, label in self._labels.items() if label in text]
        return "\n\n".join([text.rstrip(), "\n".join(notes)]) if notes else text


def _note(evidence: Evidence) -> str:
    title = _plain(evidence.title or evidence.source)
    if evidence.url and _LINKABLE.match(evidence.url):
        title = f"[{title}]({quote(evidence.url, safe=':/?#@!$&+,;=%')})"
    revision = evidence.revision and f"revision {_plain(evidence.revision)}"
    section = " › ".join(_plain(heading) for heading in evidence.headings or () if heading != evidence.title)
    return ", ".join(filter(None, [title, revision, section, f"page {evidence.page}" if evidence.page else ""]))


def _plain(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))
