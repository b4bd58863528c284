"""The routes that guard an answer, whole or as it streams."""

import json
from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from attestations.records.waiting import Deadline, await_finished
from orgs.api.base import OrgView, public_url, reply
from orgs.api.queries import Wait
from orgs.api.schema import documented
from orgs.roles import Capability
from reliance.api.repeats import still_holds
from reliance.guard import streaming
from reliance.guard.guarding import Guarded, GuardOptions, guard
from reliance.policy import Decision


class GuardView(OrgView):
    needs = {"POST": Capability.CHECK}

    @documented("Guard an answer", {200: Guarded}, body=GuardOptions, query=(Wait,))
    def post(self, request: Request, verification_id: UUID) -> Response:
        """A reliance check, and the answer with caveats added or claims left out. 409 if unfinished after `wait`."""
        options = self.body(GuardOptions)
        wait = self.query(Wait).seconds
        deadline = Deadline(wait)
        self.reply_holds_texts_of(verification_id)
        await_finished(verification_id, wait)
        site = public_url(request)
        return reply(guard(verification_id, options, wait=deadline.seconds_left, actor=self.actor, site=site))

    def may_repeat(self, first_reply: bytes) -> bool:
        first = json.loads(first_reply)
        if first.get("repaired"):  # Its text rests on another record, which may have changed too.
            return False
        decisions = [first["decision"], *(claim["decision"] for claim in first["claims"])]
        allows = bool(first["text"]) or Decision.ALLOW in decisions
        return not allows or still_holds(UUID(first["reliance_check"]))


class ReleaseView(OrgView):
    needs = {"POST": Capability.SUBMIT}
    keeps_replies = False  # A repeat is graded again, and no text is kept.

    @documented("Release a part of a stream", {200: streaming.Released}, body=streaming.Unfinished)
    def post(self, request: Request) -> Response:
        """How much of an answer that is still being written may be shown. Verify and guard it once it is whole."""
        return reply(streaming.release(self.body(streaming.Unfinished)))
