"""A file applied over what was done in the console and the API."""

import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attestations.config import RECORDS
from claims.config import AGENTS, TAXONOMY
from connectors.index import documents
from hierarchies import services
from hierarchies.spec import HIERARCHY, GradingRules, Tier
from interfaces.cli.web_process import follow_secret_key
from interfaces.console.starters import create_organization
from interfaces.orgfile.applied import Applied
from interfaces.orgfile.merging import Merge, Ranking, Settings
from interfaces.orgfile.planning import Mode
from orgs.audit import audit
from orgs.labels import LABELS
from orgs.models import Organization, Person
from orgs.roles import Actor
from orgs.secrets import set_secrets, stored_secrets
from orgs.webhooks import WEBHOOKS
from reliance.checks import POLICY
from tests.console.visitors import new_email
from tests.interfaces.cli.conftest import truthlock  # noqa: F401
from tests.tenants import CHARGE, SWITCH, UNKNOWN, Tenant, source
from truthlock.core.errors import ConflictError

ADMIN = Actor("person:admin", frozenset())
OTHER = source("other", SWITCH)
ADDED = source("added", UNKNOWN)
KB = {"id": "kb", "type": "rest", "url": "https://kb.example/search", "headers": {"X-Key": "${TOKEN}"}}
HOOK_SECRET = base64.b64encode(bytes(32)).decode()


@pytest.fixture(params=["remembered", "worked out from the versions"])
def plant(request, newcomer, monkeypatch):
    """An organization whose file lists two sources. Release 1.0.0 remembered nothing of a file."""
    with monkeypatch.context() as patch:
        if request.param != "remembered":
            patch.setattr(Applied, "remember", lambda self, actor: None)
        newcomer.apply([source(), OTHER], [], connectors=[KB], environ={"TOKEN": "first"})
    return newcomer


def apply(tenant, *sources, connectors=(KB,), **more):
    return tenant.apply(list(sources), [], connectors=list(connectors), **more)


def ids(tenant):
    return [listed["id"] for listed in tenant.get("sources")["results"]]


def live(tenant, section):
    with tenant.scope():
        return section.current().spec.model_dump(mode="json", exclude_defaults=True)


def publish(tenant, section, data):
    with tenant.scope():
        section.publish(section.spec_type.model_validate(data), actor=ADMIN)


def arrange(tenant, *tiers):
    with tenant.scope():
        services.arrange_tiers([(was, Tier(name=name)) for was, name in tiers], actor=ADMIN)


def tier_names(tenant):
    return [tier["name"] for tier in tenant.get("hierarchy")["tiers"]]


def test_an_unchanged_file_undoes_nothing_and_once_remembered_stores_nothing(plant):
    plant.post("sources", ADDED | {"tier": "Tier 1", "supersedes": ["manual"]})
    plant.call("DELETE", "sources/other")
    arrange(plant, ("Tier 2", "Tier 2"), (None, "Notes"), ("Tier 1", "Manuals"))
    with plant.scope():
        services.set_grading_rules(GradingRules(thresholds="balanced"), actor=ADMIN)
        services.remove_connector("kb", actor=ADMIN)
    assert apply(plant, source(), OTHER, environ={"TOKEN": "first"}) == []
    audited = plant.get("audit-log")
    assert apply(plant, source(), OTHER, environ={"TOKEN": "first"}) == []
    assert plant.get("audit-log") == audited
    with plant.scope():
        assert stored_secrets() == {}


def test_what_the_file_changes_and_drops_is_applied_beside_what_is_kept(plant):
    plant.post("sources", ADDED | {"tier": "Tier 1", "supersedes": ["manual"]})
    changed = source(revision="2"), source("new", "The fan is blue.")
    assert apply(plant, *changed)[:-1] == ["~ source manual: revision", "+ source new", "- source other"]
    assert set(ids(plant)) == {"manual", "new", "added"}
    assert plant.get("sources/manual")["superseded_by"] == ["added"]
    assert apply(plant, *changed) == []
    apply(plant, changed[0])
    assert ids(plant) == ["manual", "added"]


def test_a_source_that_the_file_has_taken_over_is_the_files_to_drop(plant):
    plant.post("sources", ADDED | {"tier": "Tier 1"})
    assert apply(plant, source(), OTHER, ADDED) == []
    apply(plant, source(), OTHER)
    assert ids(plant) == ["manual", "other"]


@pytest.mark.parametrize(
    ("in_the_api", "in_the_file"),
    [({"title": "Handbook"}, {"text": UNKNOWN}), ({"text": UNKNOWN}, {"title": "Handbook"})],
)
def test_one_sides_title_and_the_others_text_are_indexed_together(plant, in_the_api, in_the_file):
    plant.call("PUT", "sources/manual", source(tier="Tier 1") | in_the_api)
    apply(plant, source() | in_the_file, OTHER)
    [claim] = plant.verify(UNKNOWN)["claims"]
    assert (claim["grade"], plant.get("sources/manual")["title"]) == ("verified", "Handbook")


