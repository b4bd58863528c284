from tests.reliance.gateways.test_guarding import WRONG
from tests.tenants import CHARGE, UNKNOWN


def test_the_monitor_shows_what_would_have_been_blocked(tenant, admin, outsider):
    for owner, answer, question in [(tenant, CHARGE, "Charge?"), (tenant, UNKNOWN, "Weight?"), (outsider, WRONG, "?")]:
        owner.verify(answer, question=question, shadow="display")
        owner.work()
    tenant.decision("act", tenant.verify(WRONG, question="Not in shadow?"))
    page = admin.open("monitor")
    assert page.all("//*[@id='shadow']//tbody/tr") == ["Weight? Display Review"]
    assert "1 of 2 in shadow mode" in page.text
    assert tenant.open_reviews() == []


def test_the_monitor_counts_the_questions_that_the_sources_could_not_answer(tenant, admin):
    for question in ("Who makes it?", "What does the R5 weigh?", "what does the r5 weigh"):
        tenant.verify(UNKNOWN, question=question)
    tenant.verify(CHARGE, question="What does it hold?")
    tenant.invalidate(tenant.verify(UNKNOWN, question="Where is it?"))
    assert admin.open("monitor").all("//*[@id='gaps']//tbody/tr") == ["what does the r5 weigh 2", "Who makes it? 1"]
