"""The production stack behind Caddy, which ends TLS."""

import httpx
import pytest

from tests.console.browser.test_journeys import a_file, expect, follow, press
from tests.console.visitors import PASSWORD, new_email
from tests.stack.console_servers import Caddy, OpenIdProvider
from tests.stack.production import Installation, Services
from tests.tenants import CHARGE

pytestmark = pytest.mark.service

ADMIN = "admin@example.com"


@pytest.fixture(scope="module")
def installation():
    with Services() as services, Installation(services.new_environ()) as empty:
        yield empty


@pytest.fixture(scope="module")
def proxy(installation):
    with Caddy(installation.port) as server:
        yield server


@pytest.fixture(scope="module")
def provider(proxy):
    with OpenIdProvider(proxy.url) as server:
        yield server


@pytest.fixture(scope="module")
def site(installation, proxy, provider):
    """Start the installation, and return the address at which tabs open."""
    installation.environ |= {"TRUTHLOCK_PUBLIC_URL": proxy.url, "TRUTHLOCK_PROXIES": "1"} | provider.settings
    installation.serve()
    installation.work()
    return proxy.url


@pytest.fixture(scope="module")
def overview(installation, chromium, site):
    """The first page of an organization whose admin has a password."""
    link = installation.output("members", "link", ADMIN, "--founder")
    with chromium.new_context(ignore_https_errors=True) as context:
        tab = context.new_page()
        tab.goto(link)
        tab.get_by_label("New password").fill(PASSWORD)
        press(tab, "Sign in")
        follow(tab, "New organization")
        tab.get_by_label("Name", exact=True).fill("Desk")
        press(tab, "Create")
        tab.wait_for_url("**/overview")
    return f"{site}/console/desk/overview"


@pytest.fixture
def new_tab(new_tab, site, provider):
    """Tabs take the throw-away certificate. A test fails if one is led anywhere but the proxy or the provider."""
    requested = []

    def opened():
        tab = new_tab(ignore_https_errors=True)
        tab.on("request", lambda request: requested.append(request.url))
        return tab

    yield opened
    assert [url for url in requested if not url.startswith((f"{site}/", f"{provider.url}/"))] == []


@pytest.fixture
def admin(new_tab, overview):
    """A tab in which the admin has signed in with their password."""
    tab = new_tab()
    tab.goto(overview)
    tab.get_by_label("Email").fill(ADMIN)
    tab.get_by_label("Password").fill(PASSWORD)
    press(tab, "Sign in")
    tab.wait_for_url(overview)
    return tab


def test_an_admin_goes_from_a_tier_to_a_public_page(admin, site):
    expect(admin.get_by_text("Get started")).to_be_visible()
    follow(admin, "Add tiers")
    admin.get_by_label("Name").fill("Manuals")
    admin.get_by_label("Name").press("Enter")
    expect(admin.locator(".tier h3")).to_have_text(["Manuals"])

    follow(admin, "Add sources")
    admin.get_by_label("Files").set_input_files(a_file("Charge.md", CHARGE))
    admin.get_by_label("Revision").fill("A")
    admin.get_by_label("Effective").fill("2025-03-01")
    press(admin, "Add")
    expect(admin.get_by_text("Searchable")).to_be_visible()

    follow(admin, "Playground", within="aside")
    admin.get_by_label("Response").fill(CHARGE)
    admin.keyboard.press("Control+Enter")
    expect(admin.locator(".title")).to_contain_text("Verified")
    expect(admin.locator("#inspector mark")).to_have_text(CHARGE)

    follow(admin, "Public page")
    assert admin.url.startswith(f"{site}/verify/")
    expect(admin.locator(".claims")).to_contain_text(CHARGE)


def test_the_cookies_are_kept_from_plain_http_and_from_scripts(admin):
    flags = {cookie["name"]: (cookie["secure"], cookie["httpOnly"]) for cookie in admin.context.cookies()}
    assert flags == {"truthlock_session": (True, True), "truthlock_csrf": (True, True)}


def test_pages_and_static_files_ask_for_https_for_a_year(new_tab):
    tab = new_tab()
    page = tab.goto("/account/login/")
    stylesheet = tab.request.get(tab.locator("link[rel=stylesheet]").first.get_attribute("href"))
    for reply in page, stylesheet:
        assert reply.ok
        assert reply.headers["strict-transport-security"].startswith("max-age=31536000; includeSubDomains")


def test_a_plain_request_is_sent_to_https(installation, site):
    public_host = site.removeprefix("https://")
    reply = httpx.get(f"{installation.url}/account/login/", headers={"Host": public_host}, trust_env=False)
    assert (reply.status_code, reply.headers["Location"]) == (301, f"{site}/account/login/")


def test_a_form_is_taken_only_from_the_https_origin(admin, site):
    admin.goto("/console/desk/members/invitations/new")
    given = admin.locator("main form").evaluate("form => Object.fromEntries(new FormData(form))")

    def status_from(origin):
        return admin.request.post(admin.url, form=given | {"email": new_email()}, headers={"Origin": origin}).status

    assert status_from(site) == 201
    assert status_from(site.replace("https:", "http:")) == 403


def test_an_invitation_has_an_https_link_and_is_accepted_through_the_provider(admin, new_tab, site, provider, overview):
    address = new_email()
    follow(admin, "Members", within="aside")
    follow(admin, "Invite")
    admin.get_by_label("Email").fill(address)
    press(admin, "Invite")
    link = admin.locator(".once code").inner_text()
    assert link.startswith(f"{site}/account/")

    tab = new_tab()
    tab.goto(link)
    follow(tab, "Single sign-on")
    tab.locator("[name=login]").fill(provider.add_account(address))
    tab.locator("[name=password]").fill("any")
    press(tab, "Sign-in")
    press(tab, "Continue")
    press(tab, "Accept the invitation")
    expect(tab).to_have_url(overview)
