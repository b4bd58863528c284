"""What a form says of a mistake, and what it makes of loose typing."""

import re

import pytest

from claims.config import TAXONOMY
from connectors.outside.registry import kinds

_A_VALIDATORS_OWN = re.compile(r"should (be|have|match)|Tuple|String |Input |match pattern|valid (integer|number)|\^\[")
_PAGES = [
    *zip(["tiers", "rules", "chains", "claim-types", "claim-checks", "anchors", "settings", "try-draft"]),
    *zip(["new-preset", "new-prompt", "new-webhook", "new-issuer"]),
    *(("new-connector", kind) for kind in kinds()),
]


@pytest.mark.parametrize("junk", ["7 years!", "-99999999999", "x" * 30_000], ids=["words", "number", "long"])
@pytest.mark.slow
def test_no_validators_own_text_reaches_a_person(admin, junk):
    for address in _PAGES:
        page = admin.open(*address)
        names = page.html.xpath("//form[@id='form']//*[self::textarea or @type='text' or @role='switch']/@name")
        refused = page.press("Run" if address == ("try-draft",) else "Save", dict.fromkeys(names, junk))
        said = refused.all("//*[@class='mistake' or @role='alert']")
        assert [words[:200] for words in said if _A_VALIDATORS_OWN.search(words)] == [], address


def test_an_empty_list_is_asked_for_in_plain_words(admin):
    page = admin.open("new-webhook").press("Save", {"f.id": "desk", "f.url": "https://desk.example", "f.events": []})
    assert page.all("//*[@class='mistake']") == ["Give at least 1."]


def test_keywords_may_be_parted_by_commas(tenant, admin):
    admin.open("claim-types").press("Save", {"f.types.0.keywords": "torque, bar;dry run\r\nseal"})
    with tenant.scope():
        assert TAXONOMY.current().spec.types[0].keywords == ("torque", "bar", "dry run", "seal")


def test_a_new_row_starts_with_its_defaults(tenant, admin):
    admin.open("claim-types").press("Add a type").press("Save", {"f.types.6.name": "dose"})
    with tenant.scope():
        assert TAXONOMY.current().spec.types[6].verifiable


@pytest.mark.parametrize(("link", "status"), [("not a link", 422), ("example.com/a", 422), ("http://wiki/a", 200)])
def test_a_sources_link_must_be_one(admin, link, status):
    assert admin.open("edit-source", "manual").press("Save", {"url": link}).status == status
