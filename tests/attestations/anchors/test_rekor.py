import json
import subprocess

import pytest

from attestations import signing
from orgs.roles import COMMAND_LINE
from tests.attestations.anchors.conftest import configure, page, states
from tests.doubles import Server
from tests.proofs.anchors.services import IDENTITY, Fulcio, Rekor, pem, trusted_root
from tests.stack.processes import program
from tests.tenants import CHARGE
from truthlock.proofs.anchors.public_logs import PUBLIC_LOGS
from truthlock.proofs.anchors.roots import LogKey
from truthlock.proofs.keys import PublicKey

REQUIRED = ["--require-anchor"]
KEYLESS = ["--identity", IDENTITY.name, "--oidc-issuer", IDENTITY.oidc_issuer]


@pytest.fixture
def anchored(newcomer, server, authority):
    """Return a record that Rekor has anchored, and the Sigstore trusted root for it."""

    def anchor(version, keyless=False):
        rekor = Rekor(version)
        fulcio = Fulcio()
        others = {
            "/tsa": authority,
            "/api/v2/signingCert": fulcio,
            "/token": lambda request: (200, {"value": request.headers["authorization"].removeprefix("Bearer ")}),
        }
        server.answer = lambda request: others.get(request.path, rekor)(request)
        spec = {"url": server.url, "version": version, "log_key": pem(rekor.public)}
        if version == 2:
            spec["timestamps"] = {"url": f"{server.url}/tsa", "roots": authority.roots}
        if keyless:
            token_url = f"{server.url}/token" if version == 2 else None
            spec["keyless"] = {"fulcio_url": server.url, "token": "${OIDC_TOKEN}", "token_url": token_url}
        configure(newcomer, rekor=spec)
        record = newcomer.verify(CHARGE)
        newcomer.work("anchor")
        assert states(record) == {"rekor": "confirmed"}
        return record, trusted_root(rekor, fulcio, authority)

    return anchor


@pytest.mark.parametrize("version", [1, 2])
def test_our_key_in_rekor_checks_against_the_logs_key(anchored, newcomer, server, check, version):
    record, root = anchored(version)
    bundle = newcomer.export(record)
    code, output = check(bundle, root, flags=REQUIRED)
    assert (code, "rekor: confirmed at 20" in output) == (0, True)
    assert check(bundle, pem(Rekor(version).public), flags=REQUIRED)[0] == 6
    assert not any(word in request.body for request in server.requests for word in (b"urn:", b"chiller"))


@pytest.mark.parametrize("version", [1, 2])
def test_a_keyless_entry_needs_its_identity(anchored, newcomer, authority, check, version):
    record, root = anchored(version, keyless=True)
    bundle = newcomer.export(record)
    code, output = check(bundle, root, flags=REQUIRED + KEYLESS)
    assert (code, f"signed by {IDENTITY.name}" in output) == (0, True)
    assert check(bundle, root, flags=REQUIRED)[0] == 6
    assert check(bundle, root, flags=KEYLESS[:2])[0] == 64
    other_log = trusted_root(Rekor(), Fulcio(), authority)["ctlogs"]
    assert check(bundle, root | {"ctlogs": other_log}, flags=KEYLESS)[0] == 3


def test_an_entry_by_a_revoked_key_confirms_nothing(tenant, server, check):
    record = tenant.verify(CHARGE)
    server.answer = Rekor()
    configure(tenant, rekor={"url": server.url, "log_key": pem(server.answer.public)})
    with tenant.scope():
        second = signing.rotate(actor=COMMAND_LINE)
    tenant.verify(CHARGE)
    tenant.work("anchor")
    with tenant.scope():
        signing.rotate(actor=COMMAND_LINE)
        signing.revoke(second.kid, actor=COMMAND_LINE)
    code, output = check(tenant.export(record), pem(server.answer.public))
    assert (code, "NOT CHECKED (the key that signed it is not trusted)" in output) == (6, True)


