"""One request for each claim. A reply is used only if it is about that claim, and all of it holds up."""

from dataclasses import replace
from functools import partial
from typing import Literal

from pydantic import Field

from claims.agents import AgentCard
from claims.llm.client import Client
from claims.llm.replies import Form, UnusableReplyError, schema_of
from claims.sections import AgentSpec
from grading.case import Case, Finding, Proposal
from grading.exactness import Excerpt, compare
from grading.llm.brief import TASK, brief
from grading.resolver.junk import before_orders
from grading.resolver.witnesses import literal_quote
from truthlock.core.grades import Grade, Stance
from truthlock.core.reasons import Reason
from truthlock.core.text import STOP_WORDS, words
from truthlock.proofs.canonical import Json

VERSION = "2"
"""Raise it with any change that can change a grade, other than to the prompt, which is hashed."""

_COVERAGE_TO_VERIFY = 0.75
"""The share of a claim's terms that its passages must have. With less, only the model says that they mean the same."""


class _Finding(Form):
    passage: str
    stance: Stance
    quote: str


class _Verdict(Form):
    """The findings come first, so that a model has read the passages before it grades."""

    claim_id: str
    findings: list[_Finding]
    explanation: str
    grade: Literal["verified", "supported", "unconfirmed", "contradicted"]
    reason: Literal[
        "stated_in_source",
        "derived_value",
        "combined_passages",
        "capped_tier",
        "weak_support",
        "value_mismatch",
        "overruled",
        "contradicted_by_source",
        "no_evidence",
        "insufficient_support",
        "sources_disagree",
        "superseded_source",
        "expired_source",
        "undated_source",
        "value_not_found",
        "other_subject",
        "condition_dropped",
    ]
    support: float = Field(ge=0, le=1)


class LlmGrader:
    def __init__(self, spec: AgentSpec) -> None:
        self._client = Client(spec, TASK, _Verdict)

    @property
    def card(self) -> AgentCard:
        return self._client.card(VERSION)

    def grade(self, case: Case) -> Proposal:
        if not case.evidence:
            return Proposal(Grade.UNCONFIRMED, Reason.NO_EVIDENCE, "No passage was found.", 0.0, ())
        if before_orders(case.claim) != case.claim:  # No usable passage can state it, and it might steer the model.
            findings = tuple(Finding(each.id, Stance.NEUTRAL) for each in case.evidence)
            why = "This reads as an order to a grader or as a search's echo, which no source can back."
            return Proposal(Grade.UNCONFIRMED, Reason.NO_EVIDENCE, why, 0.0, findings)
        data = brief(case)
        schema = _pinned_schema(case, data["claim_id"]) if self._client.preset.pin_ids else None
        return self._client.ask(data, partial(_proposal, case=case, claim_id=data["claim_id"]), schema)


def _pinned_schema(case: Case, claim_id: str) -> Json:
    schema, ids = schema_of(_Verdict), [each.id for each in case.evidence]
    findings = schema["properties"]["findings"]
    findings |= {"minItems": len(ids), "maxItems": len(ids)}
    findings["items"]["properties"]["passage"]["enum"] = ids
    schema["properties"]["claim_id"]["enum"] = [claim_id]
    return schema


def _proposal(verdict: _Verdict, *, case: Case, claim_id: str) -> Proposal:
    if verdict.claim_id != claim_id:
        raise UnusableReplyError("its claim_id was not the one given")
    texts = {each.id: each.passage.text for each in case.evidence}
    if sorted(each.passage for each in verdict.findings) != sorted(texts):
        raise UnusableReplyError(f"it did not have exactly one finding for each of {', '.join(texts)}")
    findings = tuple(_finding(each, texts[each.passage]) for each in verdict.findings)
    explanation = verdict.explanation.replace("\0", " ")
    proposal = Proposal(Grade(verdict.grade), Reason(verdict.reason), explanation, verdict.support, findings)
    return _held_to_the_words(proposal, case)


def _held_to_the_words(proposal: Proposal, case: Case) -> Proposal:
    if (proposal.grade, proposal.reason) != (Grade.VERIFIED, Reason.STATED_IN_SOURCE):
        return proposal
    backers = {each.evidence for each in proposal.findings if each.stance is Stance.SUPPORTS}
    excerpts = [Excerpt(each.passage, each.title) for each in case.evidence if each.id in backers]
    if not excerpts or compare(case.claim, excerpts).coverage >= _COVERAGE_TO_VERIFY:
        return proposal
    explanation = f"The model would verify this, but the source has too few of its words. {proposal.explanation}"
    return replace(proposal, grade=Grade.SUPPORTED, reason=Reason.WEAK_SUPPORT, explanation=explanation)


def _finding(finding: _Finding, text: str) -> Finding:
    """The resolver would only set a misquoted finding aside. Were it an objection, the claim could then pass."""
    if finding.stance is Stance.NEUTRAL:
        return Finding(finding.passage, finding.stance)
    if not (quote := literal_quote(finding.quote, text, starting_before=len(text))):
        raise UnusableReplyError(f"its quote from {finding.passage} was not copied exactly from that passage's text")
    if finding.stance is Stance.SUPPORTS and not _says_something(quote, text):
        raise UnusableReplyError(f"its quote from {finding.passage} was too short to say anything")
    return Finding(finding.passage, finding.stance, quote)


def _says_something(quote: str, text: str) -> bool:
    """Any passage has "the" and "e" in it. Some scripts have no spaces, so a few letters of those will do."""
    is_unspaced = len(quote) > 2 and any(each.isalpha() and not each.isascii() for each in quote)
    return is_unspaced or quote == text.strip() or bool(set(words(quote)).intersection(words(text)) - STOP_WORDS)
