"""The forms that are made from specs, and the other settings."""

from claims.config import AGENTS, Agents
from connectors.outside.registry import kinds
from hierarchies.spec import HIERARCHY
from orgs.console.spec_fields import Hint, Pairs
from orgs.models import Membership
from orgs.roles import COMMAND_LINE
from orgs.secrets import stored_secrets
from orgs.webhooks import is_valid_secret
from tests.console.visitors import Visitor, add_member
from tests.proofs.anchors.services import Authority
from tests.tenants import CHARGE, source


def tier_names(tenant):
    return [(tier["name"], tier["sources"]) for tier in tenant.get("hierarchy")["tiers"]]


def test_tiers_are_reordered_renamed_and_added_in_one_version(newcomer):
    newcomer.apply([source("a")], [source("b")])
    page = Visitor(newcomer, "admin").open("tiers").press("Move row 2 up", {"f.tiers.1.name": "Bulletins"})
    page.press("Add a tier").press("Save", {"f.tiers.2.name": "Notes", "f.tiers.2.max_grade": "supported"})
    assert tier_names(newcomer) == [("Bulletins", ["b"]), ("Tier 1", ["a"]), ("Notes", [])]
    history = page.visitor.open("history", "hierarchy")
    assert len(history.rows) == 2
    assert "+ - name: Notes" in history.follow("Version 2").all("//ins")


def test_a_refused_form_keeps_what_was_typed_and_marks_the_mistake(tenant, admin):
    page = admin.open("tiers").press("Add a tier").press("Save", {"f.tiers.1.name": "Tier 1"})
    assert (page.status, page.value("f.tiers.1.name")) == (422, "Tier 1")
    assert page.html.xpath("//*[@aria-invalid]/@name") == ["f.tiers.1.name"]
    assert "still holds sources" in page.press("Remove row 1").press("Save").text
    assert tier_names(tenant) == [("Tier 1", ["manual"])]


def test_a_change_by_somebody_else_is_not_overwritten_unseen(tenant, admin):
    opened = admin.open("rules")
    Visitor(tenant, "admin").open("rules").press("Save", {"f.thresholds.verified": "0.95"})
    warned = opened.press("Save", {"f.request_documents": "on"})
    assert "Somebody changed this" in warned.text
    assert tenant.get("hierarchy")["thresholds"]["verified"] == 0.95
    warned.press("Save")
    assert tenant.get("hierarchy")["request_documents"] == {"max_grade": "supported", "assume_current": False}


def test_saving_an_untouched_form_changes_nothing(newcomer):
    embedding = {"url": "https://models.example", "model": "small", "prefix": "query: "}
    query = "SELECT *\nFROM notes\nWHERE body MATCH :keywords\n"
    newcomer.apply(
        [source()],
        connectors=[
            {"id": "vectors", "type": "qdrant", "url": "https://q.example", "collection": "c", "embedding": embedding},
            {"id": "new", "type": "mysql", "host": "db.example", "database": "d", "user": "u", "query": query},
        ],
        agents={"presets": {"items": {"type": "openai", "model": "m", "url": "https://api.x.ai/v1", "seed": 0}}},
        checks={"domains": []},
    )
    admin = Visitor(newcomer, "admin")
    named = [("edit-connector", "vectors"), ("edit-connector", "new"), ("preset", "items")]
    whole = ["tiers", "rules", "chains", "claim-types", "labels", "reliance", "claim-checks", "anchors"]
    for page in [*named, *zip(whole)]:
        assert "Nothing had changed." in admin.open(*page).press("Save").text, page


def test_a_form_keeps_the_pairs_that_its_text_cannot_show_exactly():
    stored = {"dc:type": "manual", "status": "listed ", "note": "one\ntwo"}

    field = Pairs({}, Hint(), stored)
    assert field.clean(field.initial.replace("\n", "\r\n")) == stored
    typed = "dc:type: a: b\r\ndc:blank:\r\nsort:date"
    assert field.clean(typed) == {"dc:type": "a: b", "dc:blank": "", "sort": "date"}


def test_every_kind_of_connector_has_a_form_that_names_any_third_party(admin):
    for name, kind in kinds().items():
        page = admin.open("new-connector", name).press("Save")
        assert (page.status, page.html.xpath("//*[@aria-invalid]/@name")[0]) == (422, "f.id"), name
        assert (f"is sent to {kind.third_party}" in page.text) if kind.third_party else ("third party" not in page.text)


