"""CSS selectors that name an element by what it is in, such as `.offer > p.was`."""

import re
from dataclasses import dataclass
from itertools import pairwise

from lxml.html import HtmlElement

_PART = r"[.#][\w-]+|:first-child|:last-child"
_COMPOUND = rf"(?:[a-z][a-z0-9]*|\*|{_PART})(?:{_PART})*"
_SELECTOR = re.compile(rf"{_COMPOUND}(?:(?: > | ){_COMPOUND}){{0,8}}", re.IGNORECASE)
_NAME = re.compile(r"[.#:]?[\w-]+")

Compound = frozenset[str]
"""The tag, classes and id that one element must have."""


@dataclass(frozen=True, slots=True)
class CssSelector:
    subject: Compound
    ancestors: tuple[tuple[Compound, bool], ...]
    """From the inside out, each with whether it must be the parent of the one before."""

    @classmethod
    def parse(cls, text: str) -> "CssSelector | None":
        """Return None for one that depends on more, as `:hover` does."""
        parts = text.replace(">", " > ").split()[::-1]
        if not _SELECTOR.fullmatch(" ".join(parts[::-1])) or not (subject := _compound(parts[0])):
            return None
        return cls(subject, tuple((_compound(part), inner == ">") for inner, part in pairwise(parts) if part != ">"))

    @property
    def names(self) -> list[str]:
        return [*self.subject, *(name for names, _ in self.ancestors for name in names)]

    @property
    def weight(self) -> tuple[int, int, int]:
        marks = [name[0] for name in self.names]
        return marks.count("#"), marks.count(".") + marks.count(":"), len(marks)

    def matches(self, lineage: list[set[str]]) -> bool:
        """`lineage` has the names of an element, and then those of its ancestors."""
        reached = [0] if self.subject <= lineage[0] else []
        for names, is_parent in self.ancestors:
            if not reached:
                break
            above = [at + 1 for at in reached] if is_parent else range(reached[0] + 1, len(lineage))
            reached = [at for at in above if at < len(lineage) and names <= lineage[at]]
        return bool(reached)


def names_of(element: HtmlElement) -> set[str]:
    names = {element.tag, *(f".{name}" for name in element.get("class", "").split())}
    if element.get("id"):
        names.add(f"#{element.get('id')}")
    if element.getprevious() is None:
        names.add(":first-child")
    if element.getnext() is None:
        names.add(":last-child")
    return names


def _compound(text: str) -> Compound:
    return frozenset(name if name[0] in ".#" else name.lower() for name in _NAME.findall(text))
