import pytest

from attestations import signing
from orgs.models import CachedReply
from orgs.roles import COMMAND_LINE
from tests.tenants import CHARGE, SWITCH, UNKNOWN, problem, source

WRONG = SWITCH.replace("29", "31")
MIXED = f"{CHARGE} {WRONG} {UNKNOWN}"
OPINION = "Personally, I find this one lovely."
GAP = "[Left out: not verified.]"
UNCONFIRMED = "[Unconfirmed: No source was found that says this.]"


def guard(tenant, record, **options):
    return tenant.post(f"verifications/{record['id']}/guard", options, role="application")


def test_an_allowed_answer_comes_back_as_written(tenant):
    answer = f"Sure!\r\n\r\n  {CHARGE}  \n"
    for operation in ("display", "display_with_caveat", "act"):
        guarded = guard(tenant, tenant.verify(answer), operation=operation)
        assert (guarded["decision"], guarded["text"], guarded["changed"]) == ("allow", answer, False)


def test_only_what_is_allowed_is_kept(tenant):
    record = tenant.verify(MIXED)
    guarded = guard(tenant, record)
    assert (guarded["decision"], guarded["text"]) == ("deny", f"{CHARGE} {GAP}")
    assert [(claim["decision"], claim["treatment"]) for claim in guarded["claims"]] == [
        ("allow", "kept"),
        ("deny", "left_out"),
        ("review", "left_out"),
    ]
    assert [check["id"] for check in tenant.get("reliance-checks")["results"]] == [guarded["reliance_check"]]
    assert [review["claim"] for review in tenant.open_reviews()] == [record["claims"][2]["id"]]


def test_caveats_use_the_organizations_labels_and_quote_no_source(tenant):
    tenant.apply([source()], labels={"contradicted": {"text": "Wrong"}})
    guarded = guard(tenant, tenant.verify(MIXED), operation="display_with_caveat")
    assert guarded["decision"] == "allow"
    assert guarded["text"].startswith(f"{CHARGE} {WRONG} [Wrong: A source in force ")
    assert guarded["text"].endswith(f"] {UNKNOWN} {UNCONFIRMED}")
    assert "29" not in guarded["text"]


def test_a_claim_in_review_gets_a_caveat_only_where_the_policy_allows_one(tenant):
    record = tenant.verify(MIXED)
    assert guard(tenant, record, on_review="caveat")["text"] == f"{CHARGE} {GAP} {UNKNOWN} {UNCONFIRMED}"
    grid = {"display_with_caveat": {"unconfirmed": "deny"}}
    tenant.apply([source()], reliance={"grid": grid})
    assert guard(tenant, record, on_review="caveat")["text"] == f"{CHARGE} {GAP}"
    tenant.apply([source()], reliance={"grid": {"publish": {"unconfirmed": "review"}}})
    assert guard(tenant, record, on_review="caveat", operation="publish")["text"] == f"{CHARGE} {GAP}"


def test_a_flagged_claim_is_not_shown_bare(newcomer):
    newcomer.apply([source(revision=None)])
    record = newcomer.verify(CHARGE)
    assert guard(newcomer, record)["text"] == ""
    caveat = "[Awaiting review: Its source names no revision.]"
    assert guard(newcomer, record, operation="display_with_caveat")["text"] == f"{CHARGE} {caveat}"


def test_a_callers_claim_inside_a_denied_sentence_does_not_bring_it_back(tenant):
    record = tenant.verify(f"{CHARGE} {WRONG}", claims=[CHARGE, f"{CHARGE} {WRONG}", WRONG])
    assert "31" not in guard(tenant, record)["text"]


@pytest.mark.parametrize("listed", [{}, {"claims": [CHARGE]}, {"claims": [CHARGE, UNKNOWN]}])
def test_reasoning_is_never_returned(tenant, listed):
    record = tenant.verify(f"<think>{CHARGE} {UNKNOWN}</think>\n{CHARGE}", **listed)
    for operation in ("display", "display_with_caveat"):
        guarded = guard(tenant, record, operation=operation)
        assert (guarded["text"], guarded["changed"]) == (CHARGE, True)


def test_reasoning_alone_gives_no_text(tenant):
    assert guard(tenant, tenant.verify(f"<think>{WRONG}</think>"))["text"] == ""


def test_a_true_item_goes_with_its_denied_lead_in(tenant):
    guarded = guard(tenant, tenant.verify(f"{CHARGE}\n\n{WRONG}\n- {SWITCH}"))
    assert guarded["text"] == f"{CHARGE}\n\n{GAP}\n- {GAP}"
    assert (guarded["claims"][-1]["decision"], guarded["claims"][-1]["treatment"]) == ("allow", "left_out")


def test_a_lead_in_that_states_no_fact_stays_for_every_operation(tenant):
    record = tenant.verify(f"Note the following:\n- {CHARGE}")
    assert record["claims"][0]["grade"] == "not_applicable"
    assert guard(tenant, record, operation="publish")["text"] == record["response"]


def test_small_talk_alone_follows_its_own_column(tenant):
    record = tenant.verify("Hello! How can I help?")
    assert [guard(tenant, record, operation=operation)["text"] for operation in ("display", "act")] == [
        record["response"],
        "",
    ]


def test_an_opinion_is_left_out_where_the_policy_denies_it(tenant):
    record = tenant.verify(f"Sure! {CHARGE} {OPINION}")
    assert [claim["grade"] for claim in record["claims"]] == ["not_applicable", "verified", "not_applicable"]
    assert guard(tenant, record)["text"] == record["response"]
    assert guard(tenant, record, operation="publish")["text"] == f"Sure! {CHARGE} {GAP}"


def test_the_standing_now_decides(tenant):
    record = tenant.verify(CHARGE)
    tenant.apply([source(), source("bulletin", "Wear gloves.")])
    assert guard(tenant, record)["text"] == ""
    assert "[Out of date: " in guard(tenant, record, operation="display_with_caveat")["text"]
    assert guard(tenant, tenant.refreshed(record))["text"] == CHARGE
    tenant.invalidate(tenant.standing(record))
    assert guard(tenant, record)["text"] == ""
    assert guard(tenant, record, operation="display_with_caveat")["text"].endswith("The record was withdrawn.]")


def test_an_erasure_leaves_no_guarded_text(tenant):
    record = tenant.verify(CHARGE)
    tenant.post(f"verifications/{record['id']}/guard", headers={"Idempotency-Key": "once"})
    tenant.post(f"verifications/{record['id']}/erase")
    with tenant.scope():
        assert not CachedReply.objects.exists()
    assert guard(tenant, record, operation="display_with_caveat")["text"] == ""


def test_an_unfinished_answer_gives_no_text(tenant):
    accepted = tenant.post("verifications", {"response": CHARGE})
    assert problem(tenant.call("POST", f"verifications/{accepted['id']}/guard?wait=0.05")) == (409, "unfinished")


def test_a_record_whose_key_was_revoked_is_guarded_as_an_invalidated_one(tenant):
    record = tenant.verify(CHARGE)
    with tenant.scope():
        kid = signing.active_key().kid
        signing.rotate(actor=COMMAND_LINE)
        signing.revoke(kid, actor=COMMAND_LINE)
    guarded = guard(tenant, record, operation="display_with_caveat")
    assert [(claim["grade"], claim["reason"]) for claim in guarded["claims"]] == [("refused", "invalidated")]
    assert guarded["text"].startswith(f"{CHARGE} [Refused")
