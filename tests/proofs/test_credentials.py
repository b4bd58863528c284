import json
from copy import deepcopy
from datetime import UTC, datetime

import pytest

from interfaces.cli.main import run
from tests.proofs.test_dids import Signer, keys_of
from tests.shared import SHARED, needs_shared
from truthlock.proofs.credentials import CONTEXT, check_credential, check_proof, secure
from truthlock.proofs.dids import Identity, key_document
from truthlock.proofs.errors import MismatchError, ProofError, UnreadableError, UntrustedIssuerError

NOW = datetime(2026, 6, 1, tzinfo=UTC)
SIGNER = Signer()
TRUSTED = [Identity.of(SIGNER.did, key_document(SIGNER.did))]


def signed(signer=SIGNER, **changes):
    document = {
        "@context": [CONTEXT],
        "type": ["VerifiableCredential"],
        "issuer": SIGNER.did,
        "validFrom": "2026-01-01T00:00:00Z",
        "credentialSubject": {"name": "Zoë"},
    } | changes
    method = f"{signer.did}#{signer.key.multikey}"
    return secure(document, method=method, created="2026-01-01T00:00:00Z", sign=signer.sign)


def twins(value):
    """Yield the value with each of its texts changed in turn."""
    if isinstance(value, str):
        yield value[:-1] + ("2" if value[-1] != "2" else "3")
    elif isinstance(value, dict | list):
        for place in value if isinstance(value, dict) else range(len(value)):
            for changed in twins(value[place]):
                twin = deepcopy(value)
                twin[place] = changed
                yield twin


@needs_shared
@pytest.mark.parametrize("name", ["ecdsa-jcs-2019/signedJCSECDSAP256.json", "eddsa-jcs-2022/signedJCS.json"])
def test_a_vector_verifies_and_none_of_its_twins_does(name):
    vector = json.loads((SHARED / "vectors" / name).read_bytes())
    [key] = keys_of(vector["proof"]["verificationMethod"].partition("#")[0])
    check_proof(vector, key)
    for twin in twins(vector):
        with pytest.raises(ProofError):
            check_proof(twin, key)


def test_what_we_sign_verifies_and_none_of_its_twins_does():
    credential = signed()
    assert check_credential(credential, TRUSTED, NOW).issuer_id == SIGNER.did
    for twin in [*twins(credential), credential | {"@context": [CONTEXT, {"name": "urn:other"}]}]:
        with pytest.raises(ProofError):
            check_credential(twin, TRUSTED, NOW)


@pytest.mark.parametrize(
    ("credential", "error"),
    [
        (signed(Signer()), UntrustedIssuerError),
        (signed(issuer={"id": "did:web:other.example"}), UntrustedIssuerError),
        (signed(validFrom="2027-01-01T00:00:00Z"), MismatchError),
        (signed(validUntil="2026-02-01T00:00:00Z"), MismatchError),
        (signed(type=["Other"]), UnreadableError),
        ([], UnreadableError),
    ],
)
def test_a_good_signature_is_not_enough(credential, error):
    with pytest.raises(error):
        check_credential(credential, TRUSTED, NOW)


def test_the_command_exits_as_check_bundle_does(tmp_path):
    credential = signed()
    file = tmp_path / "credential.json"
    for content, trust, code in [
        (credential, SIGNER.did, 0),
        (credential | {"proof": credential["proof"] | {"proofValue": ""}}, SIGNER.did, 2),
        (credential | {"name": "Added"}, SIGNER.did, 3),
        (credential, str(file), 5),
        (credential, Signer().did, 7),
        (credential, str(tmp_path / "absent"), 5),
    ]:
        file.write_text(json.dumps(content))
        assert run(["check-credential", str(file), "--trust", trust]) == code
