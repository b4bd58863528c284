"""The form of a grader's reply. It is used only if it is about that request, and all of it holds up."""

from typing import Literal

from pydantic import Field

from connectors.llm.replies import ReplyModel, UnusableReplyError, schema_of
from grading.case import Evidence, Finding, Proposal
from grading.exactness.calculations import MOST_CALCULATIONS
from grading.graders.llm.prompt import GradingRequest
from grading.resolver.injections import readable
from grading.resolver.validation import literal_quote
from truthlock.core.grades import Grade, Stance
from truthlock.core.reasons import Reason
from truthlock.core.text import STOP_WORDS, words
from truthlock.proofs.canonical import Json


class _Finding(ReplyModel):
    passage: str
    stance: Literal["states", "supports", "contradicts"]
    quote: str


class _Verdict(ReplyModel):
    """The findings come first, so that a model has read the passages before it grades."""

    claim: str
    findings: list[_Finding]
    neutral: list[str]
    calculations: list[str]
    explanation: str
    grade: Literal["verified", "supported", "unconfirmed", "contradicted", "not_applicable"]
    reason: Literal[
        "stated_in_source",
        "derived_value",
        "combined_passages",
        "weak_support",
        "value_mismatch",
        "contradicted_by_source",
        "no_evidence",
        "insufficient_support",
        "other_subject",
        "condition_dropped",
        "not_verifiable",
    ]
    type: str
    support: float = Field(ge=0, le=1)


class GraderReply(ReplyModel):
    request_id: str
    verdicts: list[_Verdict]


def pinned_schema(request: GradingRequest) -> Json:
    """Return the form's schema, narrowed to this request's ids and numbers."""
    schema = schema_of(GraderReply)
    schema["properties"]["request_id"]["enum"] = [request.data["request_id"]]
    verdicts = schema["properties"]["verdicts"]
    verdicts |= {"minItems": len(request.cases), "maxItems": len(request.cases)}
    fields = verdicts["items"]["properties"]
    fields["claim"]["enum"] = list(request.cases)
    ids = [passage["id"] for passage in request.data["passages"]]
    for name in ("findings", "neutral"):
        fields[name]["maxItems"] = len(ids)
    fields["calculations"]["maxItems"] = MOST_CALCULATIONS
    if ids:
        fields["findings"]["items"]["properties"]["passage"]["enum"] = ids
        fields["neutral"]["items"]["enum"] = ids
    return schema


def proposals_in(reply: GraderReply, request: GradingRequest) -> list[Proposal]:
    if reply.request_id != request.data["request_id"]:
        raise UnusableReplyError("its request_id was not the one given")
    if sorted(verdict.claim for verdict in reply.verdicts) != sorted(request.cases):
        raise UnusableReplyError(f"it did not have exactly one verdict for each of {', '.join(request.cases)}")
    verdicts = {verdict.claim: verdict for verdict in reply.verdicts}
    return [_proposal(verdicts[claim_id], passages) for claim_id, passages in request.passages.items()]


def _proposal(verdict: _Verdict, passages: dict[str, list[Evidence]]) -> Proposal:
    if sorted([*(finding.passage for finding in verdict.findings), *verdict.neutral]) != sorted(passages):
        raise UnusableReplyError(f"its verdict on {verdict.claim} did not place each of that claim's passages once")
    findings = [_finding(finding, evidence) for finding in verdict.findings for evidence in passages[finding.passage]]
    neutral = [evidence for passage_id in verdict.neutral for evidence in passages[passage_id]]
    findings += [Finding(evidence.id, Stance.NEUTRAL) for evidence in neutral]
    return Proposal(
        Grade(verdict.grade),
        Reason(verdict.reason),
        verdict.explanation.replace("\0", " "),
        verdict.support,
        tuple(findings),
        tuple(verdict.calculations),
        verdict.type,
    )


def _finding(finding: _Finding, evidence: Evidence) -> Finding:
    """The resolver would only set a misquoted finding aside. Were it an objection, the claim could then pass."""
    text = readable(evidence.passage.text)
    if not (quote := literal_quote(finding.quote, text)):
        raise UnusableReplyError(f"its quote from {finding.passage} was not copied exactly from that passage's text")
    if finding.stance == "contradicts":
        return Finding(evidence.id, Stance.CONTRADICTS, quote)
    if not _says_something(quote, text):
        raise UnusableReplyError(f"its quote from {finding.passage} was too short to say anything")
    return Finding(evidence.id, Stance.SUPPORTS, quote, partial=finding.stance == "supports")


def _says_something(quote: str, text: str) -> bool:
    """Any passage has "the" and "e" in it. Some scripts have no spaces, so a few letters of those will do."""
    is_unspaced = len(quote) > 2 and any(letter.isalpha() and not letter.isascii() for letter in quote)
    return is_unspaced or quote == text.strip() or bool(set(words(quote)).intersection(words(text)) - STOP_WORDS)
