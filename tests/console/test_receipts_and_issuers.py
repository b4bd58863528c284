"""The pages of receipts and of the trust registry."""

from attestations import signing
from attestations.models import Issuer
from orgs.roles import COMMAND_LINE
from tests.attestations.anchors.conftest import configure
from tests.proofs.anchors.services import Rekor, pem, roots_of
from truthlock.proofs.keys import Trust
from truthlock.proofs.receipts import check_timestamped_receipt, content_sha256, open_receipt

HASH = "ab" * 32
PEER = {"f.did": "did:web:peer.example", "f.trust_tier": "TIER_2", "f.display_name": "Peer"}


def test_a_receipt_is_signed_found_and_downloaded(tenant, admin):
    assert admin.open("new-receipt").press("Sign it", {"content_sha256": "abc"}).status == 422
    page = admin.open("new-receipt").press("Sign it", {"content_sha256": HASH.upper()})
    tenant.post("receipts", {"content_sha256": "cd" * 32})
    receipt = page.follow("Download").reply.json()
    assert open_receipt(receipt, Trust.from_jwks(tenant.jwks())).statement.content_sha256 == HASH
    found = [len(admin.open("receipts", q=query).rows) for query in ("", HASH, receipt["statement"]["id"], "junk")]
    assert (found, "Genuine" in page.text) == ([2, 1, 1, 0], True)


def test_a_receipt_is_downloaded_with_its_timestamp_once_it_has_one(tenant, admin, server):
    rekor = server.answer = Rekor()
    configure(tenant, rekor={"url": server.url, "log_key": pem(rekor.public)})
    plain = tenant.post("receipts", {"content_sha256": content_sha256("Words.")})
    assert "with timestamp" not in admin.open("receipt", plain["statement"]["id"]).text
    tenant.work("anchor")
    page = admin.open("receipt", plain["statement"]["id"])
    receipt = page.follow("Download with timestamp").reply.json()
    assert check_timestamped_receipt(receipt, "Words.", Trust.from_jwks(tenant.jwks()), roots_of(pem(rekor.public)))
    assert page.follow("Download").reply.json() == plain


def test_a_receipt_of_a_revoked_key_is_not_called_genuine(tenant, admin):
    statement = tenant.post("receipts", {"content_sha256": HASH})["statement"]
    with tenant.scope():
        signing.rotate(actor=COMMAND_LINE)
        signing.revoke(statement["key_id"], actor=COMMAND_LINE)
    assert admin.open("receipt", statement["id"]).all("//*[@class='title']")[0].endswith("Not valid")


def test_an_issuer_is_trusted_changed_and_revoked_in_the_signed_log(tenant, admin):
    assert admin.open("new-issuer").press("Save", PEER | {"f.did": "peer.example"}).status == 422
    listed = admin.open("new-issuer").press("Save", PEER)
    assert "in the registry already" in admin.open("new-issuer").press("Save", PEER).text
    edit = listed.follow("Peer")
    assert "Tier 1" in edit.press("Save", {"f.trust_tier": "TIER_1"}).rows[0]
    with tenant.scope():
        Issuer.objects.update(keys={"k" * 43: {}})
    edit.follow("Revoke").press("Revoke", {"what": "k" * 43})
    assert "Revoked" in edit.follow("Revoke").press("Revoke").rows[0]
    changes = admin.open("trust-log").all("//tbody//strong")
    assert (changes, admin.get(edit.path).status) == (["Revoked", "Key revoked", "Changed", "Added"], 409)
