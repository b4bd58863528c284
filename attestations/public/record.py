"""What the public may see of a record.

It holds no word of a source, of what may quote one, or of the conversation.
"""

from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Literal, Self
from uuid import UUID

from pydantic import BaseModel, Field

from attestations import signing
from attestations.config import RECORDS
from attestations.models import Attestation
from attestations.public.anchors import PublicAnchor, public_anchors
from attestations.records import history
from attestations.records.codes import normalize
from attestations.records.leaves import relied_on
from attestations.records.standing import ClaimStanding, chain_of, refresh_if_stale, standing_of
from attestations.records.tree import RecordTree
from attestations.records.wording import AnswerWording
from claims.submission import has_conversation
from claims.texts import Texts
from orgs.labels import LABELS, Labels
from orgs.organizations import current_org
from truthlock.core.errors import NotFoundError
from truthlock.core.grades import Grade
from truthlock.core.reasons import Reason
from truthlock.proofs.errors import ProofError, UntrustedIssuerError
from truthlock.proofs.schemas import Cause

Match = Literal["exact", "apart_from_spacing", "different", "erased"]
SignatureState = Literal["valid", "revoked", "invalid"]

_UNKNOWN = "No public record has this code. Check it for a missing or mistyped character."


class Badge(BaseModel):
    grade: Grade
    label: str
    colour: str

    @classmethod
    def of(cls, grade: Grade, labels: Labels) -> Self:
        return cls(grade=grade, label=labels.text(grade), colour=labels.colour(grade))


class PublicClaim(Badge):
    text: str | None = Field(description="Words that an extractor added, perhaps from the question, are left out.")
    under: list[str] = Field(description="The headings and lead-ins that it stands under, outermost first.")
    reason: Reason
    reason_text: str
    stale: bool
    needs_review: bool
    supplied_evidence: bool
    was: Badge | None = Field(description="Its grade in the attestation whose code was given, if that was another.")


class Regrading(BaseModel):
    claim: int = Field(description="Its place in `claims`, from 1.")
    before: Badge
    after: Badge


class ChainLink(BaseModel):
    id: UUID
    status: history.Status
    issued_at: datetime
    cause: Cause | None
    reason: str | None
    regradings: list[Regrading]
    has_this_code: bool

    @property
    def stood_from(self) -> datetime:
        return _next_whole_second(self.issued_at)


class Signature(BaseModel):
    state: SignatureState
    issuer: str
    key_id: str
    root: str
    log_index: int
    value: str


class PublicRecord(BaseModel):
    code: str
    status: history.Status = Field(description="Of the attestation that has this code.")
    organization: str
    slug: str
    at: datetime | None
    as_of: date
    grade: Grade | None
    badge: Badge | None
    stale: bool
    historical: bool
    invalidated: bool = Field(description="Also true unless `signature.state` is `valid`.")
    is_erased: bool = Field(description="Whether its texts have been erased by now, whatever `at` is.")
    loosened: list[str]
    in_conversation: bool = Field(description="Whether it replies to a question or history, which are not public.")
    is_scoped: bool = Field(description="Whether it was graded for one case, such as a model, which is not public.")
    claims: list[PublicClaim] = Field(description="In the order of the answer.")
    chain: list[ChainLink]
    signature: Signature
    anchors: list[PublicAnchor] = Field(description="Of the last link of the chain, whose grades are the ones shown.")
    match: Match | None = None

    @property
    def is_withdrawn(self) -> bool:
        return self.chain[-1].status == "invalidated"

    @property
    def later_links(self) -> list[ChainLink]:
        own_place = next(place for place, link in enumerate(self.chain) if link.has_this_code)
        return self.chain[own_place + 1 :]


def _next_whole_second(moment: datetime) -> datetime:
    """Round up, so that asking for the standing at the time shown for an attestation finds that attestation."""
    return moment + timedelta(microseconds=-moment.microsecond % 1_000_000)


def find_by_code(typed: str) -> Attestation:
    attestation = Attestation.objects.across_orgs().filter(verify_code=normalize(typed)).first()
    if attestation is None:
        raise NotFoundError(_UNKNOWN)
    return attestation


