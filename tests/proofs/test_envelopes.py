import hashlib
import json
import re

import pytest

from interfaces.cli.main import run
from tests.proofs.anchors.services import IDENTITY, Authority, Fulcio, Rekor, new_key, pem, roots_of, trusted_root
from tests.proofs.test_dids import Signer
from tests.shared import SHARED, needs_shared
from truthlock.proofs.anchors.roots import Identity
from truthlock.proofs.canonical import sha256, to_base64
from truthlock.proofs.dids import VerificationKey, document_of
from truthlock.proofs.envelopes import UNSIGNED, check_envelope, envelope_hash, signed_message
from truthlock.proofs.errors import (
    MismatchError,
    SignatureError,
    StubProofError,
    UnreadableError,
    UntrustedIssuerError,
    UntrustedLogError,
)
from truthlock.proofs.keys import ALGORITHM, PublicKey, Trust

KEY = new_key()
JWK = PublicKey(KEY.public_key()).jwk
TRUST = Trust.from_jwks({"keys": [JWK]})
EVIDENCE = {"source_did": "did:web:a.example", "stance": "SUPPORTS", "excerpt": "It is.", "url": "https://a.example"}


def signed(**changes):
    envelope = {
        "envelope_id": "1",
        "verdict": "VERIFIED",
        "confidence": 0.9,
        "evidence": [EVIDENCE | {"raw_hash": "0" * 64}],
        "issuer_did": "did:web:issuer.example",
        "issued_at": "2026-01-01T00:00:00Z",
        "rekor_uuid": "off",
        "rekor_log_index": 0,
        "tsa_token": "pending",
        "prov_graph": json.dumps({"@graph": [{"@id": "gtv:claim-1", "prov:value": "It is so."}]}),
        "anchor_proof": {"rekor_inclusion_proof": "off", "tsa_tsr_primary": "pending"},
    } | changes
    return envelope | {"signature": to_base64(KEY.sign(signed_message(envelope), ALGORITHM))}


class Sigstore:
    """Signs an envelope as gtv describes its own. `root` is the Sigstore trusted root for it."""

    def __init__(self, folder):
        self._authority = Authority(folder, "Clock")
        self._rekor = Rekor()
        self._fulcio = Fulcio()
        self.root = trusted_root(self._rekor, self._fulcio, self._authority)

    def sign(self, envelope):
        message = signed_message(envelope)
        certificate = pem(self._fulcio.certify(KEY.public_key()))
        signature = to_base64(KEY.sign(message, ALGORITHM))
        spec = {
            "data": {"hash": {"algorithm": "sha256", "value": hashlib.sha256(message).hexdigest()}},
            "signature": {"content": signature, "publicKey": {"content": to_base64(certificate.encode())}},
        }
        ((uuid, entry),) = self._rekor.enter_v1({"apiVersion": "0.0.1", "kind": "hashedrekord", "spec": spec}).items()
        proof = {re.sub("([A-Z])", r"_\1", k).lower(): v for k, v in entry["verification"]["inclusionProof"].items()}
        token = to_base64(self._authority.stamp(message.hex().encode()))
        proofs = {"rekor_inclusion_proof": json.dumps(proof), "rekor_canonical_body_b64": entry["body"]}
        anchors = {"rekor_uuid": uuid, "tsa_token": token, "anchor_proof": proofs | {"tsa_tsr_primary": token}}
        return envelope | anchors | {"signature": signature}


@pytest.fixture(scope="module")
def keyless(tmp_path_factory):
    sigstore = Sigstore(tmp_path_factory.mktemp("tsa"))
    return sigstore.sign(signed()), sigstore.root


@pytest.fixture
def command(tmp_path, capsys):
    """Run check-bundle with these flags, and a file for each option. Return its exit code and what it printed."""

    def call(envelope, *flags, **files):
        for name, content in (files | {"envelope": envelope}).items():
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        options = [f"--{name.replace('_', '-')}={tmp_path / name}" for name in files]
        return run(["check-bundle", str(tmp_path / "envelope"), *options, *flags]), "".join(capsys.readouterr())

    return call


def registry(did="did:web:issuer.example", email=None, oidc=None):
    return [{"did": did, "trust_tier": "TIER_1", "expected_issuer_email": email, "expected_fulcio_oidc": oidc}]


@needs_shared
def test_the_samples_have_gtvs_hashes_and_exit_as_stubs(capsys):
    hashes = json.loads((SHARED / "samples/gtv/canonical-hashes.json").read_bytes())
    files = list((SHARED / "samples/gtv/envelopes").iterdir())
    assert {file.name: envelope_hash(json.loads(file.read_bytes())) for file in files} == hashes
    assert [run(["check-bundle", str(file)]) for file in files] == [2] * 6
    assert capsys.readouterr().out == ""
    assert [run(["check-bundle", str(file), "--allow-stub"]) for file in files] == [0] * 6