@pytest.mark.parametrize(
    ("call", "sources", "conflict"),
    [
        (("PUT", "sources/manual", source(revision="2")), [source(revision="3"), OTHER], "manual revision: changed"),
        (("PUT", "sources/manual", source(revision="2")), [OTHER], "manual: removed in the file, and changed"),
        (("DELETE", "sources/manual", {}), [source(revision="3"), OTHER], "manual: changed in the file, and removed"),
        (("POST", "sources", ADDED), [source(), OTHER, ADDED | {"revision": "9"}], "added: added in the file"),
        (("DELETE", "sources/other", {}), [source(superseded_by=["other"]), OTHER], "there is no source 'other'"),
    ],
)
def test_a_conflict_changes_nothing_and_says_what_to_do(plant, call, sources, conflict):
    method, path, body = call
    assert plant.call(method, path, body | {"tier": "Tier 1"}).status_code < 300
    audited = plant.get("audit-log")
    with pytest.raises(ConflictError, match=f"(?s){conflict}.*--prune"):
        apply(plant, *sources, labels={"verified": {"text": "Yes"}})
    assert plant.get("audit-log") == audited


def test_a_tier_is_not_dropped_with_a_source_that_the_api_put_in_it(plant):
    plant.post("sources", ADDED | {"tier": "Tier 2"})
    with pytest.raises(ConflictError, match=r"tier 'Tier 2'.*'added'"):
        plant.apply([source(), OTHER], connectors=[KB])


def test_a_new_tier_joins_the_consoles_ranking(plant):
    arrange(plant, (None, "Recalls"), ("Tier 2", "Tier 2"), ("Tier 1", "Tier 1"))
    plant.apply([source(), OTHER], [], [], connectors=[KB])
    assert tier_names(plant) == ["Recalls", "Tier 2", "Tier 3", "Tier 1"]


def hook(name):
    return {"id": name, "url": f"https://{name}.example/hook", "secret": "${HOOK}"}


@pytest.mark.parametrize(
    ("section", "key", "console", "file", "both"),
    [
        (LABELS, "labels", {"verified": {"text": "Yes"}}, {"verified": {"colour": "#001122"}},
         {"verified": {"text": "Yes", "colour": "#001122"}}),
        (POLICY, "reliance", {"grid": {"cite": {"supported": "deny"}}}, {"grid": {"cite": {"verified": "review"}}},
         {"grid": {"cite": {"supported": "deny", "verified": "review"}}}),
        (AGENTS, "agents", {"prompts": {"a": "Be strict."}}, {"prompts": {"b": "Be brief."}},
         {"prompts": {"a": "Be strict.", "b": "Be brief."}}),
        (WEBHOOKS, "webhooks", [hook("a")], [hook("b")], [hook("a"), hook("b")]),
        (RECORDS, "records", {"public_page": "off"}, {"retention_days": 30},
         {"public_page": "off", "retention_days": 30}),
    ],
)  # fmt: skip
def test_each_section_takes_both_sides_changes_and_drops_only_the_files(plant, section, key, console, file, both):
    publish(plant, section, console)
    apply(plant, source(), OTHER, environ={"HOOK": HOOK_SECRET}, **{key: file})
    assert live(plant, section) == both
    apply(plant, source(), OTHER)
    assert live(plant, section) == console


def test_a_claim_type_is_not_dropped_while_the_consoles_policy_names_it(plant):
    publish(plant, POLICY, {"claim_types": {"procedure": {"cite": {"supported": "deny"}}}})
    with pytest.raises(ConflictError, match="claim type 'procedure'"):
        apply(plant, source(), OTHER, claim_types=[{"name": "fact"}])
    assert live(plant, TAXONOMY) == {}


def test_a_secret_and_a_name_that_were_replaced_in_the_console_stay(plant):
    with plant.scope():
        set_secrets({"TOKEN": "rotated"}, actor=ADMIN)
        Organization.objects.filter(slug=plant.slug).update(name="Renamed")
        audit("organization.renamed", ADMIN)
    assert apply(plant, source(), OTHER, environ={"TOKEN": "first"}) == []
    with plant.scope():
        assert (stored_secrets(), Organization.objects.get(slug=plant.slug).name) == ({"TOKEN": "rotated"}, "Renamed")


def test_the_file_rotates_its_own_secret_but_not_over_the_consoles(plant):
    assert apply(plant, source(), OTHER, environ={"TOKEN": "second"}) == ["~ secret TOKEN"]
    with plant.scope():
        set_secrets({"TOKEN": "rotated"}, actor=ADMIN)
    with pytest.raises(ConflictError, match="secret TOKEN"):
        apply(plant, source(), OTHER, environ={"TOKEN": "third"})


