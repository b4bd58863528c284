"""The samples of signed things have the shape of real ones, and the commands that check anchors accept real ones."""

import json
import os
import re
from pathlib import Path

import pytest

from attestations import signing
from orgs.roles import COMMAND_LINE
from tests.attestations.anchors.conftest import configure
from tests.docs.kit import shown
from tests.proofs.anchors.services import Fulcio, Rekor, pem, trusted_root
from tests.stack.processes import program
from tests.tenants import CHARGE
from truthlock.proofs.keys import PublicKey

EXAMPLE = re.compile(r"\.\.\.|…|HEX|BASE64|^\d{4}-")
"""A string with one of these stands for any. Every other string must be the real one."""


def assert_alike(documented, real):
    assert type(documented) is type(real)
    if isinstance(documented, dict):
        assert documented.keys() == real.keys()
        for name in documented:
            assert_alike(documented[name], real[name])
    elif isinstance(documented, list):
        assert real
        for member in real:
            assert_alike(documented[0], member)
    elif isinstance(documented, str):
        start, *rest = EXAMPLE.split(documented)
        assert real.startswith(start) if rest else real == documented


@pytest.fixture
def rekor():
    return Rekor()


@pytest.fixture
def bundle(newcomer, server, authority, rekor):
    """An export that a timestamp authority and Rekor have anchored, from a log of two entries."""
    server.answer = lambda request: (authority if request.path == "/tsa" else rekor)(request)
    timestamps = {"url": f"{server.url}/tsa", "roots": authority.roots}
    configure(newcomer, rfc3161_primary=timestamps, rekor={"url": server.url, "log_key": pem(rekor.public)})
    record = newcomer.verify(CHARGE)
    _ = newcomer.verify(CHARGE)
    newcomer.work("anchor")
    return newcomer.export(record)


@pytest.fixture
def checker(new_shell, newcomer, bundle, authority, rekor):
    """The terminal of someone who has the export, and has fetched what they trust."""
    new_shell.save("bundle.json", bundle)
    new_shell.save("jwks.json", newcomer.jwks())
    new_shell.save("issuer.pem", pem(PublicKey.from_jwk(newcomer.jwks()["keys"][0]).key))
    new_shell.save("tsa-root.pem", authority.roots)
    new_shell.save("trusted_root.json", trusted_root(rekor, Fulcio(), authority))
    return new_shell


@shown("docs/reference/anchors.md", "--require-anchor")
def test_both_anchors_are_confirmed(sample, checker):
    assert set(re.findall(r"Anchor (\w+): confirmed", checker.run(sample.code))) == {"rfc3161_primary", "rekor"}


@pytest.mark.service
@shown("docs/reference/anchors.md", "cosign verify-blob")
def test_cosign_accepts_the_rekor_proof(sample, checker):
    checker.environ["PATH"] += f"{os.pathsep}{Path(program('cosign')).parent}"
    assert "Verified OK" in checker.run(f"exec 2>&1\n{sample.code}")


@shown("docs/reference/anchors.md", '"kind": "rfc3161"')
def test_an_anchor(sample, bundle):
    [real] = [anchor for anchor in bundle["attestations"][0]["anchors"] if anchor["kind"] == "rfc3161"]
    assert_alike(json.loads(sample.code), real)


@shown("docs/reference/format.md", '"kty"')
def test_the_public_keys(sample, tenant):
    with tenant.scope():
        revoked = signing.rotate(actor=COMMAND_LINE)
        signing.rotate(actor=COMMAND_LINE)
        signing.revoke(revoked.kid, actor=COMMAND_LINE)
    real = tenant.jwks()
    active = [key for key in real["keys"] if key["status"] != "retired"]
    assert_alike(json.loads(sample.code), real | {"keys": active})


@shown("docs/reference/format.md", "<root, in base64>")
def test_a_checkpoint(sample, tenant):
    pattern = r"\S+".join(map(re.escape, re.split(r"<[^>]+>", sample.code)))
    assert re.fullmatch(pattern, tenant.export(tenant.verify(CHARGE))["checkpoint"])


@shown("docs/reference/receipts.md", '"truthlock.receipt"')
def test_a_receipt(sample, tenant):
    tenant.verify(CHARGE)  # So that its path is not empty.
    assert_alike(json.loads(sample.code), tenant.post("receipts", {"content_sha256": "0" * 64}))
