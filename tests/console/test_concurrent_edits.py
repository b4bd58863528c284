"""A form that was opened before somebody else's change does not undo it."""

import pytest
from django.urls import reverse

from orgs.accounts import access
from orgs.labels import LABELS
from orgs.models import Membership
from tests.console.visitors import Visitor, add_member
from tests.tenants import UNKNOWN, source
from truthlock.core.grades import Grade


def test_an_old_labels_form_is_refused(tenant, admin):
    opened = admin.open("labels")
    Visitor(tenant, "admin").open("labels").press("Save", {"verified_text": "Confirmed"})
    assert "Verified › word : from Verified to Confirmed" in opened.press("Save", {"refused_text": "Unread"}).text
    admin.open("labels").press("Save", {"refused_text": "Unread"})
    with tenant.scope():
        labels = LABELS.current().spec
    assert (labels.text(Grade.VERIFIED), labels.text(Grade.REFUSED)) == ("Confirmed", "Unread")


def test_an_old_member_form_does_not_give_a_role_back(tenant, admin):
    person = add_member(tenant, "operator")
    opened = admin.open("members").follow(person.email)
    Visitor(tenant, "admin").get(opened.path).press("Save", {"role": "auditor"})
    assert "Role : from operator to auditor" in opened.press("Save").text
    with tenant.scope():
        assert Membership.objects.get(person=person).role == "auditor"


def test_a_second_reviewer_is_shown_the_first_ruling_before_replacing_it(newcomer):
    newcomer.apply([source()], review={"second_reviewer": True})
    newcomer.decision("display", newcomer.verify(UNKNOWN))
    one, two = (Visitor(newcomer, "reviewer").open("reviews").follow(UNKNOWN) for _ in range(2))
    one.press("Sign the ruling", {"grade": "supported", "rationale": "Weighed roughly."})
    stopped = two.press("Sign the ruling", {"grade": "verified", "rationale": "On the plate."})
    assert ("Nothing was signed" in stopped.text, "Weighed roughly." in stopped.text) == (True, True)
    assert "waits for a second reviewer" in stopped.press("Sign the ruling").text
    assert "On the plate." in one.visitor.get(one.path).text


@pytest.mark.parametrize(
    ("page", "theirs", "mine", "told"),
    [
        (["reliance"], {"act.verified": "deny"}, {"cite.supported": "deny"}, "Act › verified : from allow to deny"),
        (["edit-source", "manual"], {"revision": "2"}, {"url": "https://a.example"}, "Revision : from 1 to 2"),
        (["tiers"], {"f.tiers.0.max_grade": "supported"}, {"f.tiers.0.name": "Books"}, "max grade : from verified to"),
        (["settings"], {"f.name": "Theirs"}, {"f.review.lease_minutes": "20"}, "from Chiller service to Theirs"),
    ],
)
def test_an_old_form_shows_the_other_change_keeps_what_was_typed_and_can_then_be_saved(admin, page, theirs, mine, told):
    opened = admin.open(*page)
    Visitor(admin.tenant, "admin").open(*page).press("Save", theirs)
    refused = opened.press("Save", mine)
    [(name, typed)] = mine.items()
    assert (refused.status, told in refused.text, refused.value(name)) == (422, True, typed)
    assert refused.follow("Start again").value(*theirs) == theirs[next(iter(theirs))]
    assert refused.press("Save").status == 200
    assert admin.open(*page).value(name) == typed
    if page != ["tiers"]:
        assert admin.open(*page).value(*theirs) == theirs[next(iter(theirs))]


def test_a_starter_that_loads_late_keeps_what_its_admin_did_meanwhile(newcomer, outsider):
    founder = Visitor(outsider, "admin")
    access.set_founder(founder.person.email, is_founder=True)
    typed = {"name": "Mine", "slug": newcomer.slug, "starter": "field-service"}
    founder.get(reverse("new-organization")).press("Create", typed)
    founder.tenant = newcomer
    founder.open("tiers").press("Save", {"f.tiers.0.name": "My own"})
    founder.open("settings").press("Save", {"f.records.public_page": "off"})
    newcomer.work()
    assert "My own" in [tier["name"] for tier in newcomer.get("hierarchy")["tiers"]]
    assert founder.open("settings").value("f.records.public_page") == "off"