def test_the_first_apply_remembers_a_secret_that_the_console_had_replaced(plant):
    with plant.scope():
        set_secrets({"TOKEN": "rotated"}, actor=ADMIN)
    assert apply(plant, source(), OTHER, environ={"TOKEN": "first"}) == []
    with pytest.raises(ConflictError, match="secret TOKEN"):
        apply(plant, source(), OTHER, environ={"TOKEN": "second"})


def test_one_unchanged_apply_after_an_upgrade_makes_a_loosening_the_files_to_undo(plant):
    with plant.scope():
        services.set_grading_rules(GradingRules(thresholds="balanced"), actor=ADMIN)
    assert apply(plant, source(), OTHER, hierarchy={"thresholds": "balanced"}) == []
    apply(plant, source(), OTHER)
    assert "thresholds" not in live(plant, HIERARCHY)


@pytest.mark.parametrize("rotated_in", ["file", "console"])
def test_a_new_secret_key_brings_no_conflict(plant, settings, rotated_in):
    apply(plant, source(), OTHER, environ={"TOKEN": "first"})
    if rotated_in == "console":
        with plant.scope():
            set_secrets({"TOKEN": "second"}, actor=ADMIN)
    settings.EARLIER_SECRET_KEYS = (settings.SECRET_KEY,)
    settings.SECRET_KEY = "new-key-" * 8
    follow_secret_key()
    settings.EARLIER_SECRET_KEYS = ()
    apply(plant, source(), OTHER, environ={"TOKEN": "second" if rotated_in == "file" else "first"})
    with plant.scope():
        assert stored_secrets() == {"TOKEN": "second"}


def test_a_secret_that_only_the_console_names_is_kept_and_never_taken_from_the_environment(plant):
    publish(plant, WEBHOOKS, [hook("a")])
    with plant.scope():
        set_secrets({"HOOK": HOOK_SECRET}, actor=ADMIN)
    apply(plant, source(), connectors=[], environ={"HOOK": "the operator's own"})
    with plant.scope():
        assert stored_secrets() == {"HOOK": HOOK_SECRET}


def test_what_is_done_while_documents_are_indexed_is_kept_too(plant, monkeypatch):
    index = documents.index

    def index_and_retitle(*arguments):
        monkeypatch.setattr(documents, "index", index)
        plant.call("PUT", "sources/manual", source(title="Handbook", tier="Tier 1"))
        index(*arguments)

    monkeypatch.setattr(documents, "index", index_and_retitle)
    apply(plant, source(text=UNKNOWN), OTHER)
    assert (plant.get("sources/manual")["title"], plant.verify(UNKNOWN)["grade"]) == ("Handbook", "verified")


def test_the_command_lists_what_it_kept_and_prune_undoes_it(tenant, truthlock, tmp_path):  # noqa: F811
    path = tmp_path / "org.json"
    path.write_text(json.dumps(tenant.file([source()])))
    tenant.post("sources", ADDED | {"tier": "Tier 1"})
    publish(tenant, RECORDS, {"public_page": "off"})
    assert truthlock("apply", path)[1].splitlines() == [
        "No changes.",
        "= kept sources added: added in the console or the API",
        "= kept records public_page: changed in the console or the API",
    ]
    assert "- source added" in tenant.apply_path(path, mode=Mode.PRUNE, dry_run=True)
    assert ids(tenant) == ["manual", "added"]
    assert truthlock("apply", "--prune", path)[0] == 0
    assert (ids(tenant), live(tenant, RECORDS)) == (["manual"], {})


def test_a_starter_fills_in_around_its_admins_work(database):
    fresh = Tenant()
    founder = Person.objects.create(email=new_email())
    create_organization(fresh.slug, "Mine", "field-service", founder=founder)
    arrange(fresh, (None, "Ours"))
    fresh.post("sources", source("notes", CHARGE, tier="Ours"))
    publish(fresh, RECORDS, {"public_page": "off"})
    fresh.work("load_starter")
    assert tier_names(fresh) == ["Ours", "Safety bulletins", "Service manual", "Technicians' notes"]
    assert ids(fresh) == ["notes", "bulletin-14", "manual-4", "manual-3"]
    assert (fresh.get("sources/notes")["title"], live(fresh, RECORDS)) == ("Manual", {"public_page": "off"})
    assert live(fresh, HIERARCHY)["rules"] == {"on_conflict": "require_review"}


def test_a_row_of_cells_goes_when_one_side_drops_it_and_stays_when_both_list_it_empty():
    base = Settings(cite=Settings(supported="deny"), act=Settings())
    assert Merge().of(base, Settings(act=Settings()), base, ()) == {"act": {}}


rankings = st.lists(st.tuples(st.sampled_from("abcde"), st.integers(0, 2))).map(Ranking)


@given(rankings, rankings)
def test_a_side_that_alone_has_changed_is_taken_whole_and_in_its_order(base, changed):
    for file, now in (changed, base), (base, changed), (changed, changed):
        merge = Merge()
        assert list(merge.of(base, file, now, ()).items()) == list(changed.items())
        assert not merge.conflicts
