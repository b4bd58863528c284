import pytest
from django.apps import apps

from claims.models import Verification
from orgs.models import ApiKey, Delivery, Event, TenantRow
from orgs.organizations import find_org
from orgs.scope import ScopeError, org_scope
from tests.tenants import CHARGE, source

APPS = ("orgs", "connectors", "hierarchies", "claims", "grading", "attestations", "review", "reliance", "evaluation")


def test_every_table_but_those_of_organizations_and_people_belongs_to_a_tenant():
    models = [model for app in APPS for model in apps.get_app_config(app).get_models()]
    assert {model.__name__ for model in models if not issubclass(model, TenantRow)} == {
        "Organization",
        "Person",
        "SignInLink",
    }


def test_a_forgotten_scope_fails_loudly(database):
    with pytest.raises(ScopeError):
        ApiKey.objects.count()
    with pytest.raises(ScopeError):
        Event(type="x", data={}).save()
    with pytest.raises(ScopeError), org_scope(None):
        pass


def test_a_row_cannot_be_written_into_another_organization(tenant, outsider):
    with outsider.scope():
        theirs = Event.objects.create(type="x", data={})
    with tenant.scope():
        with pytest.raises(ScopeError):
            Event.objects.create(type="x", data={}, org=find_org(outsider.slug))
        with pytest.raises(ScopeError):
            Event.objects.bulk_create([Event(type="x", data={}, org_id=theirs.org_id)])
        with pytest.raises(ScopeError):
            Delivery.objects.create(event=theirs, webhook="x")


def test_hand_written_sql_is_held_to_the_scope(tenant, outsider):
    with outsider.scope():
        theirs = Event.objects.create(type="x", data={})
    by_id = "SELECT * FROM orgs_event WHERE org_id = %(org)s AND id = %(id)s"
    with outsider.scope():
        assert Event.objects.first_by_sql(by_id, id=theirs.id) == theirs
    with tenant.scope():
        assert Event.objects.first_by_sql(by_id, id=theirs.id) is None
        assert Event.objects.values_by_sql(by_id, id=theirs.id, org=theirs.org_id) is None
        with pytest.raises(ScopeError, match="must filter"):
            Event.objects.values_by_sql("SELECT id FROM orgs_event")
        with pytest.raises(ScopeError, match="another organization"):
            Event.objects.first_by_sql(by_id.replace("org_id =", "NOT org_id ="), id=theirs.id)
    with pytest.raises(ScopeError):
        Event.objects.first_by_sql(by_id, id=theirs.id)


def test_one_organizations_sources_and_records_are_not_anothers(tenant, outsider):
    assert (tenant.verify(CHARGE)["grade"], outsider.verify(CHARGE)["grade"]) == ("verified", "unconfirmed")
    with outsider.scope():
        assert Verification.objects.count() == 1


def test_erasing_a_record_leaves_another_organizations_identical_snapshots(tenant, outsider):
    outsider.apply([source()])
    ours = tenant.verify(CHARGE)
    theirs = outsider.verify(CHARGE)
    tenant.post(f"verifications/{ours['id']}/erase")
    assert outsider.export(theirs)["snapshots"]