def test_a_public_log_is_held_to_its_built_in_key_by_the_server_and_the_checker(newcomer, server, check, monkeypatch):
    public = Rekor()
    monkeypatch.setitem(PUBLIC_LOGS, server.url, LogKey(public.public))
    configure(newcomer, rekor={"url": server.url})
    record = newcomer.verify(CHARGE)
    seen = []
    for log in Rekor(), public:
        server.answer = log
        newcomer.work("anchor", early=True)
        seen.append(states(record)["rekor"])
    assert seen == ["pending", "confirmed"]
    bundle = newcomer.export(record)
    assert check(bundle, flags=REQUIRED)[0] == 0
    assert check(bundle, pem(Rekor().public))[0] == 6


def test_nothing_is_entered_in_a_log_whose_signatures_cannot_be_checked(newcomer, server, caplog):
    server.answer = Rekor()
    configure(newcomer, rekor={"url": server.url})
    record = newcomer.verify(CHARGE)
    newcomer.work("anchor")
    assert (server.requests, states(record)) == ([], {"rekor": "pending"})
    assert "Give its `log_key`" in caplog.text


def test_an_export_that_only_an_unknown_log_vouches_for_fails(anchored, newcomer, check):
    record, _ = anchored(1)
    code, output = check(newcomer.export(record))
    assert (code, "no trust root was given for its Rekor log" in output, "Valid" in output) == (6, True, False)


def test_a_reply_that_proves_nothing_is_not_kept(newcomer, caplog):
    rekor = Rekor()
    seen = []

    def with_a_wrong_path(request):
        reply = rekor.enter_v1(request.json)
        next(iter(reply.values()))["verification"]["inclusionProof"]["hashes"].reverse()
        return 201, reply

    with Server() as log:
        configure(newcomer, rekor={"url": log.url, "log_key": pem(rekor.public)})
        record = newcomer.verify(CHARGE)
        replays = lambda request: (201, rekor.enter_v1(log.requests[0].json))  # noqa: E731
        for answer in lambda request: (409, {}), lambda request: (201, []), with_a_wrong_path, replays, Rekor(), rekor:
            log.answer = answer
            newcomer.work("anchor", early=True)
            seen.append(states(record)["rekor"])
    assert seen == ["pending"] * 5 + ["confirmed"]
    assert "failed" not in caplog.text


@pytest.mark.service
@pytest.mark.parametrize("keyless", [False, True])
@pytest.mark.parametrize("version", [1, 2])
def test_cosign_accepts_our_signature_and_its_proofs(anchored, newcomer, saved, tmp_path, version, keyless):
    record, root = anchored(version, keyless)
    (anchor,) = newcomer.export(record)["attestations"][0]["anchors"]
    key = saved("key.pem", pem(PublicKey.from_jwk(newcomer.jwks()["keys"][0]).key))
    identity = ["--certificate-identity", IDENTITY.name, "--certificate-oidc-issuer", IDENTITY.oidc_issuer]
    # With a trusted root in a file, cosign fetches nothing.
    command = [program("cosign"), "verify-blob", "--offline", "--trusted-root", saved("root.json", root)]
    command += ["--bundle", saved("bundle.json", json.dumps(anchor["proof"]["bundle"]))]
    command += (identity if keyless else ["--key", key]) + ["--use-signed-timestamps"] * (version == 2)
    true = subprocess.run(
        [*command, saved("blob", anchor["checkpoint"])], capture_output=True, env={"HOME": str(tmp_path)}
    )
    changed = subprocess.run(
        [*command, saved("blob", anchor["checkpoint"] + " ")], capture_output=True, env={"HOME": str(tmp_path)}
    )
    assert (true.returncode, changed.returncode) == (0, 1), true.stderr


def test_a_stored_entry_that_no_key_confirms_is_shown_as_unchecked(newcomer, server, monkeypatch):
    server.answer = log = Rekor()
    configure(newcomer, rekor={"url": server.url})
    record = newcomer.verify(CHARGE)
    with monkeypatch.context() as patch:
        patch.setitem(PUBLIC_LOGS, server.url, LogKey(log.public))
        newcomer.work("anchor")
    assert states(record) == {"rekor": "unchecked"}
    assert "Not checked." in page(record, accept="text/html").text
    configure(newcomer, rekor={"url": server.url, "log_key": pem(log.public)})
    assert states(record) == {"rekor": "confirmed"}


def test_an_entry_stays_confirmed_after_its_setting_is_removed(anchored, newcomer):
    record, _ = anchored(1)
    configure(newcomer)
    assert states(record) == {"rekor": "confirmed"}
