"""Managed stores, through the organization file, the API and the console."""

from uuid import uuid5

import pytest
from django.db import connection

from connectors.index.documents import rebuild_search_index
from connectors.index.ranking import PASSAGES_PER_SEARCH
from connectors.index.search import search_index
from connectors.models import IndexedDocument
from hierarchies.spec import HIERARCHY, MOST_STORES
from interfaces.orgfile.exporting import export_config
from orgs.scope import current_org_id
from tests.console.visitors import Visitor
from tests.tenants import CHARGE, SWITCH, UNKNOWN, problem, source
from truthlock.core.errors import ConflictError, InvalidInputError

BULLETINS = [{"id": "bulletins", "title": "Safety bulletins"}]


def counts(tenant, store_id):
    store = tenant.get(f"stores/{store_id}")
    return store["health"], store["sources"], store["in_force"], store["passages"]


def has_tables(tenant, store_id):
    with tenant.scope():
        return any(uuid5(current_org_id(), store_id).hex in name for name in connection.introspection.table_names())


def test_documents_are_ingested_into_a_chosen_store_with_their_stamps(tenant):
    assert tenant.post("stores", BULLETINS[0])["health"] == "ready"
    place = {"tier": "Tier 1", "store": "bulletins"}
    tenant.post("sources", source("weight-1", UNKNOWN) | place)
    record = tenant.verify(UNKNOWN)
    assert record["grade"] == "verified"

    revised = source("weight-2", UNKNOWN.replace("310", "330"), revision="2", effective="2025-06-01")
    assert tenant.post("sources", revised | place | {"supersedes": ["weight-1"]})["store"] == "bulletins"
    assert tenant.refreshed(record)["grade"] == "contradicted"
    assert counts(tenant, "bulletins") == ("ready", 2, 1, 2)
    assert [(store["id"], store["sources"]) for store in tenant.get("stores")["results"]] == [
        ("default", 1),
        ("bulletins", 2),
    ]


def test_a_replaced_source_stays_in_its_store_unless_another_is_named(newcomer):
    newcomer.apply([source(store="bulletins")], stores=BULLETINS)
    corrected = source(text=SWITCH) | {"tier": "Tier 1"}
    assert newcomer.call("PUT", "sources/manual", corrected).json()["store"] == "bulletins"
    assert newcomer.call("PUT", "sources/manual", corrected | {"store": "default"}).json()["store"] == "default"
    assert newcomer.verify(SWITCH)["grade"] == "verified"


def test_a_large_store_does_not_crowd_out_a_small_one_in_its_tier(newcomer):
    echoes = [source(f"copy-{number}", CHARGE, title=f"Copy {number}") for number in range(PASSAGES_PER_SEARCH + 1)]
    dissent = source("notice", CHARGE.replace("4.2", "3.8"), title="Notice to every fitter at the depot")
    newcomer.apply([*echoes, dissent])
    assert newcomer.verify(CHARGE)["grade"] == "verified"
    changes = newcomer.apply([*echoes, dissent | {"store": "bulletins"}], stores=BULLETINS)
    assert changes[:2] == ["+ store bulletins", "~ source notice: store"]
    assert newcomer.verify(CHARGE)["grade"] == "unconfirmed"


def test_removing_a_store_deletes_its_index_and_no_other(tenant):
    tenant.post("stores", BULLETINS[0])
    tenant.post("sources", source("twin") | {"tier": "Tier 1", "store": "bulletins"})
    record = tenant.verify(CHARGE)
    assert has_tables(tenant, "bulletins")
    assert problem(tenant.call("DELETE", "stores/bulletins")) == (409, "store_in_use")
    tenant.call("DELETE", "sources/twin")
    assert tenant.call("DELETE", "stores/bulletins").status_code == 204
    tenant.work()
    assert not has_tables(tenant, "bulletins")
    with tenant.scope():
        assert list(IndexedDocument.objects.values_list("store", flat=True)) == [""]
    tenant.check(tenant.export(record))
    assert tenant.verify(CHARGE)["grade"] == "verified"


def test_a_store_says_when_it_cannot_be_searched_and_is_indexed_again(newcomer):
    newcomer.apply([source("notice", UNKNOWN, store="bulletins")], [source(text=CHARGE)], stores=BULLETINS)
    with newcomer.scope():
        IndexedDocument.objects.filter(store="bulletins").update(indexer="another model's")
    assert (counts(newcomer, "bulletins"), counts(newcomer, "default")) == (
        ("needs_indexing", 1, 1, 0),
        ("ready", 1, 1, 1),
    )
    assert newcomer.verify(CHARGE)["grade"] == "refused"
    newcomer.work()
    assert counts(newcomer, "bulletins") == ("ready", 1, 1, 1)
    assert newcomer.verify(UNKNOWN)["grade"] == "verified"


