"""Cases from a few lines of text, and graders that follow a script."""

from dataclasses import replace
from datetime import date

from connectors import reading
from connectors.passages import Validity
from grading.case import Case, Evidence, Finding, Proposal
from grading.resolver import resolve
from grading.resolver.allowed_reasons import PLAIN_REASON
from truthlock.core.grades import Grade, Stance

TODAY = date(2026, 1, 15)
IN_FORCE = Validity(effective=date(2024, 1, 1), revision="1")
SUPERSEDED = replace(IN_FORCE, superseded_on=date(2025, 1, 1))
EXPIRED = replace(IN_FORCE, expires=date(2025, 1, 1))
UNDATED = replace(IN_FORCE, effective=None)
FUTURE = replace(IN_FORCE, effective=date(2030, 1, 1))
NO_REVISION = replace(IN_FORCE, revision=None)


def source(text, rank=1, stamp=IN_FORCE, title="", **fields):
    passages = reading.read(reading.from_text(text))
    return [Evidence("", passage, "", "", title, f"Tier {rank}", rank, stamp, **fields) for passage in passages]


def in_doubt(text):
    return [replace(item, passage=replace(item.passage, in_doubt=True)) for item in source(text)]


def case_of(claim, *sources, on=TODAY, **fields):
    """A source is a text, or what `source` made of one."""
    evidence = [
        replace(item, id=f"s{number}p{at}", source=f"s{number}")
        for number, passages in enumerate(sources, 1)
        for at, item in enumerate(source(passages) if isinstance(passages, str) else passages, 1)
    ]
    return Case(claim, tuple(sorted(evidence, key=lambda item: item.rank)), on, **fields)


def whole_passage(claim, text):
    return text


def propose(
    case, grade=Grade.VERIFIED, *, support=1.0, reason=None, stances=None, quote=whole_passage, partial=False, **fields
):
    """By default, a grader that calls everything verified. `stances` maps a source to another stance."""
    findings = tuple(
        Finding(
            item.id, (stances or {}).get(item.source, Stance.SUPPORTS), quote(case.claim, item.passage.text), partial
        )
        for item in case.evidence
    )
    return Proposal(grade, reason or PLAIN_REASON[grade], "Scripted.", support, findings, **fields)


def verdict_on(claim, *sources, script=None, **fields):
    """`script` holds arguments for `propose`, and `fields` those for the case."""
    case = case_of(claim, *sources, **fields)
    return resolve(propose(case, **script or {}), case)


def outcome(verdict):
    return verdict.grade, verdict.reason, verdict.lowered_by
