"""The `property` starter, pointed at a loopback server, and what tests ask of its records."""

from importlib.resources import files
from urllib.parse import parse_qsl, urlsplit

import yaml
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from connectors.outside.registry import kinds
from grading.evidence import snapshots
from grading.places.maps.census import GEOCODER
from tests.tenants import grades


def apply_starter(tenant, url, *, above=(), below=(), connectors=(), agents=None, hierarchy=None, **settings):
    """`settings` go to each of the three connectors. `above` and `below` are further tiers."""
    starter = yaml.safe_load((files("truthlock") / "starters/property/org.yaml").read_text())
    federal = []
    for connector in starter["connectors"]:
        layers = kinds()[connector["type"]].model_fields["layers"].default
        moved = [{"name": layer.name, "url": url + urlsplit(layer.url).path} for layer in layers]
        federal.append(connector | {"layers": moved, "geocoder": url + urlsplit(GEOCODER).path} | settings)
    tiers = [*above, starter["hierarchy"]["tiers"][0]["sources"], *below]
    tenant.apply(*tiers, connectors=[*federal, *connectors], agents=agents or starter["agents"], hierarchy=hierarchy)


def asked(url):
    parts = urlsplit(url)
    return parts.path, dict(parse_qsl(parts.query))


def graded(tenant, *claims, **more):
    record = tenant.verify("\n\n".join(claims), claims=claims, **more)
    assert len(grades(record)) == len(claims)
    return record


def verdicts(tenant, *claims, **more):
    return [(claim["grade"], claim["reason"]) for claim in graded(tenant, *claims, **more)["claims"]]


def passes(tenant, question, answer):
    return tenant.verify(answer, question=question)["grade"] in ("verified", "supported")


def key_pair(folder, name, passphrase=None):
    """Write a person's private and public keys, as openssl would."""
    key = Ed25519PrivateKey.generate()
    lock = pem.BestAvailableEncryption(passphrase) if passphrase else pem.NoEncryption()
    private = folder / f"{name}.key"
    public = folder / f"{name}.pub"
    private.write_bytes(key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, lock))
    public.write_bytes(key.public_key().public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo))
    return private, public


def place_of(tenant, claim):
    with tenant.scope():
        return snapshots.load(claim["evidence"][0]["sha256"])["place"]