def test_its_search_tables_are_built_again_as_in_a_restore(newcomer):
    newcomer.apply([source(store="bulletins")], stores=BULLETINS)
    with newcomer.scope():
        search_index("bulletins").drop()
        rebuild_search_index()
    assert newcomer.verify(CHARGE)["grade"] == "verified"


def test_mistakes_in_the_api_are_refused(tenant, outsider):
    tenant.post("stores", BULLETINS[0])
    assert problem(tenant.call("POST", "stores", {"id": "bulletins"})) == (409, "store_exists")
    assert problem(tenant.call("POST", "stores", {"id": "default"})) == (422, "invalid_input")
    assert problem(tenant.call("DELETE", "stores/default")) == (409, "store_in_use")
    refused = outsider.call("POST", "sources", source() | {"tier": "Tier 1", "store": "bulletins"})
    assert (refused.status_code, refused.json()["field"]) == (422, "store")


@pytest.mark.parametrize(
    ("sources", "stores", "said"),
    [
        ([source(store="other")], BULLETINS, r"sources\[0\].store: there is no store 'other'"),
        ([{"id": "kb", "connector": "kb", "store": "bulletins"}], BULLETINS, "it takes no store"),
        ([], BULLETINS * 2, r" stores\[1\].id: the store id 'bulletins' is used twice"),
        ([], [{"id": f"s{number}"} for number in range(MOST_STORES + 1)], "at most 20 stores"),
    ],
)
def test_mistakes_in_a_file_are_refused(newcomer, sources, stores, said):
    with pytest.raises(InvalidInputError, match=said):
        newcomer.apply(sources, stores=stores)


def test_a_folder_goes_into_a_store_and_is_exported_in_it(newcomer, tmp_path):
    (tmp_path / "charge.md").write_text(CHARGE)
    newcomer.apply([{"folder": str(tmp_path), "store": "bulletins"}], stores=BULLETINS)
    assert newcomer.get("sources/charge")["store"] == "bulletins"
    with newcomer.scope():
        (tmp_path / "org.yaml").write_text(export_config())
    assert newcomer.apply_path(tmp_path / "org.yaml") == []


def test_a_file_keeps_the_stores_of_the_api_and_cannot_drop_one_that_it_has_filled(tenant):
    tenant.post("stores", {"id": "archive"})
    tenant.apply([source()], stores=BULLETINS)
    assert {store["id"] for store in tenant.get("stores")["results"]} == {"default", "archive", "bulletins"}
    tenant.post("sources", source("notice", UNKNOWN) | {"tier": "Tier 1", "store": "bulletins"})
    with pytest.raises(ConflictError, match="there is no store 'bulletins'"):
        tenant.apply([source()])


def test_the_default_store_is_not_written_and_an_empty_store_unsettles_nothing(tenant):
    record = tenant.verify(CHARGE)
    before = tenant.get("hierarchy")["sha256"]
    with tenant.scope():
        assert "store" not in str(HIERARCHY.rows().first().spec)
    assert tenant.apply([source(store="default")]) == []
    tenant.post("stores", BULLETINS[0])
    assert tenant.standing(record) == record
    tenant.call("DELETE", "stores/bulletins")
    assert tenant.get("hierarchy")["sha256"] == before


def test_a_store_is_made_filled_emptied_and_removed_in_the_console(tenant):
    admin = Visitor(tenant, "admin")
    assert len(admin.open("new-store").press("Save", {"f.id": "bulletins"}).rows) == 2
    typed = {"title": "Weights", "text": UNKNOWN, "revision": "1", "effective": "2025-01-01"}
    admin.open("add-sources", store="bulletins").press("Add", typed)
    tenant.work()
    assert counts(tenant, "bulletins") == ("ready", 1, 1, 1)
    assert [row.split()[0] for row in admin.open("sources", store="bulletins").rows] == ["Weights"]
    assert admin.open("add-sources", supersedes="weights-1").value("store") == "bulletins"
    assert "Move or remove that first" in admin.open("remove-store", "bulletins").press("Remove").text

    admin.open("edit-source", "weights-1").press("Save", {"store": "default"})
    tenant.work()
    assert len(admin.open("remove-store", "bulletins").press("Remove").rows) == 1
    tenant.work()
    assert tenant.verify(UNKNOWN)["grade"] == "verified"


def test_an_upload_whose_store_is_removed_meanwhile_leaves_nothing(tenant):
    tenant.post("stores", BULLETINS[0])
    typed = {"title": "Weights", "text": UNKNOWN, "effective": "2025-01-01"}
    operator = Visitor(tenant, "operator")
    operator.open("add-sources", store="bulletins").press("Add", typed)
    tenant.call("DELETE", "stores/bulletins")
    tenant.work("drop_store")
    tenant.work()
    assert "there is no store 'bulletins'" in operator.open("uploads").text
    assert not has_tables(tenant, "bulletins")
