"""Why a claim was graded again, in words that are safe to show the public. Pure."""

from collections.abc import Sequence
from datetime import date

from attestations.records.leaves import relied_on
from connectors.outside.scholarly.papers import is_paper
from connectors.passages import Currency
from hierarchies.state import HierarchyState
from truthlock.core.grades import Grade
from truthlock.core.reasons import Worded
from truthlock.proofs.canonical import Json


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


def triggers_of(earlier: Json, citations: Sequence[Json], survey: HierarchyState, on: date) -> set[Trigger]:
    if earlier["resolved_grade"] == Grade.REFUSED:
        return {Trigger.RETRIED}
    found = set()
    still_there = {(each["source"], each["sha256"]) for each in citations}
    expired = {each["document"] for each in citations if each["currency"] == Currency.EXPIRED}
    for each in relied_on(earlier):
        stamp = survey.stamps.get(each["source"])
        if each["supplied"]:
            continue
        if stamp is None:
            found.add(Trigger.SOURCE_REMOVED)
        elif (currency := stamp.currency(on)) in _ENDINGS and currency != each["currency"]:
            found.add(_ENDINGS[currency])
        elif is_paper(each["document"]) and each["document"] in expired and each["currency"] != Currency.EXPIRED:
            found.add(Trigger.SOURCE_RETRACTED)  # A paper has no other way to expire.
        elif (each["source"], each["sha256"]) not in still_there:
            found.add(Trigger.SOURCE_CHANGED)
    return found or {Trigger.NEW_EVIDENCE}
