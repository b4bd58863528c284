"""Each page is accessible and fits its window. Set TRUTHLOCK_TEST_SCREENSHOTS to a folder to keep a picture of each."""

import os
from importlib.resources import files
from pathlib import Path

import pytest
from django.urls import reverse

from tests.console.browser.conftest import PHONE, WIDE
from tests.console.furnished import PAGES, arguments, furnish

pytestmark = pytest.mark.service

LOOKS = {"wide-light": (WIDE, "light"), "phone-dark": (PHONE, "dark")}
if os.environ.get("TRUTHLOCK_TEST_SCREENSHOTS"):
    LOOKS |= {"phone-light": (PHONE, "light"), "wide-dark": (WIDE, "dark")}
ACCOUNT_PAGES = ["account_set_password", "account_reset_password", "mfa_index", "mfa_activate_totp"]


_SERIOUS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter((violation) => ["serious", "critical"].includes(violation.impact))
    .map((violation) => `${violation.id} at ${violation.nodes[0].target}`)"""


def faults(tab, name):
    """Look at the page as it is, without loading it again."""
    tab.wait_for_load_state()
    if folder := os.environ.get("TRUTHLOCK_TEST_SCREENSHOTS"):
        tab.screenshot(path=Path(folder, f"{name}.png"), full_page=True)
    if not tab.evaluate("'axe' in window"):
        tab.evaluate(files("axe_playwright_python").joinpath("axe.min.js").read_text(encoding="utf-8"))
    found = [f"{name}: {violation}" for violation in tab.evaluate(_SERIOUS)]
    if tab.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append(f"{name}: wider than the window")
    return found


def faults_at(tab, name, path):
    tab.goto(path)
    return faults_in_each_look(tab, name)


def faults_in_each_look(tab, name):
    found = []
    for look, (viewport, theme) in LOOKS.items():
        tab.set_viewport_size(viewport)
        tab.emulate_media(color_scheme=theme)
        tab.wait_for_selector(f"html[data-bs-theme={theme}]")
        found += faults(tab, f"{look}-{name}")
    return found


def test_every_page_is_accessible_and_fits(newcomer, server, tab_of, new_tab):
    things = furnish(newcomer, server.url)
    tab = tab_of(newcomer, "admin")
    paths = {name: reverse(f"console:{name}", args=[newcomer.slug, *arguments(name, things)]) for name in PAGES}
    found = faults_at(new_tab(), "sign-in", "/")
    for name, path in (paths | {name: reverse(name) for name in ACCOUNT_PAGES}).items():
        found += faults_at(tab, name, path)
    assert found == []
