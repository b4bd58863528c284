"""What a reader left unread or had to guess, for whoever loaded the document."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

MOST_OF_A_KIND = 10
_MOST_RANGES = 30


@dataclass(frozen=True, slots=True)
class Notice:
    page: int | None
    """None if it is about the whole file, or the file has no pages. A sheet is named in the message."""
    message: str


class NoticeKind(StrEnum):
    ENCODING = "The file does not name its encoding, so it was guessed"
    HIDDEN = "Text that a reader cannot see was left out"
    PICTURE = "A large picture was not read, nor any text in it"
    UNREAD = "A part of the file was not read"
    QUOTED = "An earlier message that this one quotes or forwards was left out"
    RUNNING = "A repeated line was left out as a page header or footer"
    CHART = "A chart was not read"
    RECOGNIZED = "Text was read from a picture, by OCR"
    UNSURE = "OCR is unsure of some words, so their passage backs no value"
    UNPLACED = "It is unclear which row or column a figure belongs to, so its passage backs no value"


Doubt = Literal[NoticeKind.UNSURE, NoticeKind.UNPLACED]
"""Why some text may have been misread."""


class Notices:
    """Collects them, each once. Never give it a word of hidden text: notices are stored and shown."""

    def __init__(self) -> None:
        self._found: dict[NoticeKind, dict[Notice, None]] = defaultdict(dict)

    def add(self, kind: NoticeKind, page: int | None = None, detail: str = "") -> None:
        message = f"{kind}: {detail}." if detail else f"{kind}."
        self._found[kind][Notice(page, message)] = None

    def summary(self) -> tuple[Notice, ...]:
        """Return the first few of each kind and a count of the rest, so that no kind crowds out another."""
        notices: list[Notice] = []
        for kind in NoticeKind:
            found = list(self._found[kind])
            notices += found[:MOST_OF_A_KIND]
            if rest := found[MOST_OF_A_KIND:]:
                pages = sorted({notice.page for notice in rest if notice.page})
                where = f", on {pages_in_words(pages)}" if pages else ""
                notices.append(Notice(None, f"{kind}: {len(rest):,} more like this{where}."))
        return tuple(notices)


def pages_in_words(pages: Sequence[int]) -> str:
    runs: list[list[int]] = []
    for page in pages:
        if runs and page == runs[-1][-1] + 1:
            runs[-1].append(page)
        else:
            runs.append([page])
    names = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RANGES])
    if more := sum(map(len, runs[_MOST_RANGES:])):
        names += f" and {more} more"
    return f"pages {names}" if len(pages) > 1 else f"page {names}"
