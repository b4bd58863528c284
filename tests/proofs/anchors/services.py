"""The outside services, for loopback. The timestamp authority is OpenSSL's own; the others are stand-ins.

Each is called with a request, as tests.doubles.Server wants.
"""

import hashlib
import json
import struct
import subprocess
import time
from base64 import b64decode
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, ExtensionOID

from truthlock.proofs import merkle
from truthlock.proofs.anchors.roots import Identity, Roots
from truthlock.proofs.canonical import canonical, to_base64
from truthlock.proofs.keys import ALGORITHM, spki

IDENTITY = Identity("anchors@chillers.example", "https://login.example")
SINCE = {"validFor": {"start": "2020-01-01T00:00:00Z"}}


def roots_of(*files, identity=None):
    roots = Roots(identity=identity)
    for file in files:
        content = file if isinstance(file, bytes | str) else json.dumps(file)
        roots.add(content.encode() if isinstance(content, str) else content)
    return roots


def new_key():
    return ec.generate_private_key(ec.SECP256R1())


def sha256(data):
    return hashlib.sha256(data).digest()


def pem(holder):
    form = () if isinstance(holder, x509.Certificate) else (PublicFormat.SubjectPublicKeyInfo,)
    return holder.public_bytes(Encoding.PEM, *form).decode()


def _usage(*, signs_certificates):
    return x509.KeyUsage(not signs_certificates, False, False, False, False, signs_certificates, False, False, False)


def _chain(*certificates):
    raw = [{"rawBytes": to_base64(certificate.public_bytes(Encoding.DER))} for certificate in certificates]
    subject = {"organization": "Test", "commonName": "Test"}
    return {"subject": subject, "uri": "http://127.0.0.1", "certChain": {"certificates": raw}, **SINCE}


def _log(key, key_id, url):
    details = "PKIX_ED25519" if isinstance(key, ed25519.Ed25519PublicKey) else "PKIX_ECDSA_P256_SHA_256"
    held = {"rawBytes": to_base64(spki(key)), "keyDetails": details, **SINCE}
    return {"baseUrl": url, "hashAlgorithm": "SHA2_256", "publicKey": held, "logId": {"keyId": to_base64(key_id)}}


class Certifier:
    def __init__(self, name):
        self.key = new_key()
        self.name = x509.Name.from_rfc4514_string(f"CN={name}")
        self.root = self.sign(
            self.draft(self.name, self.key.public_key(), timedelta(days=1))
            .add_extension(x509.BasicConstraints(True, None), True)
            .add_extension(_usage(signs_certificates=True), True)
        )

    def draft(self, subject, key, life):
        now = datetime.now(UTC)
        return (
            x509.CertificateBuilder(self.name, subject, key, x509.random_serial_number())
            .not_valid_before(now - life)
            .not_valid_after(now + life)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(key), False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(self.key.public_key()), False)
        )

    def sign(self, draft):
        return draft.sign(self.key, hashes.SHA256())


class Authority(Certifier):
    SETTINGS = (
        "[tsa]\ndefault_tsa=main\n[main]\nserial=serial\nsigner_cert=signer.pem\nsigner_key=key.pem\n"
        "signer_digest=sha256\ndefault_policy=1.2.3.4\ndigests=sha256\ness_cert_id_alg=sha256\n"
    )

    def __init__(self, folder, name):
        super().__init__(f"{name} root")
        key = new_key()
        self.folder = folder
        self.roots = pem(self.root)
        draft = self.draft(x509.Name.from_rfc4514_string(f"CN={name}"), key.public_key(), timedelta(days=1))
        self.signer = self.sign(draft.add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.TIME_STAMPING]), True))
        (folder / "key.pem").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
        for file, text in {"signer.pem": pem(self.signer), "tsa.cnf": self.SETTINGS, "serial": "01\n"}.items():
            (folder / file).write_text(text)

    def __call__(self, request):
        return 200, self._openssl("-reply", "-queryfile", "/dev/stdin", data=request.body)

    def stamp(self, message):
        query = self._openssl("-query", "-sha256", "-cert", data=message)
        return self._openssl("-reply", "-queryfile", "/dev/stdin", data=query)

    def _openssl(self, *arguments, data):
        command = ["openssl", "ts", *arguments, "-config", "tsa.cnf"]
        return subprocess.run(command, input=data, cwd=self.folder, capture_output=True, check=True).stdout


