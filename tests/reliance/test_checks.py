import pytest

from tests.tenants import CHARGE, UNKNOWN, problem, source


def test_a_check_answers_for_a_claim_or_for_the_whole(tenant):
    record = tenant.verify(f"{CHARGE} {UNKNOWN}")
    whole = tenant.post("reliance-checks", {"operation": "act", "verification": record["id"]})
    one = tenant.post("reliance-checks", {"operation": "act", "claim": record["claims"][0]["id"]})
    assert (whole["decision"], [claim["decision"] for claim in whole["claims"]]) == ("deny", ["allow", "deny"])
    assert (one["decision"], len(one["claims"]), one["attestation"]) == ("allow", 1, record["attestation"]["id"])


def test_every_check_leaves_a_row_with_the_policy_that_decided(tenant):
    record = tenant.verify(UNKNOWN)
    tenant.decision("cite", record)
    tenant.apply([source()], reliance={"grid": {"cite": {"unconfirmed": "allow"}}})
    tenant.decision("cite", record)
    newer, older = tenant.get(f"reliance-checks?verification={record['id']}")["results"]
    assert [(check["decision"], check["policy_version"]) for check in (older, newer)] == [("deny", 1), ("allow", 2)]
    assert older["asked_by"].startswith("key:")
    assert tenant.get("reliance-policy?version=1")["grid"]["cite"]["unconfirmed"] == "deny"


def test_the_stored_check_is_the_one_that_was_answered(tenant):
    claim = tenant.verify(CHARGE)["claims"][0]["id"]
    answered = tenant.post("reliance-checks", {"operation": "act", "claim": claim})
    assert tenant.get("reliance-checks")["results"] == [answered]


def test_a_check_that_waits_sees_what_was_published_meanwhile(tenant, monkeypatch):
    def publish_and_refresh():
        tenant.apply([source(revision="3")], reliance={"grid": {"act": {"verified": "review"}}})
        tenant.work()

    record = tenant.verify(CHARGE)
    tenant.apply([source(revision="2")])
    meanwhile = [publish_and_refresh]
    monkeypatch.setattr("orgs.infra.database.release_connection", lambda: meanwhile and meanwhile.pop()())
    check = tenant.post("reliance-checks?wait=30", {"operation": "act", "verification": record["id"]})
    assert (check["decision"], check["policy_version"], check["claims"][0]["stale"]) == ("review", 2, False)


def test_an_unfinished_verification_cannot_be_relied_on(tenant):
    accepted = tenant.post("verifications", {"response": CHARGE})
    check = {"operation": "display_with_caveat", "verification": accepted["id"]}
    assert problem(tenant.call("POST", "reliance-checks", check)) == (409, "unfinished")


def test_an_invalidated_record_counts_as_refused_even_with_no_scored_claim(tenant):
    record = tenant.verify("Thank you!")
    assert tenant.decision("display", record) == "allow"
    tenant.invalidate(record)
    assert tenant.decision("display", record) == "deny"


@pytest.mark.parametrize("body", [{"operation": "act"}, {"operation": "fly"}, {"operation": "act", "claim": "7"}])
def test_a_malformed_check_is_refused(tenant, body):
    assert problem(tenant.call("POST", "reliance-checks", body)) == (422, "invalid_input")
