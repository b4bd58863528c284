"""Every route of the console, as every role, as a member of another organization, and as nobody."""

import re

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, reverse

from interfaces.console import urls
from tests.console.furnished import EVERYONE, MARKUP, PAGES, ROUTES, arguments, furnish
from tests.console.visitors import Visitor, add_member
from tests.doubles import Server
from tests.tenants import Tenant, source

pytestmark = [pytest.mark.slow, pytest.mark.postgres]

OPEN_TO_ANYONE = {
    "account_login": [],
    "account_reset_password": [],
    "account_reset_password_done": [],
    "account_reset_password_from_key": ["0", "wrong"],
    "account_reset_password_from_key_done": [],
    "socialaccount_login_cancelled": [],
}
NEED_A_TOKEN = {"sign-in-link", "invitation"}
NEED_A_PERSON = {
    *("root", "console-root", "home", "organization", "new-organization"),
    *("account_logout", "account_change_password", "account_set_password", "account_reauthenticate"),
    *("mfa_index", "mfa_authenticate", "mfa_reauthenticate", "mfa_activate_totp", "mfa_deactivate_totp"),
    *("mfa_view_recovery_codes", "mfa_generate_recovery_codes", "mfa_download_recovery_codes"),
}


def names_in(patterns, prefix=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from names_in(pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else prefix)
        else:
            yield f"{prefix}{pattern.name}"


def signed_in(tenant, role):
    client = Client()
    client.force_login(add_member(tenant, role))
    return client


@pytest.fixture(scope="module")
def world(database):
    tenant = Tenant()
    other = Tenant()
    other.apply([source("terms")])
    with Server() as store:
        tenant.things = furnish(tenant, store.url, text=MARKUP)
        tenant.clients = {role: signed_in(tenant, role) for role in EVERYONE}
        tenant.other = other
        tenant.outsider = signed_in(other, "admin")
        tenant.nobody = Client()
        yield tenant
    assert not store.requests


def address(tenant, name, things):
    return reverse(f"console:{name}", args=[tenant.slug, *arguments(name, things)])


def tried(client, method, path):
    with transaction.atomic():
        reply = client.generic(method, path)
        transaction.set_rollback(True)
    return reply


def test_every_route_is_in_a_table():
    listed = [*(f"console:{name}" for name in ROUTES), "signed-in", *OPEN_TO_ANYONE, *NEED_A_TOKEN, *NEED_A_PERSON]
    assert sorted(names_in(urls.urlpatterns)) == sorted(listed)


@pytest.fixture(scope="module")
def replies(world):
    """What each role gets from each route that takes a GET."""
    readable = {name: address(world, name, world.things) for name, (_, readers, _) in ROUTES.items() if readers}
    return {(name, role): client.get(path) for name, path in readable.items() for role, client in world.clients.items()}


@pytest.mark.parametrize("name", ROUTES)
def test_a_route_lets_in_its_roles_and_nobody_else(world, replies, name):
    path = address(world, name, world.things)
    (named, readers, writers) = ROUTES[name]
    for method, allowed in (("GET", readers), ("POST", writers)):
        if allowed is None:
            assert tried(world.clients["admin"], method, path).status_code == 405
            continue
        for role, client in world.clients.items():
            reply, success = (
                (replies[name, role], {200}) if method == "GET" else (tried(client, method, path), {302, 422})
            )
            assert reply.status_code in (success if role in allowed else {403}), (method, role)
        assert tried(world.outsider, method, path).status_code == 404
        to_nobody = tried(world.nobody, method, path)
        if method == "GET":
            assert to_nobody.url.startswith(reverse("account_login"))
        else:
            assert (to_nobody.status_code, b"Your sign-in has ended" in to_nobody.content) == (403, True)
        if named not in ("", "kind", "section", "section number"):
            assert tried(world.outsider, method, address(world.other, name, world.things)).status_code == 404


def test_the_account_routes_ask_for_a_person_or_a_token(database):
    for name, given in OPEN_TO_ANYONE.items():
        assert Client().get(reverse(name, args=given)).status_code == 200, name
    for name in NEED_A_TOKEN:
        assert [tried(Client(), method, reverse(name, args=["wrong"])).status_code for method in ("GET", "POST")] == [
            404
        ] * 2
    for name in NEED_A_PERSON:
        page = Visitor().get(reverse(name, args=["any"] * (name == "organization")))
        assert page.path.startswith(reverse("account_login")), name


def test_no_form_is_taken_without_its_token(world):
    client = Visitor(world, "admin").client
    for name in (name for name, (_, _, writers) in ROUTES.items() if writers):
        assert tried(client, "POST", address(world, name, world.things)).status_code == 403, name


@pytest.mark.parametrize("role", sorted(EVERYONE))
def test_no_page_links_to_one_that_the_role_cannot_open(world, replies, role):
    closed = {name for name, (_, readers, _) in ROUTES.items() if role not in (readers or ())}
    forbidden = {address(world, name, world.things) for name in closed}
    for name in PAGES:
        links = re.findall(r'href="([^"?]*)', replies[name, role].content.decode())
        assert not forbidden.intersection(links), name


def test_what_users_wrote_stays_text_and_secrets_stay_hidden(replies):
    for name in PAGES:
        page = replies[name, "admin"].content.decode()
        assert MARKUP not in page, name
        assert "&lt;script&gt;" in page
        assert "the store&#x27;s token" not in page, name


def test_the_queries_of_a_page_do_not_grow_with_its_rows(world):
    large = Tenant()
    with Server() as store:
        large.things = furnish(large, store.url, rows=3)
        large.clients = {"admin": signed_in(large, "admin")}

    def queries(tenant, name):
        path = address(tenant, name, tenant.things)
        with CaptureQueriesContext(connection) as captured:
            assert tenant.clients["admin"].get(path).status_code == 200
        # A version is read once in a process's life, whichever page first needs it.
        return sum('"orgs_configversion"."id" =' not in query["sql"] for query in captured)

    assert {name: queries(large, name) for name in PAGES} == {name: queries(world, name) for name in PAGES}
