"""Bundles that were exported once, and must check in every later release."""

import copy
import json
from pathlib import Path

import pytest

from truthlock.proofs.bundles import check_bundle
from truthlock.proofs.errors import ProofError, UnreadableError, UntrustedIssuerError
from truthlock.proofs.keys import Trust

VECTORS = Path(__file__).parent / "vectors/v1"
SAYS = {
    "first": (1, False, ["not_applicable", "verified", "unconfirmed"]),
    "ruled-and-refreshed": (3, False, ["not_applicable", "contradicted", "unconfirmed"]),
    "supplied-evidence": (1, False, ["supported"]),
    "evidence-withheld": (1, False, ["supported"]),
    "invalidated": (2, True, ["verified"]),
    "erased": (2, True, ["supported"]),
}


def vector(name):
    return json.loads((VECTORS / f"{name}.json").read_bytes())


TRUST = Trust.from_jwks(vector("jwks"))


def corruptions(value):
    """Yield the value with each scalar changed in turn, each member or item dropped, and one added to each object."""
    if not isinstance(value, dict | list):
        yield (not value) if isinstance(value, bool) else value + 1 if isinstance(value, int) else f"{value}0"
        return
    for step in value if isinstance(value, dict) else range(len(value)):
        twin = copy.copy(value)
        for corrupted in corruptions(value[step]):
            twin[step] = corrupted
            yield twin
        del twin[step]
        yield twin
    if isinstance(value, dict):
        yield value | {"added": 1}


@pytest.mark.parametrize("name", SAYS)
def test_a_frozen_bundle_checks(name):
    checked = check_bundle(vector(name), TRUST)
    assert (len(checked.chain), checked.invalidated, [claim.grade for claim in checked.claims]) == SAYS[name]


@pytest.mark.parametrize("name", ["first", "erased"])
def test_every_corrupted_twin_fails(name):
    for twin in corruptions(vector(name)):
        with pytest.raises(ProofError):
            check_bundle(twin, TRUST)


@pytest.mark.parametrize("name", sorted(path.stem for path in VECTORS.glob("[0-9]-*")))
def test_a_frozen_forgery_fails_with_the_exit_code_in_its_name(name):
    with pytest.raises(ProofError) as failure:
        check_bundle(vector(name), TRUST)
    assert failure.value.exit_code == int(name[0])


def test_a_key_is_trusted_only_for_its_own_issuer():
    keys = [key | {"iss": "urn:uuid:another"} for key in vector("jwks")["keys"]]
    with pytest.raises(UntrustedIssuerError):
        check_bundle(vector("first"), Trust.from_jwks({"keys": keys}))


def test_a_later_version_is_not_guessed_at():
    with pytest.raises(UnreadableError, match="version"):
        check_bundle(vector("first") | {"version": 2}, TRUST)
