"""The repair of a record's answer. The record's page and its review pages embed the card from this page."""

import re
from difflib import SequenceMatcher
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from attestations.records.standing import Standing, signed_standing, standing_of
from claims.models import Verification
from claims.submission import submitted_answer
from claims.texts import Texts
from orgs.console.pages import OrgPage
from orgs.roles import Capability
from reliance.guard import repairing
from truthlock.core.reasons import Remark

_WORD = re.compile(r"\S+|\s+")


class RepairPage(OrgPage):
    needs = {"GET": Capability.READ, "POST": Capability.READ}

    def load(self, verification_id: UUID) -> None:
        self.row = Verification.objects.find(verification_id)
        self.standing = signed_standing(verification_id)
        self.may_ask = self.can(Capability.CHECK) or self.can(Capability.ADJUDICATE)

    def get(self, request: HttpRequest) -> HttpResponse:
        head = self.standing.head
        attempt = repairing.attempt_on(head)
        repair = Verification.objects.filter(pk=repairing.repair_id(head)).first()
        standing = repair and standing_of(repair.id)
        passes = standing and standing.grade and standing.grade.passes
        return self.page(
            "records/repair",
            row=self.row,
            may_repair=repairing.may_repair(self.standing),
            may_ask=self.may_ask,
            is_busy=(attempt and attempt.is_waiting) or (repair and not repair.is_finished),
            is_withdrawn=standing and standing.invalidated,
            remarks=_remarks(standing) if standing else [],
            was_tried=attempt or repair,
            repair=standing if passes else None,
            changes=_changes(_response(self.row), _response(repair)) if repair and passes else [],
        )

    def post(self, request: HttpRequest) -> HttpResponse:
        if not self.may_ask:
            self.require(Capability.CHECK)
        if repairing.may_repair(self.standing):
            repairing.start_repair(self.standing.head, self.actor)
        if "HX-Request" in request.headers:  # The card is replaced where it stands.
            return self.get(request)
        return self.go("repair", self.row.id)


def _remarks(standing: Standing) -> list[str]:
    return sorted({Remark(remark["kind"]).words for claim in standing.claims for remark in claim.remarks})


def _response(row: Verification) -> str:
    return submitted_answer(row.request, Texts(row.id)).response


def _changes(old: str, new: str) -> list[tuple[bool, str, str]]:
    """Return each run of words: whether it is the same, what it was, and what it is."""
    before = _WORD.findall(old)
    after = _WORD.findall(new)
    changes = []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        old_words = "".join(before[old_start:old_end])
        new_words = "".join(after[new_start:new_end])
        changes.append((tag == "equal", old_words, new_words))
    return changes
