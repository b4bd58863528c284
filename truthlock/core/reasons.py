"""Why a claim has its grade, and why it is flagged. These codes are signed, so none is ever renamed or removed."""

from enum import StrEnum
from typing import Self


class Worded(StrEnum):
    """A stable code with a sentence for people. The sentence is public, so it never quotes a source."""

    words: str

    def __new__(cls, code: str, words: str = "") -> Self:
        member = str.__new__(cls, code)
        member._value_ = code
        member.words = words
        return member


class Reason(Worded):
    STATED_IN_SOURCE = "stated_in_source", "A source in force states this."

    WEAK_SUPPORT = "weak_support", "A source backs this, but not closely enough to verify it."
    CAPPED_TIER = "capped_tier", "The source that backs this is not trusted to verify a claim."
    UNKNOWN_SCOPE = "unknown_scope", "The source that backs this is for some cases only, and this may not be one."
    DERIVED_VALUE = "derived_value", "A source backs this, but a value is rounded or derived."
    COMBINED_PASSAGES = "combined_passages", "Several passages back this together, and none does alone."

    NO_EVIDENCE = "no_evidence", "No source was found that says this."
    INSUFFICIENT_SUPPORT = "insufficient_support", "A source bears on this, but too weakly to back it."
    FUTURE_SOURCE = "future_source", "Only a source that is not yet in force says this."
    SUPERSEDED_SOURCE = "superseded_source", "Only a superseded source says this."
    EXPIRED_SOURCE = "expired_source", "Only an expired source says this."
    UNDATED_SOURCE = "undated_source", "Only an undated source says this."
    SOURCES_DISAGREE = "sources_disagree", "The sources disagree about this."
    VALUE_NOT_FOUND = "value_not_found", "A number, date, name or quotation in this is not in the source."
    DOUBTFUL_READING = "doubtful_reading", "The source may have been misread in this place."
    OTHER_SUBJECT = "other_subject", "The source says this of another model, part or name."
    CONDITION_DROPPED = "condition_dropped", "The source says this only under a condition that is left out."
    QUOTE_NOT_FOUND = "quote_not_found", "The grader relied on words that are not in the source."
    MISQUOTED = "misquoted", "A quotation in this is not on the page that it links to."
    UNSOUND_CITATION = "unsound_citation", "A work that this cites does not exist, or has been retracted."
    INCONSISTENT_VERDICT = "inconsistent_verdict", "The grader's findings do not bear out its grade."

    UNCERTAIN_LOCATION = "uncertain_location", "The answer may depend on exactly where the address is."
    ADDRESS_NOT_FOUND = "address_not_found", "The address could not be found."
    ADDRESS_AMBIGUOUS = "address_ambiguous", "The address matches more than one place."
    ADDRESS_MISMATCH = "address_mismatch", "The only match for the address is another address."
    RECORD_UNRESOLVED = "record_unresolved", "The official map gives no single answer for this place."
    BEYOND_RECORD = "beyond_record", "This says more than the official record answers."
    PROPERTY_DIFFERS = "property_differs", "The answer for the address's point does not hold for all of the property."

    CONTRADICTED_BY_SOURCE = "contradicted_by_source", "A source in force says otherwise."
    OVERRULED = "overruled", "A source backs this, but a higher-ranked source says otherwise."
    VALUE_MISMATCH = "value_mismatch", "A source in force gives another value."
    WRONG_ARITHMETIC = "wrong_arithmetic", "The arithmetic in this is wrong."

    CONNECTOR_UNAVAILABLE = "connector_unavailable", "A source that could decide this was out of reach."
    MODEL_UNAVAILABLE = "model_unavailable", "No model was available to check this."
    GRADER_FAILED = "grader_failed", "The grader gave no usable verdict."
    MODEL_DECLINED = "model_declined", "The model or its provider declined to check this."
    UNSUPPORTED_LANGUAGE = "unsupported_language", "The grader does not know this language."
    UNREAD_SOURCE = "unread_source", "A higher-ranked source has text that was set aside unread."
    CLAIM_TOO_LONG = "claim_too_long", "This is too long to be checked as one claim."

    NOT_VERIFIABLE = "not_verifiable", "This is not the kind of statement that can be checked."
    REVIEWER_RULING = "reviewer_ruling", "A reviewer ruled on this."
    INVALIDATED = "invalidated", "The record was withdrawn."


class Flag(Worded):
    """Why a person should look at a claim, whatever its grade."""

    NO_REVISION = "no_revision", "Its source names no revision."
    SAME_TIER_CONFLICT = "same_tier_conflict", "Sources of equal rank disagree."
    CROSS_TIER_CONFLICT = "cross_tier_conflict", "Sources of different rank disagree."
    UNPROVEN_CONTRADICTION = "unproven_contradiction", "The evidence does not bear out the contradiction."
    RULING_LAPSED = "ruling_lapsed", "The evidence has changed since a reviewer raised its grade."


class Remark(Worded):
    """What is wrong with an answer, though the claim that it is made on passes."""

    MISSING_WARNING = "missing_warning", "The source gives this step with a warning that the answer leaves out."
    WRONG_CITATION = "wrong_citation", "It cites a document that does not back it."
    OFF_TOPIC = "off_topic", "The answer does not address the question."


AGENT_FAILURES = (Reason.MODEL_UNAVAILABLE, Reason.GRADER_FAILED)
"""The reasons for a refusal that asking again later may resolve."""
