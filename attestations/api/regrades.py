"""Grading old records again."""

from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from attestations.api import schemas
from attestations.api.services import read_verification
from attestations.staleness import regrading
from claims.models import Verification
from orgs.api.base import OrgView, public_url, reply
from orgs.api.queries import Wait
from orgs.api.schema import documented
from orgs.roles import Capability


class RegradesView(OrgView):
    needs = {"GET": Capability.READ, "POST": Capability.ADMINISTER}

    @documented("Count the outdated records", {200: schemas.Regrade})
    def get(self, request: Request) -> Response:
        """The current records that were graded under other rules, thresholds or graders, or another resolver."""
        return reply(schemas.Regrade(outdated=regrading.outdated().count(), requested=regrading.is_requested()))

    @documented("Regrade the outdated records", {202: schemas.Regrade})
    def post(self, request: Request) -> Response:
        """They are stale from this moment, and are graded again in the background. Reviewers' rulings stand."""
        return reply(schemas.Regrade(outdated=regrading.regrade_all(actor=self.actor), requested=True), 202)


class RegradeView(OrgView):
    needs = {"POST": Capability.ADMINISTER}

    @documented("Regrade a verification", {200: schemas.Verification, 202: schemas.Verification}, query=(Wait,))
    def post(self, request: Request, verification_id: UUID) -> Response:
        """Grades it again, outdated or not. 200 if that finished within `wait`, and 202 if it is still stale."""
        row = Verification.objects.find(verification_id)
        wait = self.query(Wait).seconds
        self.reply_holds_texts_of(row.id)
        regrading.regrade_one(row.id, actor=self.actor)
        shown = read_verification(row.id, public_url(request), wait)
        return reply(shown, 202 if shown.stale else 200)
