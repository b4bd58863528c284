"""Chromium, at a server in this process. A test fails if a page logs an error."""

import re
import shutil
import threading
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application

from orgs.accounts import sign_in
from tests.console.visitors import add_member

WIDE = {"width": 1360, "height": 900}
PHONE = {"width": 375, "height": 740}


@pytest.fixture(scope="package")
def site(migrated_database):
    server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.set_app(get_wsgi_application())
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


@pytest.fixture(scope="package")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "Chromium is not on the PATH."
    expect.set_options(timeout=60_000)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop in this thread.
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def new_tab(chromium, site):
    errors = []
    usual = {"base_url": site, "viewport": WIDE, "reduced_motion": "reduce"}

    def note(message):
        # The browser logs a refused form as it does any reply that is not a success.
        if message.type == "error" and not re.search("status of (403|422)", message.text):
            errors.append(f"{message.text} at {urlsplit(message.location['url']).path}")

    def opened(**options):
        context = stack.enter_context(chromium.new_context(**usual | options))
        context.set_default_timeout(90_000)
        tab = context.new_page()
        tab.on("console", note)
        tab.on("pageerror", lambda error: errors.append(str(error)))
        return tab

    with ExitStack() as stack:
        yield opened
    assert not errors


@pytest.fixture
def tab_of(new_tab, site):
    """Return a tab in which a new member with a role has signed in."""

    def signed_in(tenant, role, **options):
        tab = new_tab(**options)
        tab.goto(sign_in.new_link(add_member(tenant, role), site=site))
        tab.get_by_role("button", name="Sign in").click()
        tab.wait_for_url("**/overview")
        return tab

    return signed_in
