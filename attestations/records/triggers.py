"""Why a claim was graded again, in words that are safe to show the public. Pure."""

from collections.abc import Sequence
from datetime import date

from attestations.records.leaves import relied_on
from connectors.outside.scholarly.papers import is_paper
from connectors.passages import Currency
from hierarchies.state import HierarchyState
from truthlock.core.grades import Grade
from truthlock.core.leaf_types import CitationJson, ClaimJson
from truthlock.core.reasons import Worded


class Trigger(Worded):
    SOURCE_SUPERSEDED = "source_superseded", "A source that it relied on was superseded."
    SOURCE_EXPIRED = "source_expired", "A source that it relied on expired."
    SOURCE_RETRACTED = "source_retracted", "A paper that it relied on was retracted."
    SOURCE_CHANGED = "source_changed", "A source that it relied on was changed."
    SOURCE_REMOVED = "source_removed", "A source that it relied on was removed."
    NEW_EVIDENCE = "new_evidence", "The sources now hold other evidence."
    RETRIED = "retried", "A claim that could not be checked was tried again."
    RULES_CHANGED = "rules_changed", "It was graded again under newer rules or graders."
    REQUESTED = "requested", "It was graded again on request."


_ENDINGS = {Currency.SUPERSEDED: Trigger.SOURCE_SUPERSEDED, Currency.EXPIRED: Trigger.SOURCE_EXPIRED}


def triggers_of(earlier: ClaimJson, citations: Sequence[CitationJson], state: HierarchyState, on: date) -> set[Trigger]:
    """Compare what a claim's earlier leaf relied on with the citations that have now been gathered for it."""
    if earlier["resolved_grade"] == Grade.REFUSED:
        return {Trigger.RETRIED}
    triggers = set()
    still_there = {(cited["source"], cited["sha256"]) for cited in citations}
    expired = {cited["document"] for cited in citations if cited["currency"] == Currency.EXPIRED}
    for cited in relied_on(earlier):
        if cited["supplied"]:
            continue
        validity = state.stamps.get(cited["source"])
        if validity is None:
            triggers.add(Trigger.SOURCE_REMOVED)
            continue
        currency = validity.currency(on)
        has_just_expired = cited["document"] in expired and cited["currency"] != Currency.EXPIRED
        if currency in _ENDINGS and currency != cited["currency"]:
            triggers.add(_ENDINGS[currency])
        elif has_just_expired and is_paper(cited["document"]):
            triggers.add(Trigger.SOURCE_RETRACTED)  # A paper has no other way to expire.
        elif (cited["source"], cited["sha256"]) not in still_there:
            triggers.add(Trigger.SOURCE_CHANGED)
    return triggers or {Trigger.NEW_EVIDENCE}
