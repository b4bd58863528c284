"""With KMS each signature is paid for, so a visitor who has no key must not be able to run up the bill."""

from datetime import timedelta
from unittest import mock

import pytest
import time_machine
from django.utils import timezone

from attestations import signing
from attestations.models import PeerQuestion
from orgs.roles import COMMAND_LINE
from tests.api.test_routes import PUBLIC
from tests.tenants import CHARGE, visit
from truthlock.proofs.federation import check_revocations
from truthlock.proofs.keys import Trust


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(timezone.now(), tick=False) as stopped:
        yield stopped


def listed(tenant):
    """Return the list's statement and what it revokes, once it has been checked as a peer would."""
    reply = visit(f"/orgs/{tenant.slug}/federation/revocations").json()
    did = f"did:web:testserver:orgs:{tenant.slug}"
    return reply["statement"], check_revocations(reply, did, Trust.from_jwks(tenant.jwks()))


def test_no_public_route_signs_for_a_second_visitor(tenant):
    record = tenant.verify(CHARGE)
    names = {
        "slug": tenant.slug,
        "code": record["attestation"]["verify_code"],
        "attestation_id": record["attestation"]["id"],
        "kid": tenant.jwks()["keys"][0]["kid"],
        "receipt_id": tenant.post("receipts", {"content_sha256": "0" * 64})["statement"]["id"],
    }
    signatures = {}
    for route in PUBLIC:
        method, path = route.format(**names).split()
        path += "?from=1&to=2" * path.endswith("/consistency")
        form = {"text": CHARGE} if method == "POST" else None
        visit(path, form=form)
        with mock.patch.object(signing, "sign", wraps=signing.sign) as sign:
            assert visit(path, form=form).status_code == 200, route
        signatures[route] = sign.call_count
    assert signatures == dict.fromkeys(PUBLIC, 0)


def test_the_list_shows_each_revocation_and_each_new_key_at_once(tenant):
    record = tenant.verify(CHARGE)
    with tenant.scope():
        PeerQuestion.objects.create(verification_id=record["id"])
    first, revoked = listed(tenant)
    assert (revoked.keys, revoked.attestations) == ([], [])
    tenant.invalidate(record)
    assert listed(tenant)[1].attestations == [record["attestation"]["id"]]
    with tenant.scope():
        newer = signing.rotate(actor=COMMAND_LINE)
    assert listed(tenant)[0]["key_id"] == newer.kid
    with tenant.scope():
        signing.revoke(first["key_id"], actor=COMMAND_LINE)
    assert listed(tenant)[1].keys == [first["key_id"]]
    with tenant.scope():
        signing.retire(actor=COMMAND_LINE)
    assert visit(f"/orgs/{tenant.slug}/federation/revocations").status_code == 503


def test_an_unchanged_list_is_signed_again_as_it_ages(tenant, clock):
    first = listed(tenant)[0]
    clock.shift(timedelta(minutes=10))
    assert listed(tenant)[0]["issued_at"] > first["issued_at"]


def test_organizations_with_the_same_revocations_have_a_list_each(tenant, outsider):
    ours = listed(tenant)[0]
    theirs = listed(outsider)[0]
    assert ours["revoked_sha256"] == theirs["revoked_sha256"]
    assert ours["issuer"] != theirs["issuer"]
