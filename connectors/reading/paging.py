"""What pages do to a text, undone: running headers and footers, and sentences that run over a page's end."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

from connectors.reading.blocks import Block, ListItem, Paragraph
from connectors.reading.characters import one_line
from connectors.reading.errors import Fault, UnreadableFileError
from connectors.reading.gaps import marked, with_gaps
from connectors.reading.notices import NoticeKind, Notices
from connectors.reading.wrapping import ends_sentence, joint, runs_on, states_measure
from truthlock.core.text import sentence_spans

Key = TypeVar("Key", bound=Hashable)

_PAGE_LABEL = re.compile(r"\[?(?:page \d{1,4}(?: ?(?:of|/) ?\d{1,4})?|[-–] \d{1,4} [-–]|[ivx]{1,4})\]?", re.I)
_PAGE_NUMBER = re.compile(r"(?:^|(?<=page )|(?<=p\. )|(?<=\s\s)|(?<=[-–—|·•] )|(?<=\d-))\d{1,4}(?![\d.,])", re.I)
_PRINTED = re.compile(r"[\d/.-]{6,10}, \d\d?:\d\d(?:\s[ap]m)?")  # A browser stamps this on what it prints.
_MODEL = re.compile(r"\b[A-Z]{1,5}-?\d")
_WORD = re.compile(r"\w+(?:-\d\w*)?")
_COUNTING = re.compile(r"\bpage \d{1,4}(?: of \d{1,4})?|(?<![\w-])\d+\b", re.I)
_LONGEST_RUNNING_LINE = 300
_LONGEST_QUOTE = 80


class MarginLine(NamedTuple, Generic[Key]):
    key: Key
    text: str
    is_top: bool


def check_page_count(pages: int, limit: int) -> None:
    if pages > limit:
        raise UnreadableFileError(Fault.TOO_LARGE, f"The document has {pages:,} pages, over the limit of {limit:,}.")


def running_lines(
    margins: Sequence[Sequence[MarginLine[Key]]], all_text: Iterable[str], notices: Notices
) -> set[tuple[int, Key]]:
    """Given the lines in each page's margins, return the page's index and the key of each header and footer.

    A running line repeats exactly, but for a number that keeps step with the page. Lines that differ in any other
    number are content: data sheets made from one template have them. `all_text` includes the margins.
    """
    body = _words(all_text) - _words(line.text for lines in margins for line in lines)
    repeated, pages_from = _repeated(margins)
    running: set[tuple[int, Key]] = set()
    met = set()
    for page, lines in enumerate(margins):
        for line in lines:
            place = (page, line.key)
            name = one_line(_COUNTING.sub("", line.text))
            is_new = name not in met
            met.add(name)
            if place not in repeated:
                continue
            if (is_new or place in pages_from) and _is_kept_once(line, pages_from.get(place), len(margins), body):
                continue
            running.add(place)
            if is_new and any(map(str.isalpha, name)) and not _PAGE_LABEL.fullmatch(line.text):
                quoted = marked(with_gaps(one_line(line.text)))[:_LONGEST_QUOTE]
                notices.add(NoticeKind.RUNNING, page + 1, f"“{quoted}”")
    return running


def _repeated(
    margins: Sequence[Sequence[MarginLine[Key]]],
) -> tuple[set[tuple[int, Key]], dict[tuple[int, Key], list[int]]]:
    """Return where lines repeat. For the first of those that repeat word for word, return all their pages too."""
    repeated: set[tuple[int, Key]] = set()
    alike: dict[tuple[str, int | None], list[tuple[int, Key]]] = defaultdict(list)
    for page, lines in enumerate(margins):
        for line in lines:
            if _is_labelled(line.text, page + 1, len(margins)):
                repeated.add((page, line.key))
            elif len(line.text) <= _LONGEST_RUNNING_LINE:
                for pattern in _patterns(line.text, page):
                    alike[pattern].append((page, line.key))
    pages_from = {}
    for (text, offset), places in alike.items():
        pages = [page for page, _ in places]
        if len(set(pages)) < (2 if len(margins) <= 4 else 3):
            continue
        if offset is None:
            if states_measure(text) and len(places) < len(margins):
                continue  # It holds for these pages and not for the others.
            pages_from[places[0]] = pages
        repeated.update(places)
    return repeated, pages_from


def _words(texts: Iterable[str]) -> Counter[str]:
    return Counter(word.casefold() for text in texts for word in _WORD.findall(text))


def _is_kept_once(line: MarginLine[Key], pages: list[int] | None, total: int, body: Counter[str]) -> bool:
    """Say whether a running line states something, or names a subject. `pages` is None if it counts the pages."""
    text = one_line(line.text)
    own_words = [word for word in _WORD.findall(text) if line.is_top and word.casefold() not in body]
    if any(map(_MODEL.match, own_words)):
        return True
    if pages is None:
        return False
    if states_measure(text) or ends_sentence(text):  # Such as a warning on every page.
        return True
    # A name over one run of pages must stay, or those would fall under the name before it. So must the only title.
    first = pages[0]
    last = pages[-1]
    heads_part = last - first < len(pages) and (first > 1 or last < total - 2)
    is_said_nowhere_else = not all(map(str.isdigit, own_words))
    return (heads_part and bool(_MODEL.search(text))) or (is_said_nowhere_else and (heads_part or first == 0))


def _is_labelled(text: str, page: int, total: int) -> bool:
    """Say whether a line shows itself to be a header or footer, even on a document's only page."""
    parts = [part.strip().lower() for part in text.split("  ")]
    labels = {f"{page}/{total}", f"page {page} of {total}", f"page {page}"}
    return bool(
        _PAGE_LABEL.fullmatch(text) or text == str(page) or labels.intersection(parts) or _PRINTED.fullmatch(parts[0])
    )


def _patterns(text: str, page: int) -> Iterator[tuple[str, int | None]]:
    yield " ".join(text.split()), None
    for number in _PAGE_NUMBER.finditer(text):
        yield " ".join(f"{text[: number.start()]}#{text[number.end() :]}".split()), int(number[0]) - page


def mend_page_breaks(blocks: Iterable[Block]) -> list[Block]:
    """Give a sentence that runs over a page's end to the page where it starts."""
    mended: list[Block] = []
    for block in blocks:
        last = mended[-1] if mended else None
        if isinstance(last, Paragraph | ListItem) and isinstance(block, Paragraph) and _continues(last, block):
            end = sentence_spans(block.text[:2000])[0][1]
            end = len(block.text) if end >= 1999 else end
            text = last.text + joint(last.text, block.text) + block.text[:end]
            mended[-1] = replace(last, text=text, doubt=last.doubt or block.doubt)
            block = replace(block, text=block.text[end:].strip())
            if not block.text:
                continue
        mended.append(block)
    return mended


def _continues(last: Paragraph | ListItem, block: Paragraph) -> bool:
    if last.page == block.page or not block.text.strip() or ends_sentence(last.text) or last.text.endswith(":"):
        return False
    return runs_on(last.text, block.text) or (isinstance(last, Paragraph) and len(last.text.rpartition("\n")[2]) > 60)
