import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reliance.guard import streaming
from tests.reliance.gateways.test_guarding import OPINION, WRONG, guard
from tests.sdk.live import working
from tests.tenants import CHARGE, SWITCH, UNCLAIMED, UNKNOWN, Tenant, problem, source
from truthlock.core.errors import UnavailableError


def release(tenant, response, **more):
    reply = tenant.post("releases", {"response": response} | more, role="application")
    return response[: reply["released"]], reply["is_held"]


@pytest.mark.parametrize(
    ("response", "shown", "is_held"),
    [
        (CHARGE, "", False),
        (f"{CHARGE} The", CHARGE, False),
        (f"Sure! {CHARGE} {SWITCH} The", f"Sure! {CHARGE} {SWITCH}", False),
        (f"{CHARGE} {WRONG} {SWITCH} The", CHARGE, True),
        (f"{UNKNOWN} The", "", True),
        (f"Here are the figures:\n- {CHARGE}", "", False),
        (f"{CHARGE}\n\n1. {UNCLAIMED}\n2. Then", CHARGE, True),
        (f"<think>{CHARGE} {SWITCH} The", "", True),
    ],
)
def test_only_finished_sentences_that_pass_are_released(tenant, response, shown, is_held):
    assert release(tenant, response) == (shown, is_held)
    assert tenant.get("verifications")["results"] == []


def test_what_was_released_is_not_graded_again(tenant, grader):
    assert release(tenant, f"{CHARGE} {SWITCH} The", released=len(CHARGE))[0] == f"{CHARGE} {SWITCH}"
    assert grader.graded == [SWITCH]


def test_the_policy_and_the_scope_hold_for_a_release(newcomer):
    newcomer.apply([source(applies_to={"model": ["R5"]})])
    assert release(newcomer, f"{CHARGE} The", operation="act") == ("", True)
    assert release(newcomer, f"{CHARGE} The", operation="act", scope={"model": "R5"}) == (CHARGE, False)


@pytest.mark.parametrize(
    ("claim", "grid"),
    [
        (CHARGE, {"display_with_caveat": {"verified": "deny"}}),
        (UNKNOWN, {"display": {"unconfirmed": "allow"}}),
    ],
    ids=["left out", "caveated"],
)
def test_what_the_guard_would_change_is_held_under_any_policy(newcomer, claim, grid):
    newcomer.apply([source()], reliance={"grid": grid})
    assert guard(newcomer, newcomer.verify(claim), operation="display_with_caveat")["changed"]
    assert release(newcomer, f"{claim} The", operation="display_with_caveat") == ("", True)


def test_the_limits_of_a_verification_hold(tenant):
    assert problem(tenant.call("POST", "releases", {"response": "x" * 100_001}))[0] in (413, 422)
    assert problem(tenant.call("POST", "releases", {"response": CHARGE, "documents": [{"text": "x"}]}))[0] == 422


PARTS = [CHARGE, SWITCH, WRONG, UNKNOWN, OPINION, UNCLAIMED, "Sure!", "Note the following:", "# Service"]
JOINTS = [" ", "\n\n", "\n- ", "\n1. ", "\n"]


def test_guard_keeps_what_was_released_whatever_follows(database, grader):
    tenant = Tenant()
    tenant.apply([source()])

    @settings(max_examples=40)
    @given(st.lists(st.tuples(st.sampled_from(JOINTS), st.sampled_from(PARTS)), min_size=2, max_size=5), st.data())
    def check(parts, data):
        response = CHARGE + "".join(map("".join, parts))
        shown, _ = release(tenant, response[: data.draw(st.integers(len(CHARGE), len(response)))])
        assert guard(tenant, tenant.verify(response))["text"].startswith(shown)

    check()


def test_a_worker_can_do_it_for_a_web_process(tenant):
    asked = streaming.Unfinished(response=f"{CHARGE} The")
    with tenant.scope():
        with pytest.raises(UnavailableError, match="No worker"):
            streaming.RELEASE_CALL.on_a_worker(asked, seconds=0.05)
        with working(tenant, ("release",)):
            assert streaming.RELEASE_CALL.on_a_worker(asked).released == len(CHARGE)
