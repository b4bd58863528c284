import json

import pytest

from interfaces.cli.main import run
from tests.proofs.anchors.services import Authority, Fulcio, Kpp
from tests.tenants import source, visit

SECRETS = {"KPP_KEY": Kpp.KEY, "OIDC_TOKEN": Fulcio.TOKEN}


def configure(tenant, **anchors):
    tenant.apply([source()], anchors={"every_minutes": 0} | anchors, environ=SECRETS)


def page(record, query="", **options):
    return visit(f"/verify/{record['attestation']['verify_code']}{query}", **options)


def states(record, query=""):
    return {anchor["name"]: anchor["state"] for anchor in page(record, query).json()["anchors"]}


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("tsa"), "Clock")


@pytest.fixture
def stamped(newcomer, server, authority):
    """An organization whose one anchor is a timestamp authority."""
    server.answer = authority
    configure(newcomer, rfc3161_primary={"url": server.url, "roots": authority.roots})
    return newcomer


@pytest.fixture
def saved(tmp_path):
    def save(name, value):
        (tmp_path / name).write_text(value if isinstance(value, str) else json.dumps(value))
        return str(tmp_path / name)

    return save


@pytest.fixture
def check(newcomer, saved, capsys):
    """Run check-bundle with these trust roots, and return its exit code and all that it printed."""

    def command(bundle, *roots, flags=()):
        given = []
        for index, root in enumerate(roots):
            given += ["--anchor-trust", saved(f"root-{index}", root)]
        code = run(["check-bundle", saved("bundle", bundle), "--trust", saved("jwks", newcomer.jwks()), *given, *flags])
        return code, "".join(capsys.readouterr())

    return command
