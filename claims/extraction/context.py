"""What a reader has in mind when they reach a claim."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from claims.extraction.base import Answer, Turn
from claims.extraction.segments import Segment, read_segments
from truthlock.core.text import Span

LONGEST_PART = 300
"""Characters of each turn, lead and sentence that are carried to a claim."""

_TURNS = 2


@dataclass(frozen=True)
class Context:
    """The near context of a claim. Its size is bounded, whatever the length of the answer and the conversation."""

    turns: tuple[Turn, ...] = ()
    """The last few, ending with the question."""
    leads: tuple[str, ...] = ()
    """The headings and lead-ins that the claim stands under, outermost first."""
    before: str = ""
    """The sentence or item just before it."""
    wording: str = ""
    """The answer's own words at the claim's span."""

    @property
    def conversation(self) -> str:
        return " ".join(turn.content for turn in self.turns)

    @property
    def preceding(self) -> str:
        return " ".join(filter(None, (*self.leads, self.before)))


def context_of(answer: Answer, span: Span) -> Context:
    segments = read_segments(answer.response)
    first = bisect_right(segments, span[0], key=lambda segment: segment.end)
    covered = segments[first : bisect_left(segments, span[1], key=lambda segment: segment.start)]
    turns = (*answer.history[-_TURNS:], Turn("user", answer.question))
    turns = tuple(Turn(turn.role, shortened(turn.content)) for turn in turns if turn.content.strip())
    if not covered:
        return Context(turns)
    return Context(
        turns,
        leads=tuple(shortened(lead.text) for lead in covered[0].leads[-3:]),
        before=shortened(_before(covered[0], segments[first - 1])) if first else "",
        wording=" ".join(segment.text for segment in covered),
    )


def shortened(text: str) -> str:
    """Keep the two ends of a long text: the subject tends to come first, and the request last."""
    if len(text) > LONGEST_PART:
        text = f"{text[: LONGEST_PART // 2]} … {text[-LONGEST_PART // 2 :]}"
    return " ".join(text.split())


def _before(segment: Segment, previous: Segment) -> str:
    """A table's rows are of different things, so one says nothing of the next."""
    return "" if previous is segment.lead or previous.block.header else previous.text
