"""Which headings and lead-ins are in force at each point of a response."""

from dataclasses import dataclass, replace

from claims.extraction.blocks import PARAGRAPH_DEPTH, Block, Kind
from claims.extraction.leads import Lead

_DEEPEST = 8


@dataclass
class _Entry:
    lead: Lead
    depth: int
    start: int


class Outline:
    def __init__(self) -> None:
        self._open: list[_Entry] = []
        self._previous = Kind.HEADING
        self.uncarried: set[int] = set()
        """The starts of leads that say something, but that no scored claim has taken up. They must be scored."""

    @property
    def leads(self) -> list[Lead]:
        """Outermost first."""
        return [entry.lead for entry in self._open]

    @property
    def awaits_members(self) -> bool:
        """Whether to be listed here is a claim in itself, as under "These foods contain gluten:"."""
        return bool(self._open and self._open[-1].lead.stem)

    def enter(self, block: Block) -> None:
        if block.kind in (Kind.HEADING, Kind.ITEM):
            self._close(block.depth)
        elif block.kind in (Kind.HEADER, Kind.ROW) and self._previous is Kind.ITEM:
            self._close(PARAGRAPH_DEPTH)  # The list's lead-in says nothing of a table that follows it.
        elif block.kind is Kind.PARAGRAPH:
            if self._previous not in (Kind.PARAGRAPH, Kind.HEADING):
                self._close(PARAGRAPH_DEPTH)
            # A stem such as "Do not" ends with the list or the paragraph that finishes it. A topic goes on.
            for entry in self._open:
                if entry.lead.is_carried and (entry.depth == PARAGRAPH_DEPTH or self._previous is not Kind.PARAGRAPH):
                    entry.lead = replace(entry.lead, stem="", binds=False)
        self._previous = block.kind

    def make_room(self, block: Block) -> None:
        """A new lead takes the place of its siblings, unless it follows one at once, as a sub-heading would."""
        last = self._open[-1] if self._open else None
        is_stacked = last and not last.lead.is_carried and len(self._open) < _DEEPEST
        if not is_stacked:
            self._close(block.depth)

    def add(self, lead: Lead, block: Block, start: int) -> None:
        self._open.append(_Entry(lead, block.depth, start))
        if lead != Lead() and not lead.is_claim:
            self.uncarried.add(start)

    def note_scored_claim(self) -> None:
        for entry in self._open:
            entry.lead = replace(entry.lead, is_carried=True)
            self.uncarried.discard(entry.start)

    def _close(self, depth: int) -> None:
        self._open = [entry for entry in self._open if entry.depth < depth]
