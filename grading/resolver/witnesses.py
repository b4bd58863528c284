"""Checks the form of a proposal, and keeps the passages and findings that may be relied on."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from connectors.passages import Currency
from grading.case import Case, Evidence, Finding, Proposal
from grading.exactness import Comparison, Excerpt, compare
from grading.resolver.junk import usable_text
from truthlock.core.grades import SCALE, Stance

_TYPOGRAPHY = str.maketrans("‘’“”–—−‑", "''\"\"----")
_VISIBLE = re.compile(r"[^\s\x00-\x1f\u00ad\u200b\ufeff]")


@dataclass(frozen=True, eq=False)
class Witness:
    """A usable passage, with what the grader made of it."""

    case: Case
    evidence: Evidence
    excerpt: Excerpt
    finding: Finding | None
    """None where the grader's quote is not in the passage."""

    @property
    def stance(self) -> Stance:
        return self.finding.stance if self.finding else Stance.NEUTRAL

    @property
    def rank(self) -> int:
        return self.evidence.rank

    @property
    def currency(self) -> Currency:
        return self.case.currency(self.evidence)

    @property
    def counts(self) -> bool:
        """Whether it is in force, or the rules let it stand as if it were."""
        return self.case.rules.counts_as_current(self.currency)

    @property
    def name(self) -> str:
        """How an explanation refers to it."""
        evidence = self.evidence
        revision = f", revision {evidence.stamp.revision}" if evidence.stamp.revision else ""
        return f"“{evidence.title or evidence.source}” ({evidence.tier}{revision})"

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.case.claim, [self.excerpt])


def fault_in(proposal: Proposal, case: Case) -> str | None:
    """Say what makes the proposal unusable as a whole, if anything does."""
    if proposal.grade not in SCALE:
        return f"The grader proposed “{proposal.grade}”, which is not a grade on the scale."
    if not 0 <= proposal.support <= 1:  # NaN fails this too.
        return f"The grader gave a support of {proposal.support}, which is not between 0 and 1."
    given, shown = Counter(each.evidence for each in proposal.findings), {each.id for each in case.evidence}
    for ids, fault in (
        (shown - set(given), "gave no finding for"),
        (set(given) - shown, "gave a finding for a passage that it was not shown:"),
        ({each for each, count in given.items() if count > 1}, "gave more than one finding for"),
    ):
        if ids:
            return f"The grader {fault} {', '.join(sorted(ids)[:5])}."
    return None


def admit(proposal: Proposal, case: Case) -> Iterator[Witness]:
    """Yield a witness for each passage that is not empty or junk, highest rank first."""
    findings = {finding.evidence: finding for finding in proposal.findings}
    for evidence in sorted(case.evidence, key=lambda each: each.rank):
        if text := usable_text(evidence.passage.text):
            finding = findings[evidence.id]
            quote = literal_quote(finding.quote, evidence.passage.text, starting_before=len(text))
            stands = quote or finding.stance is Stance.NEUTRAL
            excerpt = Excerpt(replace(evidence.passage, text=text), evidence.title)
            yield Witness(case, evidence, excerpt, replace(finding, quote=quote) if stands else None)


def literal_quote(quote: str, text: str, *, starting_before: int) -> str:
    """Return the quote as the text has it, or nothing. Only spacing and the style of dashes and quotes may differ."""
    if not re.search(r"\w", quote):
        return ""
    if 0 <= text.find(quote.strip()) < starting_before:
        return quote.strip()
    places = [found.start() for found in _VISIBLE.finditer(text)]
    wanted = "".join(_VISIBLE.findall(quote)).translate(_TYPOGRAPHY)
    at = "".join(text[place] for place in places).translate(_TYPOGRAPHY).find(wanted)
    if at < 0 or places[at] >= starting_before:
        return ""
    return text[places[at] : places[at + len(wanted) - 1] + 1]