class UnsortedAuthority(Authority):
    """Like DigiCert's, its tokens carry a chain with an intermediate, and not in the order that DER prescribes."""

    SETTINGS = Authority.SETTINGS + "certs=chain.pem\n"

    def __init__(self, folder, name):
        super().__init__(folder, name)
        top = Certifier(f"{name} top")
        draft = top.draft(self.name, self.key.public_key(), timedelta(days=1))
        draft = draft.add_extension(x509.BasicConstraints(True, None), True)
        intermediate = top.sign(draft.add_extension(_usage(signs_certificates=True), True))
        self.roots = pem(top.root)
        self._carried = [self.signer, intermediate, top.root]
        (folder / "chain.pem").write_text(pem(intermediate) + pem(top.root))

    def _openssl(self, *arguments, data):
        reply = super()._openssl(*arguments, data=data)
        if "-reply" not in arguments:
            return reply
        carried = [certificate.public_bytes(Encoding.DER) for certificate in self._carried]
        return reply.replace(b"".join(sorted(carried, key=reply.index)), b"".join(sorted(carried, reverse=True)))


class Rekor:
    NAME = "rekor.example"

    def __init__(self, version=1):
        self.version = version
        self.leaves = [merkle.hash_leaf(bytes([number])) for number in range(5)]
        self.key = new_key() if version == 1 else ed25519.Ed25519PrivateKey.generate()
        self.public = self.key.public_key()
        named = spki(self.public) if version == 1 else f"{self.NAME}\n\x01".encode() + self.public.public_bytes_raw()
        self.id = sha256(named)

    def __call__(self, request):
        assert request.path == f"/api/v{self.version}/log/entries"
        return 201, self.enter_v1(request.json) if self.version == 1 else self._enter_v2(request.json)

    def enter_v1(self, proposed):
        body = canonical(proposed)
        index, root, path, note = self._append(body)
        entry = {"body": to_base64(body), "integratedTime": int(time.time()), "logID": self.id.hex()}
        entry["logIndex"] = 1000 + index  # Earlier shards count here, and not in the proof.
        proof = {"logIndex": index, "treeSize": index + 1, "rootHash": root.hex(), "checkpoint": note}
        proof["hashes"] = [node.hex() for node in path]
        checks = {"inclusionProof": proof, "signedEntryTimestamp": to_base64(self._sign(canonical(entry)))}
        return {self.leaves[-1].hex(): entry | {"verification": checks}}

    def _enter_v2(self, proposed):
        asked = proposed["hashedRekordRequestV002"]
        spec = {"data": {"algorithm": "SHA2_256", "digest": asked["digest"]}, "signature": asked["signature"]}
        body = canonical({"apiVersion": "0.0.2", "kind": "hashedrekord", "spec": {"hashedRekordV002": spec}})
        index, root, path, note = self._append(body)
        proof = {"logIndex": str(index), "treeSize": str(index + 1), "rootHash": to_base64(root)}
        return {
            "logIndex": str(index),
            "logId": {"keyId": to_base64(self.id)},
            "kindVersion": {"kind": "hashedrekord", "version": "0.0.2"},
            "integratedTime": "0",
            "inclusionPromise": None,
            "inclusionProof": proof | {"hashes": list(map(to_base64, path)), "checkpoint": {"envelope": note}},
            "canonicalizedBody": to_base64(body),
        }

    def _append(self, body):
        index = len(self.leaves)
        self.leaves.append(merkle.hash_leaf(body))
        path = [merkle.root(self.leaves[start:end]) for start, end in merkle.inclusion_ranges(index, index + 1)]
        root = merkle.root(self.leaves)
        origin = self.NAME + (" - 1" if self.version == 1 else "")
        head = f"{origin}\n{index + 1}\n{to_base64(root)}\n"
        return index, root, path, f"{head}\n— {self.NAME} {to_base64(self.id[:4] + self._sign(head.encode()))}\n"

    def _sign(self, message):
        return self.key.sign(message, ALGORITHM) if self.version == 1 else self.key.sign(message)


