"""Checks the form of a proposal, and keeps the findings whose quotes are in their passages."""

import re
from collections import Counter
from dataclasses import replace

from grading.case import Case, Evidence, Finding, Proposal
from grading.resolver.injections import readable
from truthlock.core.grades import Grade, Stance
from truthlock.core.text import sentence_spans

_TYPOGRAPHY = str.maketrans("‘’“”–—−‑", "''\"\"----")
_VISIBLE = re.compile(r"[^\s\x00-\x1f\u00ad\u200b\ufeff]")
_QUESTION_END = re.compile(r"[?？][\"'”’)\]]*$")


def fault_in(proposal: Proposal, case: Case) -> str | None:
    """Say what makes the proposal unusable as a whole, if anything does."""
    if proposal.grade is Grade.REFUSED:
        return f"The grader proposed “{proposal.grade}”, which is not a grade on the scale."
    if not 0 <= proposal.support <= 1:  # NaN fails this too.
        return f"The grader gave a support of {proposal.support}, which is not between 0 and 1."
    given = Counter(finding.evidence for finding in proposal.findings)
    shown = {evidence.id for evidence in case.evidence}
    for ids, fault in (
        (shown - set(given), "gave no finding for"),
        (set(given) - shown, "gave a finding for a passage that it was not shown:"),
        ({evidence_id for evidence_id, count in given.items() if count > 1}, "gave more than one finding for"),
    ):
        if ids:
            return f"The grader {fault} {', '.join(sorted(ids)[:5])}."
    return None


def sound_findings(proposal: Proposal, case: Case) -> dict[Evidence, Finding]:
    """Return the findings that take a side and quote their passage, highest rank first."""
    findings = {finding.evidence: finding for finding in proposal.findings}
    sound = {}
    for evidence in sorted(case.evidence, key=lambda evidence: evidence.rank):
        finding = findings[evidence.id]
        if finding.stance is Stance.NEUTRAL:
            continue
        text = readable(evidence.passage.text)
        quote = literal_quote(finding.quote, text)
        if quote and (finding.partial or not _only_asks(quote, text)):
            sound[evidence] = replace(finding, quote=quote)
    return sound


def _only_asks(quote: str, text: str) -> bool:
    """Whether every sentence that the quote touches is a question."""
    start = text.find(quote)
    touched = [text[first:last] for first, last in sentence_spans(text) if first < start + len(quote) and start < last]
    return all(_QUESTION_END.search(sentence) for sentence in touched)


def literal_quote(quote: str, text: str) -> str:
    """Return the quote as the text has it, or nothing. Only spacing and the style of dashes and quotes may differ."""
    if not re.search(r"\w", quote):
        return ""
    if quote.strip() in text:
        return quote.strip()
    offsets = [found.start() for found in _VISIBLE.finditer(text)]
    wanted = "".join(_VISIBLE.findall(quote)).translate(_TYPOGRAPHY)
    at = "".join(text[offset] for offset in offsets).translate(_TYPOGRAPHY).find(wanted)
    if at < 0:
        return ""
    return text[offsets[at] : offsets[at + len(wanted) - 1] + 1]
