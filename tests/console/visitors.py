"""A person at the console, without a browser: they open pages, and send the forms that they find there."""

import time
from functools import cached_property
from urllib.parse import urljoin
from uuid import uuid4

import lxml.html
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from orgs.accounts import access
from orgs.models import Person
from orgs.roles import COMMAND_LINE, Role

PASSWORD = "a long enough password"


def new_email(name="person"):
    return f"{name}-{uuid4().hex[:6]}@example.com"


def add_member(tenant, role, email=None):
    email = email or new_email(role)
    with tenant.scope():
        access.set_member(email, role=Role(role), actor=COMMAND_LINE)
    return Person.objects.get(email=email)


def code_of(secret):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30))


def turn_on_second_factor(visitor):
    """Return its secret, and the page that follows."""
    page = visitor.get(reverse("mfa_activate_totp"))
    if page.path.startswith(reverse("account_reauthenticate")):
        page = page.press("Confirm", {"password": PASSWORD})
    return page.copyable, page.press("Turn it on", {"code": code_of(page.copyable)})


def a_file(name, text):
    return SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode())


class Page:
    def __init__(self, visitor, reply):
        self.visitor = visitor
        self.reply = reply
        self.status = reply.status_code
        self.path = reply.wsgi_request.get_full_path()

    @cached_property
    def html(self):
        return lxml.html.fromstring(self.reply.content.decode())

    @property
    def text(self):
        return self.all("//main")[0]

    def all(self, xpath):
        return [" ".join(" ".join(element.itertext()).split()) for element in self.html.xpath(xpath)]

    @property
    def rows(self):
        return self.all("//*[@id='list']//tbody/tr")

    @property
    def copyable(self):
        return self.html.xpath("//*[@data-copy]/@data-copy")[0]

    def value(self, name):
        return self.html.xpath("//*[@name=$name]", name=name)[-1].value

    def follow(self, text):
        return self.visitor.get(
            urljoin(self.path, self.html.xpath("//main//a[contains(., $text)]/@href", text=text)[0])
        )

    def press(self, text, typed=None):
        """Send the form that holds the button, with what it shows and what was typed over that."""
        button = self.html.xpath("//main//button[contains(., $text) or @aria-label=$text]", text=text)[0]
        form = next(button.iterancestors("form"))
        data = {}
        for name, value in form.form_values():
            # A browser drops the line break that opens a text area, and sends the others as CR LF.
            data.setdefault(name, []).append((value or "").removeprefix("\n").replace("\n", "\r\n"))
        if name := button.get("name"):
            data[name] = button.get("value", "")
        return self.visitor.post(form.get("action") or self.path, data | (typed or {}))


class Visitor:
    """Nobody, or a member with a role, signed in."""

    def __init__(self, tenant=None, role=None):
        self.client = Client(enforce_csrf_checks=True, REMOTE_ADDR=f"2001:db8:{uuid4().hex[:4]}:{uuid4().hex[:4]}::1")
        self.tenant = tenant
        self.person = role and add_member(tenant, role)
        if self.person:
            self.client.force_login(self.person)

    def url(self, name, *args):
        return reverse(f"console:{name}", args=[self.tenant.slug, *args])

    def open(self, name, *args, **query):
        return Page(self, self.client.get(self.url(name, *args), query, follow=True))

    def get(self, path):
        return Page(self, self.client.get(path, follow=True))

    def post(self, path, data):
        return Page(self, self.client.post(path, data, follow=True, headers={"Origin": "http://testserver"}))

    def sign_in(self, email, password=PASSWORD):
        return self.get(reverse("account_login")).press("Sign in", {"login": email, "password": password})
