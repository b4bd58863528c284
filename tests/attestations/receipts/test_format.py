"""A checker written from docs/reference/receipts.md, with none of the product's code."""

import base64
import hmac
import json
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, utils


def compact(value):
    """RFC 8785, for ASCII strings and small integers."""
    return json.dumps(value, sort_keys=True, separators=(",", ":")).encode()


def verify(key, signature, message):
    key.verify(signature, message, ec.ECDSA(hashes.SHA256()))
    assert utils.decode_dss_signature(signature)[1] <= key.curve.group_order // 2


def root_from(node, index, size, path):
    """RFC 9162, section 2.1.3.2."""
    last = size - 1
    for sibling in map(bytes.fromhex, path):
        if index % 2 or index == last:
            node = sha256(b"\x01" + sibling + node).digest()
            while index and not index % 2:
                index = index >> 1
                last = last >> 1
        else:
            node = sha256(b"\x01" + node + sibling).digest()
        index = index >> 1
        last = last >> 1
    assert last == 0
    return node


def check(receipt, content, jwk):
    statement = receipt["statement"]
    log = receipt["log"]
    assert (set(receipt) - {"salt"}, set(log)) == ({"statement", "signature", "log", "checkpoint"}, {"index", "path"})
    assert (statement["type"], statement["version"], statement["issuer"]) == ("truthlock.receipt", 1, jwk["iss"])

    thumbprint = sha256(compact({name: jwk[name] for name in ("crv", "kty", "x", "y")})).digest()
    assert base64.urlsafe_b64encode(thumbprint).decode().rstrip("=") == statement["key_id"]
    point = b"\x04" + b"".join(base64.urlsafe_b64decode(jwk[name] + "=") for name in "xy")
    key = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    verify(key, base64.b64decode(receipt["signature"]), compact(statement))

    issued = datetime.strptime(statement["issued_at"], "%Y-%m-%dT%H:%M:%S.%fZ").replace(tzinfo=UTC)
    assert issued <= datetime.now(UTC) + timedelta(minutes=5)

    body, signed = receipt["checkpoint"].split("\n\n")
    origin, size, root, _ = body.split("\n")
    assert signed.split()[:2] == ["—", origin] == ["—", f"truthlock.log.v1/{statement['issuer']}"]
    signature = base64.b64decode(signed.split()[2])
    der = key.public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    assert signature[:4] == sha256(der).digest()[:4]
    verify(key, signature[4:], f"{body}\n".encode())
    leaf = sha256(b"\x00" + compact(statement)).digest()
    assert root_from(leaf, log["index"], int(size), log["path"]) == base64.b64decode(root)

    covered = sha256(content).digest()
    if "salt" in receipt:
        covered = hmac.digest(bytes.fromhex(receipt["salt"]), covered, "sha256")
    assert covered.hex() == statement["content_sha256"]


def test_a_stranger_can_check_a_receipt(tenant):
    (jwk,) = tenant.jwks()["keys"]
    for number in range(7):
        content = bytes([number])
        check(tenant.post("receipts", {"content_sha256": sha256(content).hexdigest()}), content, jwk)


def test_a_stranger_can_check_a_salted_receipt(tenant):
    (jwk,) = tenant.jwks()["keys"]
    salt = bytes(range(32))
    salted = hmac.digest(salt, sha256(b"Yes.").digest(), "sha256")
    check(tenant.post("receipts", {"content_sha256": salted.hex()}) | {"salt": salt.hex()}, b"Yes.", jwk)
