"""Everything that can happen to records, in any order, against a model of what the sources say."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from attestations import signing
from attestations.models import Attestation
from attestations.records import log
from orgs.roles import COMMAND_LINE
from tests.tenants import Tenant, problem, source
from truthlock.proofs.checkpoints import check_growth, open_checkpoint
from truthlock.proofs.keys import Trust

values = st.sampled_from([4, 5])
picks = st.integers(0, 5)


def saying(value):
    return f"The R5 chiller holds {value} kg of refrigerant."


class Life(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.travel = time_machine.travel(timezone.now().replace(hour=12))
        self.clock = self.travel.start()
        self.tenant = Tenant()
        self.bulletin = None
        self.manuals = []
        self.records = []
        self.ended = set()
        self.seen = {}
        self.checkpoint = None
        self.raised_under = {}
        self.manual_is_higher = False

    def teardown(self):
        self.travel.stop()

    def in_force(self):
        """Return what each tier says, highest first, or None for one with nothing in force."""
        today = timezone.now().date().isoformat()
        manual = self.manuals[-1]
        return self.ranked(self.bulletin, manual["value"] if manual["expires"] >= today else None)

    def ranked(self, bulletin, manual):
        return (manual, bulletin) if self.manual_is_higher else (bulletin, manual)

    def publish(self):
        manuals = [
            source(f"manual-{number}", saying(manual["value"]), expires=manual["expires"], superseded_by=manual["by"])
            for number, manual in enumerate(self.manuals)
        ]
        self.tenant.apply(*self.ranked([source("bulletin", saying(self.bulletin))] if self.bulletin else [], manuals))

    def pick(self, number):
        return self.records[number % len(self.records)]

    @initialize()
    def start(self):
        self.supersede_the_manual(4, 400)
        self.submit(4)
        self.submit(5)

    @precondition(lambda self: len(self.records) < 3)
    @rule(value=values)
    def submit(self, value):
        self.records.append(self.tenant.verify(saying(value)) | {"value": value})

    @rule(value=values, days=st.sampled_from([0, 400]))
    def supersede_the_manual(self, value, days):
        if self.manuals:
            self.manuals[-1]["by"] = [f"manual-{len(self.manuals)}"]
        expires = (timezone.now() + timedelta(days=days)).date().isoformat()
        self.manuals.append({"value": value, "expires": expires, "by": []})
        self.publish()

    @rule(value=st.none() | values)
    def change_the_bulletin(self, value):
        self.bulletin = value
        self.publish()

    @rule()
    def a_day_passes(self):
        self.clock.shift(timedelta(days=1))

    @rule()
    def the_workers_run(self):
        self.tenant.work(early=True)

    @rule()
    def swap_the_tiers(self):
        self.manual_is_higher = not self.manual_is_higher
        self.publish()

    @rule(number=picks, grade=st.sampled_from(["verified", "supported", "unconfirmed", "contradicted"]))
    def a_reviewer_rules(self, number, grade):
        if items := self.tenant.open_reviews():
            item = items[number % len(items)]
            reply = self.tenant.rule(item, grade)
            assert reply.status_code == 200 or problem(reply) == (409, "stale")
            if reply.status_code == 200:
                self.raised_under[item["verification"]] = self.in_force() if grade == "verified" else None

    @rule(number=picks, erase=st.booleans())
    def end_a_record(self, number, erase):
        record = self.pick(number)
        if erase:
            self.tenant.post(f"verifications/{record['id']}/erase")
        else:
            assert self.tenant.invalidate(record).status_code == (409 if record["id"] in self.ended else 201)
        self.ended.add(record["id"])

    @rule()
    def rotate_the_key(self):
        with self.tenant.scope():
            signing.rotate(actor=COMMAND_LINE)

    @invariant()
    def only_what_is_true_now_or_was_ruled_on_this_evidence_is_allowed(self):
        higher, lower = self.in_force()
        for record in self.records:
            self.tenant.decision("display", record)  # Which sends it to review, if it is unconfirmed.
            if self.tenant.decision("act", record) == "allow":
                assert record["id"] not in self.ended
                assert not self.tenant.standing(record)["stale"]
                is_true = record["value"] == (higher or lower)
                assert is_true or self.raised_under.get(record["id"]) == (higher, lower)

    @invariant()
    def every_export_checks_and_no_byte_has_changed(self):
        links = 0
        for record in self.records:
            bundle = self.tenant.export(record)
            assert self.tenant.check(bundle).invalidated == (record["id"] in self.ended)
            chain = [(link["statement"], link["signature"], link["leaves"]) for link in bundle["attestations"]]
            before = self.seen.get(record["id"], [])
            assert chain[: len(before)] == before
            self.seen[record["id"]] = chain
            links = links + len(chain)
        with self.tenant.scope():
            assert Attestation.objects.count() == links  # A fork would be a row outside every chain.
        self.check_log(open_checkpoint(bundle["checkpoint"], Trust.from_jwks(self.tenant.jwks())))

    def check_log(self, checkpoint):
        if self.checkpoint:
            with self.tenant.scope():
                check_growth(self.checkpoint, checkpoint, log.consistency_path(self.checkpoint.size, checkpoint.size))
        self.checkpoint = checkpoint


@pytest.mark.slow
@pytest.mark.postgres
def test_no_fork_no_changed_byte_no_failing_export_and_nothing_allowed_on_stale_evidence(database, grader):
    run_state_machine_as_test(Life, settings=settings(max_examples=12, stateful_step_count=14))
