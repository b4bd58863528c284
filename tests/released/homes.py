"""Keeping a home folder in git, and running today's code on a copy of one."""

import shutil
from contextlib import ExitStack, contextmanager
from datetime import datetime
from unittest import mock

import time_machine
from django.contrib.contenttypes.models import ContentType
from django.core.cache import cache
from django.db import connections
from django.test import override_settings

from tests.released import dumps, read
from tests.tenants import Tenant
from truthlock.settings.databases import SQLITE_FILE, sqlite

DUMP = "database.sql"


def keep(home, release):
    """Copy a home folder into a release's, with its database as text."""
    shutil.copytree(home, release / "home", ignore=shutil.ignore_patterns(f"{SQLITE_FILE}*", "*.lock"))
    (release / DUMP).write_bytes(dumps.dump(home / SQLITE_FILE).encode())


def unpack(release, home):
    """Make the home folder as that release left it."""
    shutil.copytree(release / "home", home)
    dumps.load((release / DUMP).read_bytes().decode(), home / SQLITE_FILE)
    return home


@contextmanager
def moved_into(home):
    """Make a home folder this process's installation. It reaches no store, since the ports that it names are gone."""
    described = sqlite(home)
    described["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    secret_key = (home / "secret-key").read_text()
    with ExitStack() as stack:
        stack.enter_context(override_settings(HOME=home, SECRET_KEY=secret_key, ALLOWED_PRIVATE_HOSTS=()))
        stack.callback(connections.__setitem__, "default", connections["default"])
        stack.enter_context(
            mock.patch.dict(connections.settings, connections.configure_settings({"default": described}))
        )
        connections["default"] = connections.create_connection("default")
        stack.callback(connections["default"].close)
        for forget in cache.clear, ContentType.objects.clear_cache:
            forget()
            stack.callback(forget)
        yield


class Frozen:
    """What a release's users hold: their keys, their records' names, and the files that they were given."""

    def __init__(self, folder):
        self.folder = folder
        self.notes = read(folder / "notes.json")
        self.at = datetime.fromisoformat(self.notes["frozen_at"])

    def tenant(self, slug):
        tenant = Tenant()
        tenant.slug = slug
        tenant._keys = dict(self.notes["keys"][slug])
        return tenant

    def given(self, slug, name):
        return self.folder / "given" / slug / name

    def records(self):
        """Yield each record's organization, and its export."""
        for path in sorted(self.folder.glob("given/*/exports/*.json")):
            yield path.parents[1].name, path

    def record(self, name):
        return {"id": self.notes["records"][name]}

    def on_the_day(self):
        return time_machine.travel(self.at)