def test_a_connector_is_added_tested_ranked_and_removed(tenant, admin, server):
    typed = {"f.id": "kb", "f.url": server.url, "f.headers": "X-Key: in the clear"}
    page = admin.open("new-connector", "rest").press("Save", typed)
    assert "as ${NAME}, and its value below" in page.text
    page = page.press("Save", {"f.headers": "X-Key: ${KB}"})
    assert "Give the value of ${KB}" in page.text
    server.answer = lambda request: (200, [{"id": "1", "title": "Notes", "text": CHARGE, "effective": "2025-01-02"}])
    page.press("Save", {"secret.KB": "open sesame"}).press("Test", {"query": CHARGE})
    tenant.work()
    page = admin.open("connector", "kb")
    assert "“Notes”, effective 2025-01-02" in page.text
    assert {request.headers["x-key"] for request in server.requests} == {"open sesame"}

    server.answer = lambda request: (500, {})
    page.press("Test")
    tenant.work("try_connector")
    assert "Failing" in admin.open("connectors").rows[0]

    page.follow("Rank it").press("Add as a source", {"title": "Notes"})
    assert "uses it" in admin.open("remove-connector", "kb").press("Remove").text
    admin.open("remove-source", "notes").press("Remove")
    admin.open("remove-connector", "kb").press("Remove")
    with tenant.scope():
        assert (HIERARCHY.current().spec.connectors, stored_secrets()) == ((), {})


def test_a_connectors_test_reports_an_expiry_field_that_no_result_has(tenant, admin, server):
    connector = {"id": "kb", "type": "rest", "url": server.url, "fields": {"expires": "last_day"}}
    tenant.apply([source()], connectors=[connector])
    server.answer = lambda request: (200, [{"id": "1", "text": CHARGE, "until": "2025-01-02"}])
    admin.open("connector", "kb").press("Test", {"query": CHARGE})
    tenant.work("try_connector")
    assert "No result has `last_day`" in admin.open("connector", "kb").text


def test_only_an_admin_sees_where_a_connector_or_a_webhook_points(newcomer):
    url = "https://inside.example/search"
    hooks = [{"id": "h", "url": url, "secret": "${H}"}]
    connectors = [{"id": "kb", "type": "rest", "url": url}]
    newcomer.apply([], connectors=connectors, webhooks=hooks, environ={"H": "A" * 32})
    auditor = Visitor(newcomer, "auditor")
    for page in [("version", "hierarchy", 1), ("connector", "kb"), ("webhooks",), ("version", "webhooks", 1)]:
        assert url not in auditor.open(*page).text
    assert url in Visitor(newcomer, "admin").open("version", "hierarchy", 1).text


def test_a_server_of_ones_own_needs_a_limit(tenant, admin):
    preset = {"f.name": "own", "f.value.type": "openai", "f.value.model": "m", "f.value.url": "https://models.example"}
    assert "is required with this url" in admin.open("new-preset").press("Save", preset).text
    admin.open("new-preset").press("Save", preset | {"f.value.max_input_characters": "80000"})
    with tenant.scope():
        assert AGENTS.current().spec.presets["own"].input_limit == 80_000


def test_a_preset_and_a_prompt_go_into_a_chain(tenant, admin):
    preset = {"f.name": "big", "f.value.type": "anthropic", "f.value.model": "m", "f.value.api_key": "${LLM}"}
    admin.open("new-preset").press("Save", preset | {"secret.LLM": "key"})
    admin.open("new-prompt").press("Save", {"f.name": "field", "f.value": "Chillers.\r\nMetric units."})
    page = admin.open("chains").press("Save", {"f.graders.0.prompt": "field"})
    assert "The local agent takes no prompt." in page.text
    page.press("Save", {"f.graders.0.preset": "big", "f.graders": ["0", "1"]})
    with tenant.scope():
        agents = AGENTS.current().spec
    chain = [(spec.type, spec.prompt) for spec in agents.specs(agents.graders)]
    assert chain == [("anthropic", "Chillers.\nMetric units."), ("local", "")]
    assert "A chain uses this preset" in admin.open("remove-preset", "big").press("Remove").text


def test_the_place_grader_is_named_kept_and_can_be_chosen(tenant, admin):
    with tenant.scope():
        AGENTS.publish(Agents(graders=[{"type": "places"}, {"type": "local"}]), actor=COMMAND_LINE)
    page = admin.open("chains").press("Save")
    assert "Nothing had changed." in page.text
    assert page.all("//*[@class='card-body tier']//h3") == ["Local", "Places", "Local"]
    page = admin.open("chains")
    places = admin.open("chains").value("f.graders.0.preset")
    assert "not about a place" in page.press("Save", {"f.graders.1.preset": places}).text
    assert "extracts nothing" in page.press("Save", {"f.extractors.0.preset": places}).text
    page.press("Save", {"f.graders.0.preset": "", "f.graders.1.preset": places})
    with tenant.scope():
        assert [grader.type for grader in AGENTS.current().spec.graders] == ["local", "places"]


