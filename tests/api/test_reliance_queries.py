"""A reliance check makes few queries, and what it caches never delays a change."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from orgs.accounts import access
from orgs.roles import COMMAND_LINE
from tests.tenants import CHARGE, SWITCH, source


def test_a_check_asks_for_the_key_and_the_standing_and_stores_its_row(tenant):
    record = tenant.verify(CHARGE)
    tenant.decision("act", record)
    with CaptureQueriesContext(connection) as queries:
        assert tenant.decision("act", record) == "allow"
    assert [query["sql"].split()[0] for query in queries] == ["SELECT", "SELECT", "INSERT"]


def test_a_key_that_has_been_used_stops_once_it_is_revoked(tenant):
    question = {"operation": "act", "verification": tenant.verify(CHARGE)["id"]}
    token = tenant.new_key("application")
    assert tenant.call("POST", "reliance-checks", question, key=token).status_code == 200
    with tenant.scope():
        access.revoke_key(access.find_key(token), actor=COMMAND_LINE)
    assert tenant.call("POST", "reliance-checks", question, key=token).status_code == 401


def test_a_new_policy_and_a_changed_source_decide_the_very_next_check(tenant):
    record = tenant.verify(CHARGE)
    assert (tenant.decision("act", record), tenant.decision("cite", record)) == ("allow", "allow")
    policy = {"grid": {"act": {"verified": "deny"}}}
    tenant.apply([source()], reliance=policy)
    assert (tenant.decision("act", record), tenant.decision("cite", record)) == ("deny", "allow")
    tenant.apply([source(text=SWITCH, revision="2")], reliance=policy)
    assert tenant.decision("cite", record) == "deny"
