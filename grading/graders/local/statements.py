"""Cuts evidence into the sentences that premises are built from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from connectors.passages import CELL_SEPARATOR, Passage
from grading.case import Evidence
from grading.exactness import Excerpt
from grading.graders.local.ticks import in_words
from truthlock.core.text import sentence_spans, terms

_LEANS_BACK = re.compile(r"(?:he|she|it|they|his|her|its|their|this|these|those|that|such|both|yes|no)\b", re.I)
_TAKES_BACK = re.compile(r"(?:however|but|except|unless|instead|otherwise)\b", re.IGNORECASE)
_LONGEST_LABEL = 160
_HEADINGS = 3


@dataclass(frozen=True, eq=False)
class EvidenceSentence:
    """One sentence or table row of a piece of evidence."""

    evidence: Evidence
    start: int
    end: int
    text: str
    """As the model reads it."""
    terms: frozenset[str]
    heading_terms: frozenset[str]
    """The terms of its title, headings and lead-in."""

    @property
    def place(self) -> tuple[str, str, int, int]:
        """Sorts statements into reading order."""
        return *self.evidence.origin, self.evidence.passage.position, self.start

    @property
    def excerpt(self) -> Excerpt:
        """Its words as the source has them, for checking values."""
        passage = self.evidence.passage
        return Excerpt(passage, self.evidence.title, passage.text[self.start : self.end])

    def needs(self, other: "EvidenceSentence") -> bool:
        """Whether it would be misread without another: what its pronoun points to, or the "However" after it."""
        if other.evidence is not self.evidence:
            return False
        if 0 <= self.start - other.end <= 2:
            return bool(_LEANS_BACK.match(self.text)) or other.text.endswith("?")
        return 0 <= other.start - self.end <= 2 and (bool(_TAKES_BACK.match(other.text)) or self.text.endswith("?"))


def statements(evidence: Iterable[Evidence]) -> list[EvidenceSentence]:
    found = []
    for item in evidence:
        heading_terms = frozenset(terms(" ".join((*path_of(item), item.passage.lead_in))))
        found += [EvidenceSentence(item, *sentence, heading_terms) for sentence in _sentences(item.passage)]
    return [statement for statement in found if any(map(str.isalnum, statement.text))]


def path_of(evidence: Evidence) -> tuple[str, ...]:
    """Return the title and the headings that say what a passage is about."""
    title = "" if "://" in evidence.title else evidence.title
    labels = [label[:_LONGEST_LABEL] for label in (title, *evidence.passage.headings[-_HEADINGS:]) if label]
    return tuple(dict.fromkeys(labels))


@lru_cache(maxsize=512)
def _sentences(passage: Passage) -> list[tuple[int, int, str, frozenset[str]]]:
    if passage.table_header:
        row = in_words(_row_in_words(passage))
        return [(0, len(passage.text), row, frozenset(terms(row)))]
    spans = sentence_spans(passage.text)
    texts = ((start, end, in_words(" ".join(passage.text[start:end].split()))) for start, end in spans)
    return [(start, end, text, frozenset(terms(text))) for start, end, text in texts]


def _row_in_words(row: Passage) -> str:
    """Put each cell after the name of its column, as in a claim that is a row."""
    cells = row.text.split(CELL_SEPARATOR)
    if len(cells) != len(row.table_header):
        return f"{CELL_SEPARATOR.join(row.table_header)}: {row.text}"
    named = zip(row.table_header, cells, strict=True)
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in named if cell.strip())