def test_the_hash_leaves_out_the_proofs_and_what_is_unset():
    unset = dict.fromkeys(UNSIGNED, "any") | {"supersedes": [], "supersede_reason": None}
    assert envelope_hash({"b": 1.0, "a": "é"} | unset) == hashlib.sha256('{"a":"é","b":1}'.encode()).hexdigest()
    assert len({envelope_hash(members) for members in ({}, {"supersedes": ["1"]}, {"supersede_reason": "AMEND"})}) == 3


def test_a_signed_envelope_is_valid_and_confirms_no_anchor():
    for envelope in signed(), {"envelope": signed()}, signed(prov_graph="{}"):
        outcomes = {name: finding.outcome for name, finding in check_envelope(envelope, TRUST).anchors.items()}
        assert outcomes == {"rfc3161_primary": "pending", "rfc3161_secondary": "off", "rekor": "off"}


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"verdict": "CONTESTED"}, SignatureError),
        ({"evidence": []}, SignatureError),
        ({"added": 1}, SignatureError),
        ({"signature": "AAAA"}, SignatureError),
        ({"signature": ""}, StubProofError),
        ({"signature": "stub://1"}, StubProofError),
        ({"tsa_token": to_base64(b"stub-primary:1")}, StubProofError),
        ({"tsa_token": "AAAA"}, UnreadableError),
        ({"verdict": "TRUE"}, UnreadableError),
    ],
)
def test_a_changed_envelope_fails(change, error):
    with pytest.raises(error):
        check_envelope(signed() | change, TRUST)


@pytest.mark.parametrize(
    ("jwks", "error"),
    [
        ({"keys": []}, UntrustedIssuerError),
        ({"keys": [PublicKey(new_key().public_key()).jwk]}, SignatureError),
        ({"keys": [JWK], "revoked": [PublicKey(KEY.public_key()).kid]}, SignatureError),
        ({"keys": [JWK | {"iss": "did:web:other.example"}]}, SignatureError),
    ],
)
def test_only_a_trusted_key_signs(jwks, error):
    with pytest.raises(error):
        check_envelope(signed(), Trust.from_jwks(jwks))


def test_a_keyless_envelope_needs_every_one_of_its_roots(keyless):
    envelope, root = keyless
    checked = check_envelope(envelope, Trust(()), roots_of(root, identity=IDENTITY))
    assert checked.signer == IDENTITY.name
    assert [name for name, finding in checked.anchors.items() if finding.confirmed] == ["rfc3161_primary", "rekor"]
    for roots, error in [
        (roots_of(root | {"tlogs": []}, identity=IDENTITY), UntrustedLogError),
        (roots_of(root | {"certificateAuthorities": []}, identity=IDENTITY), UntrustedIssuerError),
        (roots_of(root | {"timestampAuthorities": []}, identity=IDENTITY), UntrustedIssuerError),
        (roots_of(root, identity=Identity("someone@else.example", IDENTITY.oidc_issuer)), UntrustedIssuerError),
        (roots_of(root), UntrustedIssuerError),
    ]:
        with pytest.raises(error):
            check_envelope(envelope, Trust(()), roots)


def test_a_keyless_envelope_is_bound_to_its_proofs(keyless):
    envelope, root = keyless
    proofs = envelope["anchor_proof"]
    roots = roots_of(root, identity=IDENTITY)
    moved = json.dumps(json.loads(proofs["rekor_inclusion_proof"]) | {"log_index": 4})
    for twin, error in [
        (envelope | {"confidence": 1}, SignatureError),
        (envelope | {"anchor_proof": proofs | {"rekor_inclusion_proof": moved}}, MismatchError),
        (signed(confidence=1, anchor_proof=proofs | {"rekor_canonical_body_b64": None}), MismatchError),
        (signed(anchor_proof=proofs), MismatchError),
    ]:
        with pytest.raises(error):
            check_envelope(twin, TRUST, roots)


def test_the_command_warns_of_a_verdict_that_the_evidence_refutes(tmp_path, capsys):
    (tmp_path / "jwks").write_text(json.dumps({"keys": [JWK]}))
    for stance in "SUPPORTS", "REFUTES":
        envelope = signed(evidence=[EVIDENCE | {"raw_hash": "0" * 64, "stance": stance}])
        (tmp_path / "envelope").write_text(json.dumps(envelope))
        assert run(["check-bundle", str(tmp_path / "envelope"), "--trust", str(tmp_path / "jwks")]) == 0
        printed = capsys.readouterr().out
        assert ("Claim: It is so." in printed, "WARNING" in printed) == (True, stance == "REFUTES")


def test_a_did_document_vouches_for_its_own_issuer_alone(command):
    keys = {"1": VerificationKey.from_jwk(JWK)}
    document = document_of("did:web:issuer.example", keys)
    assert command(signed(), trust=document)[0] == 0
    assert command(signed(), trust=document, registry=registry())[0] == 0
    assert command(signed() | {"confidence": 1}, trust=document)[0] == 3
    assert command(signed(), trust=document | {"assertionMethod": []})[0] == 7
    assert command(signed(), trust=document_of("did:web:other.example", keys))[0] == 7
    assert command(signed(), trust=document, registry=registry("did:web:other.example"))[0] == 7
    assert command(signed(), trust=document, registry=[])[0] == 7
    assert command(signed(), registry=registry())[0] == 7