class Fulcio(Certifier):
    TOKEN = "an-identity-token"

    def __init__(self):
        super().__init__("Fulcio root")
        self.log_key = new_key()
        self.log_id = sha256(spki(self.log_key.public_key()))

    def __call__(self, request):
        if (request.path, request.headers["authorization"]) != ("/api/v2/signingCert", f"Bearer {self.TOKEN}"):
            return 401, {}
        asked = x509.load_pem_x509_csr(b64decode(request.json["certificateSigningRequest"]))
        chain = [pem(self.certify(asked.public_key())), pem(self.root)]
        return 200, {"signedCertificateEmbeddedSct": {"chain": {"certificates": chain}}}

    def certify(self, key):
        provider = x509.ObjectIdentifier("1.3.6.1.4.1.57264.1.1")
        draft = (
            self.draft(x509.Name([]), key, timedelta(minutes=10))
            .add_extension(_usage(signs_certificates=False), True)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.CODE_SIGNING]), False)
            .add_extension(x509.SubjectAlternativeName([x509.RFC822Name(IDENTITY.name)]), True)
            .add_extension(x509.UnrecognizedExtension(provider, IDENTITY.oidc_issuer.encode()), False)
        )
        promise = self._promise(self.sign(draft).tbs_certificate_bytes)
        oid = ExtensionOID.PRECERT_SIGNED_CERTIFICATE_TIMESTAMPS
        return self.sign(draft.add_extension(x509.UnrecognizedExtension(oid, promise), False))

    def _promise(self, unsigned):
        """Return a certificate transparency log's signed timestamp, in a list of one (RFC 6962, section 3.3)."""
        when = struct.pack("!Q", int(time.time() * 1000))
        issuer = sha256(spki(self.key.public_key()))
        signed = b"\0\0" + when + b"\0\1" + issuer + len(unsigned).to_bytes(3) + unsigned + b"\0\0"
        signature = self.log_key.sign(signed, ALGORITHM)
        one = b"\0" + self.log_id + when + b"\0\0\4\3" + len(signature).to_bytes(2) + signature
        listed = (len(one) + 2).to_bytes(2) + len(one).to_bytes(2) + one
        return b"\4" + len(listed).to_bytes(1) + listed


def trusted_root(rekor, fulcio, authority):
    return {
        "mediaType": "application/vnd.dev.sigstore.trustedroot+json;version=0.1",
        "tlogs": [_log(rekor.public, rekor.id, f"https://{rekor.NAME}")],
        "certificateAuthorities": [_chain(fulcio.root)],
        "ctlogs": [_log(fulcio.log_key.public_key(), fulcio.log_id, "https://ct.example")],
        "timestampAuthorities": [_chain(authority.signer, authority.root)],
    }


class Calendar:
    """Its replies are spelled out byte by byte, so that the library under test does not also write them."""

    HEIGHT = 100
    TIME = 1_800_000_000
    _SHA256 = b"\x08"
    _PENDING = bytes.fromhex("0083dfe30d2ef90c8e")
    _BITCOIN = bytes.fromhex("000588960d73d71901")

    def __init__(self):
        self.url = ""
        self.is_mined = False
        self.header = None

    def __call__(self, request):
        if request.path == "/digest":
            url = len(self.url).to_bytes(1) + self.url.encode()
            return 200, self._SHA256 + self._PENDING + len(url).to_bytes(1) + url
        if not self.is_mined:
            return 404, b"Pending confirmation in Bitcoin blockchain"
        root = sha256(bytes.fromhex(request.path.removeprefix("/timestamp/")))
        self.header = {"height": self.HEIGHT, "merkleroot": root[::-1].hex(), "time": self.TIME}
        return 200, self._SHA256 + self._BITCOIN + bytes([1, self.HEIGHT])


class Kpp:
    KEY = "a-kpp-key"

    def __init__(self):
        self.sealed = {}
        self.recalled = {}

    def __call__(self, request):
        if request.path == "/v1/verify":
            return 200, {"verified": True, **self.sealed[request.json["receipt_id"]], **self.recalled}
        if request.headers["x-api-key"] != self.KEY:
            return 403, {}
        receipt_id = f"{len(self.sealed):024x}"
        self.sealed[receipt_id] = {"content_hash": request.json["content_hash"], "time": "2026-08-05T12:00:00+00:00"}
        return 200, self.sealed[receipt_id] | {"receipt_id": receipt_id, "receipt": "opaque", "remaining": 999}