def public_record(attestation: Attestation, at: datetime | None = None, pasted: str | None = None) -> PublicRecord:
    visibility = RECORDS.current().spec.public_page
    if visibility == "off":
        raise NotFoundError(_UNKNOWN)
    standing = standing_of(attestation.verification_id, at)
    if standing is None or standing.head.log_index < attestation.log_index:
        issued = f"{_next_whole_second(attestation.created_at):%Y-%m-%d %H:%M:%S}"
        raise NotFoundError(f"This code did not exist then. It was issued at {issued} UTC.", code="not_yet_issued")
    if at is None:
        refresh_if_stale(standing)
    org = current_org()
    labels = LABELS.current().spec
    head = standing.head
    texts = Texts(attestation.verification_id)
    shown = texts if visibility == "full" else None
    chain = chain_of(head)
    wording = AnswerWording(shown.get(head.header["response"]) if shown else None)
    signature = _signature(chain, texts)
    if signature.state != "valid":  # No grade may rest on a signature that proves nothing.
        standing = replace(standing, revoked=True)
    return PublicRecord(
        code=attestation.verify_code,
        status=history.status_of(attestation, has_successor=attestation != head),
        organization=org.name,
        slug=org.slug,
        at=at,
        as_of=head.header["as_of"],
        grade=standing.grade,
        badge=Badge.of(standing.grade, labels) if standing.grade else None,
        stale=standing.stale,
        historical=standing.historical,
        invalidated=standing.invalidated,
        is_erased=texts.get(head.header["response"]) is None,
        loosened=head.header["loosened"],
        in_conversation=has_conversation(head.header),
        is_scoped="scope" in head.header,
        claims=[
            _claim(claim, Grade(leaf["grade"]), shown, wording, labels)
            for claim, leaf in zip(standing.claims, attestation.claims, strict=True)
        ],
        chain=[
            ChainLink(
                id=link.id,
                status=history.status_of(link, has_successor=link != head),
                issued_at=link.created_at,
                cause=Cause(link.cause) if link.cause else None,
                reason=history.reason_for(link, shown),
                regradings=_regradings(before, link, labels),
                has_this_code=link == attestation,
            )
            for before, link in zip([chain[0], *chain], chain, strict=False)
        ],
        signature=signature,
        anchors=public_anchors(head.log_index, at),
        match=None if pasted is None else compare(pasted, texts.get(head.header["response"])),
    )


def compare(pasted: str, attested: str | None) -> Match:
    """A browser rewrites line ends, and people copy stray spaces, so those differences get a verdict of their own."""
    if attested is None:
        return "erased"
    if pasted == attested:
        return "exact"
    return "apart_from_spacing" if pasted.split() == attested.split() else "different"


def _claim(
    claim: ClaimStanding, under_code: Grade, texts: Texts | None, wording: AnswerWording, labels: Labels
) -> PublicClaim:
    text = texts.get(claim.leaf["text"]) if texts else None
    span = claim.leaf["start"], claim.leaf["end"]
    return PublicClaim(
        **dict(Badge.of(claim.grade, labels)),
        text=text and wording.without_borrowed_words(text, *span),
        under=list(wording.around(*span).leads),
        reason=claim.reason,
        reason_text=claim.reason.words,
        stale=claim.stale,
        needs_review=bool(claim.flags),
        supplied_evidence=any(cited["supplied"] for cited in relied_on(claim.leaf)),
        was=Badge.of(under_code, labels) if under_code != claim.grade else None,
    )


def _regradings(before: Attestation, after: Attestation, labels: Labels) -> list[Regrading]:
    regradings = []
    for number, (old, new) in enumerate(zip(before.claims, after.claims, strict=True), 1):
        if old["grade"] != new["grade"]:
            old_badge = Badge.of(Grade(old["grade"]), labels)
            new_badge = Badge.of(Grade(new["grade"]), labels)
            regradings.append(Regrading(claim=number, before=old_badge, after=new_badge))
    return regradings


def _is_as_signed(before: Attestation | None, link: Attestation) -> bool:
    """Whether the columns that the page reads say what the statement does."""
    predecessor = before and {"id": str(before.id), "sha256": before.sha256, "cause": link.cause}
    stored = {
        "id": str(link.id),
        "verification": str(link.verification_id),
        "root": RecordTree(link.leaves).root,
        "supersedes": predecessor,
    }
    return all(link.statement[name] == value for name, value in stored.items())


def _signature(chain: list[Attestation], texts: Texts) -> Signature:
    """Check the stored chain afresh: the page must not call a signature valid on the database's word."""
    head = chain[-1]
    trust = signing.trust()
    is_whole = texts.are_intact() and all(map(_is_as_signed, [None, *chain], chain))
    state: SignatureState = "valid" if is_whole else "invalid"
    try:
        for link in chain:
            trust.check(link.statement, link.signature)
    except ProofError as error:
        state = "revoked" if isinstance(error, UntrustedIssuerError) else "invalid"
    named = {name: head.statement[name] for name in ("issuer", "key_id", "root")}
    return Signature(**named, state=state, log_index=head.log_index, value=head.signature)
