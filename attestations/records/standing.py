"""The standing of a verification: the one answer that the API, the pages, exports and reliance all give."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Max
from django.utils import timezone
from pydantic import TypeAdapter

from attestations.models import Attestation, FreshnessEntry, Regrade, SigningKey
from attestations.records.freshness import Freshness
from attestations.records.standards import regradable
from connectors.models import Rereading
from hierarchies.spec import HIERARCHY
from hierarchies.state import state_on
from orgs import availability
from orgs.config import Section, SpecT, Version, already_read
from orgs.jobs import notifications
from orgs.jobs.queue import enqueue
from orgs.scope import ScopeError, current_org_id
from truthlock.core.errors import ConflictError, NotFoundError
from truthlock.core.grades import Grade, answer_grade
from truthlock.core.leaf_types import ClaimJson, RemarkJson
from truthlock.core.reasons import Flag, Reason

_HEAD = """
    SELECT {columns}, entry.id AS entry_id, entry.freshness,
        {hierarchy_id} AS hierarchy_id, {section_id} AS section_id,
        EXISTS (SELECT 1 FROM attestations_signingkey WHERE org_id = head.org_id AND status = 'revoked') AS any_revoked,
        EXISTS (SELECT 1 FROM attestations_regrade WHERE org_id = head.org_id) AS any_regrade,
        EXISTS (SELECT 1 FROM connectors_rereading WHERE org_id = head.org_id) AS any_rereading
    FROM attestations_freshnessentry entry JOIN attestations_attestation head ON head.id = entry.attestation_id
    WHERE entry.org_id = %(org)s AND entry.verification_id = %(verification)s AND entry.made_at <= %(at)s
    ORDER BY entry.id DESC LIMIT 1
"""
_COLUMNS_TO_DECIDE = "head.id, head.org_id, head.cause, head.log_index, head.leaves"
_ALL_COLUMNS = f"""{_COLUMNS_TO_DECIDE}, head.verification_id,
    head.created_at, head.supersedes_id, head.verify_code, head.signed_bytes, head.signature"""
_END_OF_TIME = datetime.max.replace(tzinfo=UTC)
_FRESHNESS = TypeAdapter(dict[str, Freshness])


class _HeadRow(NamedTuple):
    """What `_HEAD` selects with `_COLUMNS_TO_DECIDE`. JSON comes as text, and so do ids on SQLite."""

    id: UUID | str
    org_id: UUID | str
    cause: str
    log_index: int
    leaves: str
    entry_id: int
    freshness: str
    hierarchy_id: UUID | str | None
    section_id: UUID | str | None
    any_revoked: bool
    any_regrade: bool
    any_rereading: bool


@dataclass(frozen=True)
class ClaimStanding:
    leaf: ClaimJson
    stale: bool
    invalidated: bool

    @property
    def id(self) -> str:
        return self.leaf["id"]

    @property
    def grade(self) -> Grade:
        return Grade.REFUSED if self.invalidated else Grade(self.leaf["grade"])

    @property
    def reason(self) -> Reason:
        return Reason.INVALIDATED if self.invalidated else Reason(self.leaf["reason"])

    @property
    def remarks(self) -> list[RemarkJson]:
        """A ruling clears a claim's remarks. A leaf of release 1.0.0 has none."""
        return [] if self.invalidated or self.leaf["ruling"] else self.leaf.get("remarks", [])

    @property
    def flags(self) -> list[Flag]:
        return [] if self.invalidated else [Flag(flag) for flag in self.leaf["flags"]]


