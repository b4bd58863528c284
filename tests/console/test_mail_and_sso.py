"""A real server, set up by its environment, with Mailpit and oidc-provider on loopback."""

import re
from contextlib import ExitStack

import httpx
import lxml.html
import pytest

from tests.console.visitors import PASSWORD, new_email
from tests.proofs.anchors.services import Certifier
from tests.stack.console_servers import Mailpit, OpenIdProvider
from tests.stack.production import Installation

pytestmark = pytest.mark.service

SIGN_IN = "/account/login/"
OVERVIEW = "/console/desk/overview"
NOT_SENT = "The mail server did not take the invitation"


class Browser(httpx.Client):
    def __init__(self, site):
        super().__init__(base_url=site.url, follow_redirects=True, trust_env=False, timeout=60)

    def submit(self, page, **typed):
        """Send the page's form, with what it holds and what was typed over that."""
        html = lxml.html.fromstring(page.text)
        form = (html.xpath("//main//form") or html.forms)[0]
        return self.post(page.url.join(form.action or ""), data=dict(form.form_values()) | typed)

    def follow(self, page, text):
        link = lxml.html.fromstring(page.text).xpath("//a[contains(., $text)]/@href", text=text)[0]
        return self.get(page.url.join(link))

    def sign_in(self, address, password):
        return self.submit(self.get(SIGN_IN), login=address, password=password)

    def sign_in_at_provider(self, login, start=SIGN_IN):
        login_page = self.follow(self.get(start), "Single sign-on")
        consent_page = self.submit(login_page, login=login, password="any")
        return self.submit(consent_page)

    def invite(self, address):
        return self.submit(self.get("/console/desk/members/invitations/new"), email=address)

    def is_signed_in(self):
        return self.get(OVERVIEW).url.path != SIGN_IN


@pytest.fixture(scope="module")
def site():
    with Installation() as installation:
        yield installation


@pytest.fixture(scope="module")
def mailpit():
    with Mailpit() as server:
        yield server


@pytest.fixture(scope="module")
def provider(site):
    with OpenIdProvider(site.url) as server:
        yield server


@pytest.fixture(scope="module")
def web(site, mailpit, provider):
    site.environ |= mailpit.settings | provider.settings
    return site.serve()


@pytest.fixture(scope="module")
def admin(site, web):
    """The browser of someone who has founded an organization."""
    link = site.output("members", "link", "founder@example.com", "--founder")
    with Browser(site) as browser:
        browser.submit(browser.get(link))
        browser.submit(browser.get("/account/organizations/new"), name="Desk")
        yield browser


@pytest.fixture
def new_browser(site, admin):
    with ExitStack() as browsers:
        yield lambda: browsers.enter_context(Browser(site))


@pytest.fixture
def invited(admin):
    """The address of someone who has an open invitation."""
    address = new_email()
    admin.invite(address)
    return address


@pytest.fixture
def member(admin, mailpit, new_browser):
    """The address of a member, who has a password."""
    address = new_email()
    browser = new_browser()
    admin.invite(address)
    browser.submit(browser.get(latest_link(mailpit, address)), password=PASSWORD)
    return address


@pytest.fixture(params=["invited", "member"])
def known_address(request):
    return request.getfixturevalue(request.param)


def latest_link(mailpit, address):
    return re.search(r"http://\S+", mailpit.messages_to(address)[0]["Text"])[0]


def test_an_invitation_arrives_and_its_link_works_once(mailpit, invited, new_browser):
    [message] = mailpit.messages_to(invited)
    assert message["From"]["Address"] == "truthlock@127.0.0.1"
    assert message["Username"] == Mailpit.USER

    browser = new_browser()
    link = latest_link(mailpit, invited)
    assert browser.submit(browser.get(link), password=PASSWORD).url.path == OVERVIEW
    assert new_browser().get(link).status_code == 404


def test_a_password_reset_arrives_and_its_link_works_once(mailpit, member, new_browser):
    browser = new_browser()
    new_password = "another long password"
    browser.submit(browser.follow(browser.get(SIGN_IN), "Forgot"), email=member)
    link = latest_link(mailpit, member)
    browser.submit(browser.get(link), password1=new_password, password2=new_password)

    assert new_browser().sign_in(member, PASSWORD).url.path == SIGN_IN
    assert new_browser().sign_in(member, new_password).url.path == OVERVIEW
    assert "no longer works" in new_browser().get(link).text


