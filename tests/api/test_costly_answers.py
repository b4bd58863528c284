"""Answers that are within the limits on size, and would still be costly."""

from dataclasses import replace

from claims import submission
from tests.tenants import CHARGE, source


def test_a_claim_that_is_too_long_is_refused_with_no_search_and_no_grader(tenant, grader):
    record = tenant.verify(f"{CHARGE}\n\n{'chiller ' * 2_000}")
    first, long = record["claims"]
    assert (first["grade"], long["reason"], long["evidence"]) == ("verified", "claim_too_long", [])
    assert grader.graded == [CHARGE]


def test_a_request_does_not_cut_an_answer_that_cannot_have_too_many_claims(tenant, monkeypatch):
    monkeypatch.delattr(submission, "has_more_segments")
    for response in "pump " * 20_000, "| pump " * 14_285, "[" * 100_000:
        assert tenant.call("POST", "verifications", {"response": response}).status_code == 202


def test_claims_that_the_request_left_uncounted_are_counted_by_the_job(tenant, settings, grader, monkeypatch):
    settings.LIMITS = replace(settings.LIMITS, claims=2)
    too_many = {"response": "- It has 2 feet.\n" * 3}
    accepted = []

    def submit_another_meanwhile(response, most):
        accepted.append(tenant.post("verifications", too_many, role="application"))  # One key would queue.
        return True

    monkeypatch.setattr(submission, "has_more_segments", submit_another_meanwhile)
    assert tenant.call("POST", "verifications", too_many).status_code == 413
    tenant.work("verify")
    record = tenant.standing(accepted[0])
    assert (record["status"], "TRUTHLOCK_MAX_CLAIMS" in record["error"], grader.graded) == ("failed", True, [])


def test_a_header_that_each_row_repeats_counts_against_the_claims_characters(tenant, settings):
    settings.LIMITS = replace(settings.LIMITS, claim_characters=1_000)
    record = tenant.verify(f"| {'name ' * 30} |\n|-|\n" + "| 1 |\n" * 10)
    assert (record["status"], "TRUTHLOCK_MAX_CLAIM_CHARACTERS" in record["error"]) == ("failed", True)


def test_documents_whose_passages_are_too_much_fail_at_the_first_attempt(newcomer):
    newcomer.apply([source()], hierarchy={"request_documents": {}})
    record = newcomer.verify(CHARGE, documents=[{"title": "T" * 30_000, "text": CHARGE}])
    assert (record["status"], "TRUTHLOCK_MAX_PASSAGE_CHARACTERS" in record["error"]) == ("failed", True)