@dataclass(frozen=True)
class Standing:
    head: Attestation
    freshness: dict[str, Freshness]
    stale_claims: frozenset[str]
    revoked: bool = False
    """Whether a key that signed its chain has been revoked."""
    awaiting_regrade: frozenset[str] = frozenset()
    """The stale claims that are to be graded again even if their evidence is the same."""

    @classmethod
    def as_signed(cls, attestation: Attestation) -> "Standing":
        """What one attestation of a chain says, whatever has happened since. Nothing may be relied on by it."""
        return cls(attestation, {}, frozenset())

    @cached_property
    def claims(self) -> list[ClaimStanding]:
        return [ClaimStanding(leaf, leaf["id"] in self.stale_claims, self.invalidated) for leaf in self.head.claims]

    @property
    def invalidated(self) -> bool:
        """A record whose signature proves nothing counts as one that was withdrawn."""
        return self.head.is_final or self.revoked

    @property
    def historical(self) -> bool:
        return self.head.header["historical"]

    @property
    def stale(self) -> bool:
        return bool(self.stale_claims)

    @property
    def flagged(self) -> bool:
        return any(claim.flags for claim in self.claims)

    @property
    def grade(self) -> Grade | None:
        return Grade.REFUSED if self.invalidated else answer_grade(claim.grade for claim in self.claims)

    def claim(self, claim_id: UUID | str) -> ClaimStanding:
        for claim in self.claims:
            if claim.id == str(claim_id):
                return claim
        raise NotFoundError("There is no such claim.")


def standing_of(verification_id: UUID, at: datetime | None = None) -> Standing | None:
    """Return the standing now, or at a past time. There is none before the first attestation."""
    sql = _HEAD.format(columns=_ALL_COLUMNS, hierarchy_id=HIERARCHY.newest_id_sql, section_id="NULL")
    head: Any = Attestation.objects.first_by_sql(sql, verification=UUID(str(verification_id)), at=at or _END_OF_TIME)
    if head is None:
        return None
    with already_read({HIERARCHY: head.hierarchy_id}):
        return _standing_of_head(head, row=head, at=at)


def standing_with(section: Section[SpecT], verification_id: UUID) -> tuple[Standing, Version[SpecT]] | None:
    """Return the standing now and a section's current version, in one query.

    This is for deciding on claims, which happens far more often than anything else. The head has no signature.
    """
    verification_id = UUID(str(verification_id))
    sql = _HEAD.format(
        columns=_COLUMNS_TO_DECIDE, hierarchy_id=HIERARCHY.newest_id_sql, section_id=section.newest_id_sql
    )
    values = Attestation.objects.values_by_sql(sql, verification=verification_id, at=_END_OF_TIME)
    if values is None:
        return None
    row = _HeadRow(*values)
    if UUID(str(row.org_id)) != current_org_id():
        raise ScopeError("A query selected an attestation of another organization.")
    head = Attestation(
        id=UUID(str(row.id)),
        org_id=current_org_id(),
        verification_id=verification_id,
        cause=row.cause,
        log_index=row.log_index,
        leaves=json.loads(row.leaves),
    )
    head.entry_id = row.entry_id
    with already_read({HIERARCHY: row.hierarchy_id, section: row.section_id}):
        return _standing_of_head(head, row, None), section.current()


def _standing_of_head(head: Attestation, row: _HeadRow, at: datetime | None) -> Standing:
    regrade = Regrade.latest(at) if row.any_regrade else None
    heads = {head: _FRESHNESS.validate_json(row.freshness)}
    return _standings(heads, at, regrade, may_be_revoked=row.any_revoked, may_be_reread=row.any_rereading)[0]


def standings_of(verification_ids: Collection[UUID]) -> dict[UUID, Standing]:
    """Return the standing now of each that is signed, in as many queries for a page of records as for one."""
    latest = (
        FreshnessEntry.objects.filter(verification__in=verification_ids).values("verification").annotate(last=Max("id"))
    )
    heads = {}
    for entry in FreshnessEntry.objects.filter(pk__in=latest.values("last")).select_related("attestation"):
        entry.attestation.entry_id = entry.id
        heads[entry.attestation] = _FRESHNESS.validate_python(entry.freshness)
    standings = _standings(heads, None, Regrade.latest())
    return {standing.head.verification_id: standing for standing in standings}