@pytest.mark.parametrize(
    "break_mail",
    [
        pytest.param(lambda mailpit: mailpit.stop(), id="server down"),
        pytest.param(lambda mailpit: mailpit.restart(password="changed"), id="login refused"),
        pytest.param(lambda mailpit: mailpit.restart(certifier=Certifier("Unknown")), id="certificate not trusted"),
    ],
)
def test_an_invitation_that_cannot_be_sent_leaves_the_first_working(admin, mailpit, invited, new_browser, break_mail):
    try:
        break_mail(mailpit)
        assert NOT_SENT in admin.invite(invited).text
    finally:
        mailpit.restart()
    assert len(mailpit.messages_to(invited)) == 1

    browser = new_browser()
    invitation = browser.get(latest_link(mailpit, invited))
    assert browser.submit(invitation, password=PASSWORD).url.path == OVERVIEW


def test_the_log_says_why_an_invitation_was_not_sent(admin, web, mailpit):
    earlier = web.log
    try:
        mailpit.restart(password="changed")
        admin.invite(new_email())
    finally:
        mailpit.restart()
    assert "Mail could not be sent: (535" in web.log.removeprefix(earlier)


def test_an_invited_person_joins_through_the_provider(mailpit, provider, invited, new_browser):
    browser = new_browser()
    invitation = browser.sign_in_at_provider(provider.add_account(invited), start=latest_link(mailpit, invited))
    assert browser.submit(invitation).url.path == OVERVIEW


def test_the_provider_insists_on_the_pkce_that_the_console_sends(new_browser):
    browser = new_browser()
    to_provider = browser.get("/account/oidc/sso/login/", follow_redirects=False).next_request.url
    assert to_provider.params["code_challenge_method"] == "S256"

    without_pkce = to_provider.copy_remove_param("code_challenge").copy_remove_param("code_challenge_method")
    refusal = browser.get(without_pkce, follow_redirects=False).next_request.url
    assert "PKCE" in refusal.params["error_description"]


def test_the_provider_opens_an_existing_account(provider, member, new_browser):
    overview = new_browser().sign_in_at_provider(provider.add_account(member))
    assert overview.url.path == OVERVIEW
    assert member in overview.text


def test_an_uninvited_person_is_refused(provider, new_browser):
    browser = new_browser()
    assert "Not invited" in browser.sign_in_at_provider(provider.add_account(new_email())).text
    assert not browser.is_signed_in()


def test_an_unverified_address_is_refused(provider, known_address, new_browser):
    browser = new_browser()
    assert "Not invited" in browser.sign_in_at_provider(provider.add_account(known_address, verified=False)).text
    assert not browser.is_signed_in()


def test_entra_lets_in_only_the_address_that_it_vouches_for(provider, known_address, new_browser):
    for doubt in {}, {"xms_edov": False}, {"xms_edov": True, "email": "stranger@example.com"}:
        login = provider.add_entra_account(known_address, **doubt)
        assert "Not invited" in new_browser().sign_in_at_provider(login).text, doubt

    owner = new_browser()
    owner.sign_in_at_provider(provider.add_entra_account(known_address, xms_edov=True))
    assert owner.is_signed_in()


def test_another_identity_cannot_be_tied_to_an_account(provider, member, new_browser):
    browser = new_browser()
    browser.sign_in(member, PASSWORD)
    login_page = browser.get("/account/oidc/sso/login/?process=connect")
    consent_page = browser.submit(login_page, login=provider.add_account(new_email()), password="any")
    refusal = browser.submit(consent_page)
    assert refusal.status_code == 403
    assert "only the account of its own address" in refusal.text


def test_cancelling_at_the_provider_signs_nobody_in(new_browser):
    browser = new_browser()
    login_page = browser.follow(browser.get(SIGN_IN), "Single sign-on")
    assert "Sign-in was cancelled" in browser.follow(login_page, "Cancel").text
    assert not browser.is_signed_in()


def test_an_invitation_is_offered_to_one_who_never_opened_its_link(provider, invited, new_browser):
    browser = new_browser()
    home = browser.sign_in_at_provider(provider.add_account(invited))
    [invitation] = lxml.html.fromstring(home.text).xpath("//button[@name='invitation']/@value")
    assert browser.submit(home, invitation=invitation).url.path == OVERVIEW


def test_the_audit_log_has_a_sign_in_through_the_provider(admin, provider, member, new_browser):
    new_browser().sign_in_at_provider(provider.add_account(member))
    assert "Signed in, by single sign-on" in admin.get("/console/desk/audit").text


def test_the_log_says_why_the_provider_refused_a_sign_in(web, new_browser):
    browser = new_browser()
    state = browser.get("/account/oidc/sso/login/", follow_redirects=False).next_request.url.params["state"]
    assert (
        browser.get("/account/oidc/sso/login/callback/", params={"state": state, "code": "made-up"}).status_code == 401
    )
    assert "Single sign-on failed: Error retrieving access token" in web.log


def test_a_provider_that_is_down_gives_a_page_that_says_so(provider, new_browser):
    provider.stop()
    try:
        page = new_browser().get("/account/oidc/sso/login/")
    finally:
        provider.start()
    assert (page.status_code, "its provider is out of reach" in page.text) == (503, True)