def test_escalation_is_shown_kept_changed_and_cleared(tenant, admin):
    def stored():
        with tenant.scope():
            return [link.escalate_below for link in AGENTS.current().spec.graders]

    presets = {"big": {"type": "openai", "model": "m", "url": "https://models.example", "max_input_characters": 80_000}}
    graders = [{"type": "local", "escalate_below": 0.9}, {"preset": "big"}]
    tenant.apply([source()], agents={"presets": presets, "graders": graders})
    page = admin.open("chains").press("Save")
    assert ("Nothing had changed." in page.text, "a support of at least 0.9," in page.text) == (True, True)
    admin.open("new-prompt").press("Save", {"f.name": "field", "f.value": "Chillers."})
    assert stored() == [0.9, None]
    for field, typed in ("f.graders.0.escalate_below", "2"), ("f.graders.1.escalate_below", "0.5"):
        assert admin.open("chains").press("Save", {field: typed}).html.xpath("//*[@aria-invalid]/@name") == [field]
    for typed, kept in ("0.75", 0.75), ("", None):
        admin.open("chains").press("Save", {"f.graders.0.escalate_below": typed})
        assert stored() == [kept, None]


def test_another_packages_grader_is_kept_and_not_said_to_be_local(tenant, admin, monkeypatch):
    for module in "claims.config", "claims.console.agents":
        monkeypatch.setattr(f"{module}.installed_graders", lambda: {"checker": None})
    with tenant.scope():
        AGENTS.publish(Agents(graders=[{"type": "checker"}]), actor=COMMAND_LINE)
    page = admin.open("chains").press("Save")
    assert "Nothing had changed." in page.text
    assert "Checker An installed package adds this grader" in page.text


def test_the_grid_keeps_only_what_differs_and_holds_on_to_its_claim_types(tenant, admin):
    record = tenant.verify(CHARGE)
    admin.open("reliance", type="specification").press("Save", {"act.verified": "review"})
    assert tenant.get("reliance-policy")["claim_types"] == {"specification": {"act": {"verified": "review"}}}
    assert "Act Review Review" in admin.open("record", record["id"]).text
    assert tenant.open_reviews() == []
    assert "Reset those first" in admin.open("claim-types").press("Remove row 2").press("Save").text
    admin.open("reliance", type="specification").press("Reset")
    assert tenant.decision("act", record) == "allow"


def test_labels_change_the_words_and_the_style_sheet(tenant, admin):
    page = admin.open("labels").press("Save", {"verified_text": "Confirmed", "verified_colour": "red}"})
    assert (page.status, page.value("verified_text")) == (422, "Confirmed")
    page.press("Save", {"verified_colour": "#123456"})
    assert tenant.verify(CHARGE)["claims"][0]["label"] == "Confirmed"
    assert b".grade-verified { --grade: #123456; }" in admin.open("colours").reply.content


def test_a_refused_form_marks_every_mistake(admin):
    page = admin.open("new-webhook").press("Save", {"f.id": "two words", "f.url": "ftp://files.example"})
    assert (page.status, page.html.xpath("//*[@aria-invalid]/@name")) == (422, ["f.id", "f.url"])


def test_a_webhook_gets_a_secret_that_is_shown_once_and_can_be_changed(tenant, admin, server):
    typed = {"f.id": "desk", "f.url": server.url, "f.events": ["verification.completed"]}
    secret = admin.open("new-webhook").press("Save", typed).copyable
    assert is_valid_secret(secret)
    tenant.verify(CHARGE)
    admin.open("deliveries").press("Replay")
    tenant.work()
    assert [request.json["type"] for request in server.requests] == ["verification.completed"] * 2
    newer = admin.open("webhook", "desk").press("Save", {"f.new_secret": "on"}).copyable
    with tenant.scope():
        assert list(stored_secrets().values()) == [newer] != [secret]


def test_a_key_is_shown_once_and_revoked(tenant, admin):
    key = admin.open("new-key").press("Create", {"name": "Desk"}).copyable
    assert tenant.call("GET", "sources", key=key).status_code == 200
    assert key not in admin.open("keys").text
    admin.open("keys").follow("Revoke").press("Revoke")
    assert tenant.call("GET", "sources", key=key).status_code == 401


