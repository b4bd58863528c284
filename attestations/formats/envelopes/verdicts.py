"""A record's grades and stances, in gtv's words. Pure."""

from attestations.api import schemas
from connectors.passages import Currency
from truthlock.core.grades import Grade, Stance, answer_grade
from truthlock.core.reasons import Reason
from truthlock.proofs.attested import CONFIDENCE_BANDS, UNSCORED_VERDICTS
from truthlock.proofs.envelopes import Verdict


def counts_as(claim: schemas.Claim, record: schemas.Verification) -> Grade:
    """An envelope or credential is read without the record, so a stale, flagged or historical claim does not pass."""
    is_in_doubt = claim.stale or claim.needs_review or record.historical
    return Grade.UNCONFIRMED if claim.grade.passes and is_in_doubt else claim.grade


def grade_of(record: schemas.Verification) -> Grade | None:
    return Grade.REFUSED if record.invalidated else answer_grade(counts_as(claim, record) for claim in record.claims)


def deciding_claims(record: schemas.Verification) -> list[schemas.Claim]:
    grade = grade_of(record)
    return [claim for claim in record.claims if grade in (None, counts_as(claim, record))]


def confidence_of(record: schemas.Verification) -> float:
    """The grader's lowest support, held within its grade's band, so that no threshold confuses the two grades."""
    grade = grade_of(record)
    if grade is None or not grade.passes:
        return 0
    least, most = CONFIDENCE_BANDS[grade]
    support = min(claim.support or 0 for claim in record.claims if claim.grade.passes)
    return round(min(max(support, least), most), 2)


def verdict_of(record: schemas.Verification, min_confidence: float) -> Verdict:
    grade = grade_of(record)
    claims = deciding_claims(record)
    if record.invalidated:
        return "UNVERIFIED"
    if grade is None:
        named = [UNSCORED_VERDICTS[claim.type] for claim in claims if claim.type in UNSCORED_VERDICTS]
        return named[0] if named else "OUT_OF_SCOPE"
    if grade == Grade.REFUSED:
        return "OUT_OF_SCOPE"
    if grade == Grade.CONTRADICTED or any(claim.reason == Reason.SOURCES_DISAGREE for claim in claims):
        return "CONTESTED"
    return "VERIFIED" if grade.passes and confidence_of(record) >= min_confidence else "UNVERIFIED"


def stance_of(evidence: schemas.Evidence, claim: schemas.Claim, record: schemas.Verification) -> str:
    """Readers go by stances. So a passage that took a side, but is outranked or out of force, only qualifies."""
    if evidence.stance == Stance.NEUTRAL:
        return "NEUTRAL"
    in_force = evidence.currency in (Currency.IN_FORCE, Currency.UNDATED)
    if evidence.stance == Stance.CONTRADICTS:
        return "REFUTES" if in_force and not claim.grade.passes else "QUALIFIES"
    if counts_as(claim, record).passes:  # A loosened rule may have let it pass on a superseded source.
        return "SUPPORTS" if in_force or claim.reason == Reason.SUPERSEDED_SOURCE else "QUALIFIES"
    return "SUPPORTS" if in_force and claim.reason == Reason.SOURCES_DISAGREE else "QUALIFIES"


def rationale_of(record: schemas.Verification, min_confidence: float) -> str:
    """It quotes no source, and no operator."""
    grade = grade_of(record)
    claims = deciding_claims(record)
    cited = []
    for claim in claims:
        cited += [evidence for evidence in claim.evidence if evidence.stance != Stance.NEUTRAL]
    has_unscored = any(claim.grade == Grade.NOT_APPLICABLE for claim in record.claims)
    notes = {
        "The record is stale: its sources or rules have changed since it was graded.": record.stale,
        f"It was graded as of {record.as_of}, and says nothing of today.": record.historical,
        "It was graded as a reply to a question, and holds only for that question.": record.question,
        "It was graded after earlier turns of a conversation, which are not shown.": record.history,
        "It was graded for one domain or case, and any source that is for others was left out.": record.scope,
        "It is flagged for review.": any(claim.needs_review for claim in record.claims),
        "Part of it cannot be checked, and the verdict leaves that part out.": grade is not None and has_unscored,
        "It rests on evidence that the caller supplied.": any(evidence.supplied for evidence in cited),
        "The organization has loosened its rules.": record.loosened,
        "Its confidence is below the least that counts as VERIFIED.": 0 < confidence_of(record) < min_confidence,
    }
    reasons = dict.fromkeys(claim.reason.words for claim in claims)
    lead = f"{(grade or Grade.NOT_APPLICABLE).replace('_', ' ').capitalize()}."
    return " ".join([lead, *reasons, *(note for note, applies in notes.items() if applies)])
