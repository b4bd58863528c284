from tests.reliance.gateways.test_guarding import GAP, WRONG, guard
from tests.tenants import CHARGE, SWITCH, UNKNOWN, source

MANUAL = f"# Circuit\n\n## Charge\n\n{CHARGE}\n\n## Switches\n\n{SWITCH}"


def test_evidence_says_where_it_stands(newcomer):
    newcomer.apply([source(text=MANUAL, url="https://docs.example/r5")])
    evidence = newcomer.verify(CHARGE)["claims"][0]["evidence"][0]
    place = [evidence[name] for name in ("title", "url", "headings", "page", "table_header")]
    assert place == ["Manual", "https://docs.example/r5", ["Circuit", "Charge"], None, []]


def test_each_claim_that_stays_gets_a_footnote(newcomer):
    newcomer.apply([source(text=MANUAL, url="https://docs.example/r5")])
    text = guard(newcomer, newcomer.verify(f"{CHARGE} {UNKNOWN} {SWITCH}"), footnotes=True)["text"]
    assert text.splitlines() == [
        f"{CHARGE}[^1] {GAP} {SWITCH}[^2]",
        "",
        "[^1]: [Manual](https://docs.example/r5), revision 1, Circuit › Charge",
        "[^2]: [Manual](https://docs.example/r5), revision 1, Circuit › Switches",
    ]


def test_one_place_has_one_note_and_the_answers_own_labels_are_not_taken(tenant):
    text = guard(tenant, tenant.verify(f"{CHARGE}[^1] {SWITCH}"), footnotes=True)["text"]
    assert text == f"{CHARGE}[^1][^s1] {SWITCH}[^s1]\n\n[^s1]: Manual, revision 1"


def test_a_claim_that_fails_cites_nothing(tenant):
    assert "[^" not in guard(tenant, tenant.verify(WRONG), footnotes=True, operation="display_with_caveat")["text"]


def test_a_title_and_a_link_stay_text(tenant):
    tenant.apply([source()], hierarchy={"request_documents": {"assume_current": True}})
    document = {"text": UNKNOWN, "title": "<b>[x](y)\n# z", "url": "javascript:alert(1)"}
    text = guard(tenant, tenant.verify(UNKNOWN, documents=[document]), footnotes=True)["text"]
    assert text.endswith(r"[^1]: \<b\>\[x\](y) \# z")