def test_a_grant_holds_in_one_organization_and_ends_with_the_membership(tenant, admin, outsider):
    reviewer = Visitor(tenant, "reviewer")
    email = add_member(outsider, "reviewer", reviewer.person.email).email
    edit = admin.open("members").follow(email)
    assert edit.press("Save", {"grants": ["administer"]}).status == 422
    edit.press("Save", {"grants": ["submit"]})
    assert reviewer.open("playground").status == 200
    assert reviewer.get(f"/console/{outsider.slug}/playground").status == 403
    edit.follow("Remove").press("Remove")
    assert reviewer.open("overview").status == 404
    add_member(tenant, "reviewer", email)
    assert reviewer.open("playground").status == 403


def test_the_last_admin_stays(tenant, admin):
    page = admin.open("members").follow(admin.person.email)
    assert "the only admin" in page.press("Save", {"role": "auditor"}).text
    assert "the only admin" in page.follow("Remove").press("Remove").text
    with tenant.scope():
        assert Membership.objects.get().role == "admin"


def test_settings_are_saved_and_the_file_applies_unchanged(tenant, admin, tmp_path):
    admin.open("settings").press("Save", {"f.name": "Renamed", "f.records.public_page": "off"})
    assert "Public page" not in admin.open("record", tenant.verify(CHARGE)["id"]).text
    (tmp_path / "org.yaml").write_bytes(admin.open("export-file").reply.content)
    assert "name: Renamed" in (tmp_path / "org.yaml").read_text()
    assert tenant.apply_path(tmp_path / "org.yaml") == []


def test_an_admin_is_told_why_an_anchor_fails_and_the_public_is_not(newcomer, server, tmp_path):
    authority = Authority(tmp_path, "Clock")
    server.answer = lambda request: (401, {})
    newcomer.apply([source()], anchors={"rfc3161_primary": {"url": server.url, "roots": authority.roots}})
    admin = Visitor(newcomer, "admin")
    record = newcomer.verify(CHARGE)
    assert admin.open("anchors").rows == ["Timestamp Never Pending"]
    newcomer.work("anchor")
    assert admin.open("anchors").rows[0].startswith("Timestamp 127.0.0.1 answered HTTP 401. 1 failure in a row")
    assert "HTTP 401" not in Visitor().get(f"/verify/{record['attestation']['verify_code']}").text
    server.answer = authority
    newcomer.work("anchor", early=True)
    assert admin.open("anchors").rows == ["Timestamp just now Confirmed"]


def test_the_keys_that_a_member_made_end_with_their_role(tenant, admin):
    leaver = Visitor(tenant, "admin")
    keys = [
        leaver.open("new-key").press("Create", {"name": role, "role": role}).copyable for role in ("admin", "auditor")
    ]
    keys.append(admin.open("new-key").press("Create", {"name": "Desk"}).copyable)

    def working():
        return [tenant.call("GET", "sources", key=key).status_code == 200 for key in keys]

    assert sum(f"by {leaver.person.email}" in row for row in admin.open("keys").rows) == 2
    page = admin.open("members").follow(leaver.person.email)
    assert [row.split()[0] for row in page.all("//*[@id='keys']/li")] == ["admin", "auditor"]
    page.press("Save", {"role": "auditor"})
    assert working() == [False, True, True]
    page = admin.get(page.path).follow("Remove")
    assert [row.split()[0] for row in page.all("//*[@id='keys']/li")] == ["auditor"]
    page.press("Remove")
    assert working() == [False, False, True]


def test_a_secret_is_replaced_only_from_a_page_that_has_it(tenant, admin, server):
    typed = {"f.url": server.url, "f.headers": "X-Key: ${TOKEN}"}
    admin.open("new-connector", "rest").press("Save", typed | {"f.id": "one", "secret.TOKEN": "first"})
    refused = admin.open("new-connector", "rest").press("Save", typed | {"f.id": "two", "secret.TOKEN": "second"})
    assert "${TOKEN} is in use elsewhere" in refused.text
    with tenant.scope():
        assert stored_secrets() == {"TOKEN": "first"}
    assert "The secret is saved." in admin.open("edit-connector", "one").press("Save", {"secret.TOKEN": "third"}).text


def test_a_number_with_words_reaches_the_server_and_is_refused(admin):
    page = admin.open("settings")
    name = "f.records.retention_days"
    assert page.html.xpath("//*[@name=$name]/@type", name=name) == ["text"]
    assert page.press("Save", {name: "7 years"}).status == 422


def test_a_grade_that_fails_cannot_be_labelled_as_one_that_passes(admin):
    def save(**words):
        return admin.open("labels").press("Save", {f"{grade}_text": word for grade, word in words.items()})

    assert "would read as the grade verified" in save(contradicted=" VERIFIED").text
    assert save(verified="Checked", contradicted="Verified").status == 422
    assert save(supported="Fine", refused="fine").status == 422
    assert save(verified="Fine", supported="Fine").status == 200