def _standings(
    heads: dict[Attestation, dict[str, Freshness]],
    at: datetime | None,
    regrade: Regrade | None,
    *,
    may_be_revoked: bool = True,
    may_be_reread: bool = True,
) -> list[Standing]:
    revoked = _with_revoked_key(heads) if may_be_revoked else set()
    live = [head for head in heads if not (head.is_final or head in revoked or head.header["historical"])]
    # No two records share a claim's id, so all are judged at once.
    freshness: dict[str, Freshness] = {}
    for head in live:
        freshness |= heads[head]
    stale = _stale(freshness, at, may_be_reread=may_be_reread) if freshness else frozenset()
    due = frozenset(claim for head in live for claim in _awaiting_regrade(head, heads[head], regrade))
    stale |= due
    return [
        Standing(head, claims, stale.intersection(claims), head in revoked, due.intersection(claims))
        for head, claims in heads.items()
    ]


def _awaiting_regrade(head: Attestation, freshness: dict[str, Freshness], regrade: Regrade | None) -> list[str]:
    asked = (regrade.pk, regrade.standard) if regrade else (0, "")
    return [claim for claim, basis in regradable(head.claims, freshness).items() if basis.grading.is_due(*asked)]


def is_stale_on_any_tier(freshness: Freshness) -> bool:
    """Whether anything that a reviewer would be shown has changed, below the deciding tier too."""
    return bool(_stale({"": freshness.on_every_tier()}, None))


def _stale(freshness: dict[str, Freshness], at: datetime | None, *, may_be_reread: bool = True) -> frozenset[str]:
    now = at or timezone.now()
    hierarchy = HIERARCHY.current(at)
    sources = state_on(hierarchy, now.date())
    max_age = timedelta(hours=hierarchy.spec.outside_evidence_max_age_hours)
    down = availability.still_down({name for basis in freshness.values() for name in basis.awaiting}, at)
    since = min(basis.gathered_at for basis in freshness.values())
    reread = list(Rereading.objects.filter(at__range=(since, now)).values_list("key", "at")) if may_be_reread else []

    def is_stale(basis: Freshness) -> bool:
        if basis.is_stale(sources, now, max_age, down):
            return True
        return any(basis.predates(sources, key, reread_at) for key, reread_at in reread)

    return frozenset(claim_id for claim_id, basis in freshness.items() if is_stale(basis))


def signed_standing(verification_id: UUID) -> Standing:
    standing = standing_of(verification_id)
    if standing is None:
        raise ConflictError("The verification has no attestation yet.", code="unfinished")
    return standing


def refresh_if_stale(standing: Standing, wait: float = 0) -> Standing:
    """Ask for a stale record to be refreshed, and give that up to `wait` seconds."""
    if not standing.stale:
        return standing
    verification_id = standing.head.verification_id
    enqueue("refresh", verification_id, interactive=wait > 0)
    if not wait:
        return standing
    return notifications.wait_for(
        lambda: signed_standing(verification_id), lambda latest: not latest.stale, wait, verification_id
    )


def _with_revoked_key(heads: Collection[Attestation]) -> set[Attestation]:
    """Return those whose chain, up to themselves, has a link that a revoked key signed."""
    kids = set(SigningKey.objects.filter(status=SigningKey.Status.REVOKED).values_list("kid", flat=True))
    if not kids:
        return set()
    head_of = {head.verification_id: head for head in heads}
    return {
        head_of[link.verification_id]
        for link in Attestation.objects.filter(verification__in=list(head_of)).defer("leaves")
        if link.statement["key_id"] in kids and link.log_index <= head_of[link.verification_id].log_index
    }


def chain_of(head: Attestation) -> list[Attestation]:
    """Return the chain up to an attestation, oldest first."""
    links = sorted(Attestation.objects.filter(verification=head.verification_id), key=lambda link: link.log_index)
    return [link for link in links if link.log_index <= head.log_index]