@pytest.mark.parametrize("curve", ["P-256", "Ed25519", "secp256k1"])
def test_a_did_key_counts_only_if_it_is_listed_or_given(command, curve):
    signer = Signer(curve)
    envelope = signed(issuer_did=signer.did)
    envelope["signature"] = to_base64(signer.sign(signed_message(envelope)))
    assert command(envelope, registry=registry(signer.did))[0] == 0
    assert command(envelope, "--trust", signer.did)[0] == 0
    assert command(envelope, "--trust-issuer")[0] == 0
    assert command(envelope)[0] == 7
    assert command(envelope | {"confidence": 1}, "--trust-issuer")[0] == 3


@pytest.mark.parametrize(
    ("email", "oidc", "code"),
    [
        (IDENTITY.name, IDENTITY.oidc_issuer, 0),
        (IDENTITY.name, None, 0),
        ("someone@else.example", IDENTITY.oidc_issuer, 7),
        (IDENTITY.name, "https://else.example", 7),
        (None, IDENTITY.oidc_issuer, 7),
        (None, None, 7),
    ],
)
def test_a_registry_names_who_may_sign_keyless(command, keyless, email, oidc, code):
    envelope, root = keyless
    assert command(envelope, registry=registry(email=email, oidc=oidc), anchor_trust=root)[0] == code


def test_nothing_stands_in_for_the_identity_in_a_registry(command, keyless):
    envelope, root = keyless
    given = {"registry": registry(email="someone@else.example"), "anchor_trust": root}
    assert command(envelope, trust={"keys": [JWK]}, **given)[0] == 7
    assert command(signed(), trust={"keys": [JWK]}, **given)[0] == 7
    assert command(envelope, "--identity", IDENTITY.name, "--oidc-issuer", IDENTITY.oidc_issuer, **given)[0] == 7
    other_authority = root | {"certificateAuthorities": []}
    assert command(envelope, registry=registry(email=IDENTITY.name), anchor_trust=other_authority)[0] == 7


def test_each_override_waives_its_own_check_and_no_other(command, keyless):
    envelope, root = keyless
    unrooted = {"registry": registry(email=IDENTITY.name), "anchor_trust": root | {"tlogs": []}}
    assert command(envelope, "--allow-stub", "--trust-issuer", **unrooted)[0] == 6
    code, printed = command(envelope, "--allow-unrooted", **unrooted)
    assert (code, "WARNING: --allow-unrooted" in printed) == (0, True)
    assert command(envelope, "--allow-stub", "--allow-unrooted", anchor_trust=root)[0] == 7
    code, printed = command(envelope, "--trust-issuer", registry=[], anchor_trust=root)
    assert (code, "WARNING: --trust-issuer" in printed) == (0, True)
    assert command(envelope, "--trust-issuer", "--allow-unrooted")[0] == 0

    every = "--allow-stub", "--trust-issuer", "--allow-unrooted"
    proofs = envelope["anchor_proof"]
    moved = json.dumps(json.loads(proofs["rekor_inclusion_proof"]) | {"log_index": 4})
    assert command(envelope | {"confidence": 1}, *every)[0] == 3
    assert command(envelope | {"anchor_proof": proofs | {"rekor_inclusion_proof": moved}}, *every)[0] == 4
    assert command(envelope | {"verdict": "TRUE"}, *every)[0] == 5
    assert command({"type": "truthlock.bundle"}, "--allow-stub", trust={"keys": [JWK]})[0] == 64


def test_a_stub_passes_only_when_allowed_and_unedited(command):
    stub = signed(rekor_uuid="stub-1") | {"signature": f"stub://{sha256(envelope_hash(signed()).encode())}"}
    assert command(stub, "--trust-issuer", "--allow-unrooted")[0] == 2
    code, printed = command(stub, "--allow-stub")
    assert (code, printed.startswith("NOT SIGNED")) == (0, True)
    assert command(stub | {"confidence": 1}, "--allow-stub")[0] == 3
    assert command(stub, "--allow-stub", registry=[])[0] == 7
    assert command(stub, "--allow-stub", registry=registry(email=IDENTITY.name))[0] == 7
    with_stub_token = signed(tsa_token=to_base64(b"stub-primary:1"))
    assert command(with_stub_token, "--allow-stub", trust={"keys": [JWK]})[0] == 0
    assert command(with_stub_token | {"confidence": 1}, "--allow-stub", trust={"keys": [JWK]})[0] == 3


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("registry", b"[{", "is not JSON"),
        ("registry", [{"did": "issuer.example", "trust_tier": "TIER_1"}], "[0].did"),
        ("trust", registry(), "as --registry"),
        ("trust", {"id": "did:web:issuer.example", "assertionMethod": 1}, "not a DID document"),
    ],
)
def test_a_file_of_trust_that_cannot_be_read_says_why(command, option, content, message):
    code, printed = command(signed(), **{option: content})
    assert (code, message in printed) == (5, True)
