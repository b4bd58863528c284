"""Versions of a claim that have the figure of another column. The model ranks two figures better than it judges one."""

from collections.abc import Iterator, Sequence
from itertools import islice

from connectors.passages import CELL_SEPARATOR
from grading.exactness import Quantity, ValueCheck, find_values
from grading.graders.local.statements import EvidenceSentence

_MOST_VERSIONS = 3


def with_other_columns(claim: str, checks: Sequence[ValueCheck], relied_on: Sequence[EvidenceSentence]) -> list[str]:
    """A claim that takes several figures from the row sets them side by side itself, and has no such version."""
    figures = [check for check in checks if isinstance(check.value, Quantity) and check.found]
    for statement in relied_on:
        cells = _figures_of(statement)
        taken = [check for check in figures if check.found and check.found.text in cells]
        if len(taken) == 1:
            return list(islice(_versions(claim, taken[0], cells), _MOST_VERSIONS))
    return []


def _figures_of(row: EvidenceSentence) -> list[str]:
    """Return the cells that are one figure and nothing else, but for the row's name."""
    passage = row.evidence.passage
    cells = passage.text.split(CELL_SEPARATOR)[1:] if passage.table_header else []
    return [cell for cell in cells if [value.text for value in find_values(cell)] == [cell]]


def _versions(claim: str, check: ValueCheck, cells: list[str]) -> Iterator[str]:
    """The nearest columns come first. The claim keeps its own unit or currency."""
    value = check.value
    own = check.found.text if check.found else ""
    at = cells.index(own)
    others = dict.fromkeys(sorted(cells, key=lambda cell: abs(cells.index(cell) - at)))
    for other in (cell for cell in others if cell != own):
        written = value.text.replace(own, other) if own in value.text else other
        yield claim[: value.start] + written + claim[value.end :]
