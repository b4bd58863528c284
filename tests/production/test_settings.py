import json
import logging
import os
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from django.test import Client

from interfaces.web.logs import JsonFormatter, PlainFormatter
from orgs.infra.shared_redis import Cache
from tests.stack.processes import free_port
from truthlock.core.errors import InvalidInputError
from truthlock.core.limits import Limits
from truthlock.environment import Environment

ROOT = Path(__file__).parents[2]
SAFE = {
    "TRUTHLOCK_SECRET_KEY": "for-this-test-only-0123456789-abcdefghijklmnopqrstuvwxyz",
    "TRUTHLOCK_PUBLIC_URL": "https://truthlock.example",
    "TRUTHLOCK_PROXIES": "1",
    "TRUTHLOCK_DATABASE_URL": "postgresql://truthlock@127.0.0.1:1/truthlock",
    "TRUTHLOCK_REDIS_URL": "redis://127.0.0.1:1",
    "TRUTHLOCK_S3_BUCKET": "truthlock",
    "TRUTHLOCK_SIGNER": "kms",
    "TRUTHLOCK_ALLOWED_PRIVATE_HOSTS": "pumps=db.internal:5432, *=[fd00::/64]:*",
}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SECRET_KEY", ""),
        ("SECRET_KEY", "ab" * 30),
        ("PUBLIC_URL", "http://truthlock.example"),
        ("PUBLIC_URL", ""),
        ("PROXIES", "0"),
        ("ALLOWED_HOSTS", "*"),
        ("ALLOWED_PRIVATE_HOSTS", "*=0.0.0.0/0:*"),
        ("ALLOWED_PRIVATE_HOSTS", "db.internal:5432"),
        ("ALLOWED_PRIVATE_HOSTS", "pumps=db.internal"),
        ("ALLOWED_PRIVATE_HOSTS", "pumps=db.internal:99999"),
        ("ALLOWED_PRIVATE_HOSTS", "pumps=https://db.internal:443"),
        ("ALLOWED_PRIVATE_HOSTS", "127.0.0.1, 10.0.0.5"),
        ("ALLOWED_PRIVATE_HOSTS", "0.0.0.0/1"),
        ("OUTBOUND_PROXY", "socks5://proxy.internal:1080"),
        ("CONNECTOR_FOLDERS", "/srv/stores"),
        ("REPO_ROOTS", "/srv/{org}:/srv/code"),
        ("DATABASE_URL", ""),
        ("DATABASE_URL", "mysql://db/name"),
        ("S3_BUCKET", ""),
        ("SIGNER", "file"),
        ("MAX_CLAIMS", "many"),
        ("MAX_CLAIMS", "-1"),
        ("SMTP_URL", "smtp://host:port"),
        ("SMTP_URL", "https://host"),
        ("OIDC_ISSUER", "https://id.example"),
    ],
)
def test_an_unsafe_or_unreadable_setting_stops_the_start_by_name(name, value):
    assert Environment.read(SAFE).hosts == [".localhost", "127.0.0.1", "[::1]", "truthlock.example"]
    with pytest.raises(InvalidInputError, match=f"TRUTHLOCK_{name}"):
        Environment.read(SAFE | {f"TRUTHLOCK_{name}": value})


@pytest.mark.parametrize("entry", ["127.0.0.1", "::1", "localhost", "127.0.0.1:8080"])
def test_a_bare_loopback_entry_starts_in_production(entry):
    environment = Environment.read(SAFE | {"TRUTHLOCK_ALLOWED_PRIVATE_HOSTS": entry})
    assert (environment.is_production, environment.allowed_private_hosts) == (True, (entry,))


def test_djangos_deployment_check_is_clean():
    environ = os.environ | SAFE | {"DJANGO_SETTINGS_MODULE": "truthlock.settings"}
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(command, env=environ, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_every_setting_is_documented():
    names = {*Environment.model_fields, *(f"max_{limit.name}" for limit in fields(Limits))} - {"limits"}
    documented = re.findall(r"^\| `TRUTHLOCK_(\w+)`", (ROOT / "docs/reference/settings.md").read_text(), re.MULTILINE)
    assert sorted(documented) == sorted(map(str.upper, names))


def test_a_log_line_leaves_out_an_errors_message():
    customers_text = "The patient " + "takes 5 mg."
    try:
        raise ValueError(customers_text)
    except ValueError:
        record = logging.LogRecord("jobs", logging.ERROR, "", 0, "Job %s failed.", ("7",), sys.exc_info())
    lines = [formatter.format(record) for formatter in (JsonFormatter(), PlainFormatter())]
    assert (json.loads(lines[0])["error"], json.loads(lines[0])["message"]) == ("ValueError", "Job 7 failed.")
    assert not any(customers_text in line for line in lines)


def test_metrics_are_off_until_they_have_a_token(database):
    assert [Client().get(path).status_code for path in ("/health", "/health/live", "/metrics")] == [200, 200, 404]


def test_the_cache_goes_on_while_redis_is_down():
    cache = Cache(f"redis://127.0.0.1:{free_port()}", {})
    assert (cache.add("key", 1), cache.add("key", 2), cache.get("key")) == (True, False, 1)
