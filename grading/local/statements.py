"""Cuts evidence into the sentences that premises are built from."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from connectors.passages import CELL_SEPARATOR, Passage
from grading.case import Evidence
from truthlock.core.text import sentence_spans, terms

_QUESTION = re.compile(r"[?？][\"'”’)\]]*$")
_LEANS_BACK = re.compile(
    r"(?:[^,]{0,40}, )?(?:he|she|it|they|his|her|its|their|this|these|those|that|such|both|yes|no)\b", re.IGNORECASE
)
_TAKES_BACK = re.compile(
    r"(?:however|but|except|unless|instead|(?:this|that|these|it) (?:is|are|was|were|does|do|only|applies)\b.{0,30}?"
    r"\b(?:not|only|no longer|false|wrong|untrue|incorrect|myth))\b",
    re.IGNORECASE,
)
_UNIT_IN_HEADER = re.compile(r"(?P<name>.+) [(\[](?P<unit>[^()\[\]]{1,15})[)\]]")
_BARE_NUMBER = re.compile(r"[-−+<>≤≥±~]? ?\d[\d.,–\- ]*")


@dataclass(frozen=True, eq=False)
class Statement:
    """One sentence or table row of a piece of evidence."""

    evidence: Evidence
    start: int
    end: int
    text: str
    """As the model reads it."""
    terms: frozenset[str]
    setting: frozenset[str]
    """The terms of its title, headings and lead-in."""

    @property
    def section(self) -> tuple[str, ...]:
        """Equal for statements that stand under the same headings, or in one passage of a text that has none."""
        evidence, passage = self.evidence, self.evidence.passage
        return evidence.source, evidence.document, *(passage.headings or passage.table_header or [evidence.id])

    @property
    def asks(self) -> bool:
        """A question states nothing, though the next sentence may answer it."""
        return bool(_QUESTION.search(self.text))

    @property
    def leans_back(self) -> bool:
        """Whether it needs the sentence before it to be understood."""
        return bool(_LEANS_BACK.match(self.text))

    @property
    def takes_back(self) -> bool:
        """Whether it limits or denies the sentence before it."""
        return bool(_TAKES_BACK.match(self.text))


def statements(evidence: Iterable[Evidence]) -> list[Statement]:
    found = []
    for each in evidence:
        passage = each.passage
        setting = frozenset(terms(" ".join((title_of(each), *passage.headings, passage.lead_in))))
        found += [
            Statement(each, start, end, text, frozenset(terms(text)), setting) for start, end, text in _cut(passage)
        ]
    return [each for each in found if each.terms]


def title_of(evidence: Evidence) -> str:
    """Return the document's title, unless it is only an address."""
    return "" if "://" in evidence.title else evidence.title


def _cut(passage: Passage) -> Iterator[tuple[int, int, str]]:
    if passage.table_header:
        yield 0, len(passage.text), _row_in_words(passage)
        return
    for start, end in sentence_spans(passage.text):
        yield start, end, " ".join(passage.text[start:end].split())


def _row_in_words(row: Passage) -> str:
    """Write "Bolt | 22" under "Part | Torque (Nm)" as "For Part Bolt, the Torque is 22 Nm.", for the model."""
    cells = row.text.split(CELL_SEPARATOR)
    if len(cells) != len(row.table_header) or len(cells) < 2:
        return f"{CELL_SEPARATOR.join(row.table_header)}: {row.text}"
    (kind, subject), *facts = (_cell(name, cell) for name, cell in zip(row.table_header, cells, strict=True))
    stated = ", and ".join(f"the {name} is {value}" if name else value for name, value in facts if value)
    return " ".join(f"For {kind} {subject}, {stated}.".split())


def _cell(name: str, value: str) -> tuple[str, str]:
    header = _UNIT_IN_HEADER.fullmatch(name[:200])
    if header and _BARE_NUMBER.fullmatch(value):
        return header["name"], f"{value} {header['unit']}"
    return name, value.strip()
