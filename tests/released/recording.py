"""Writing a release's folder: a home, the files that its users were given, the API's replies, and the surface."""

import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from interfaces.operations.schema import ensure_database
from tests.console.visitors import PASSWORD
from tests.released import FOLDER, dumps, homes, surface, write
from tests.released.furnishing import ADMIN, SECOND_FACTOR, SECRETS, Office, Plant
from tests.tenants import CHARGE, SWITCH, visit
from truthlock.settings.databases import SQLITE_FILE

LISTS = (
    "verifications",
    "reliance-checks",
    "reliance-policy",
    "reviews?status=open",
    "reviews?status=decided",
    "hierarchy",
    "hierarchy?version=1",
    "sources",
    "receipts",
    "audit-log?limit=10",
    "webhook-deliveries",
    "federation/issuers",
    "federation/log",
)


def record(release, scratch):
    ensure_database()
    with ExitStack() as servers:
        plant = Plant(servers.enter_context, scratch)
        office = Office(servers.enter_context)
    orgs = {org.tenant.slug: org for org in (plant, office)}
    for slug, org in orgs.items():
        _give_exports(org, release / "given" / slug)
    _give_proofs(plant, release / "given/plant")
    write(release / "replies.json", {slug: dict(_replies(org)) for slug, org in orgs.items()})
    write(release / "notes.json", _notes(plant, orgs))
    homes.keep(settings.HOME, release)
    for name, part in surface.today().items():
        write(release / "surface" / f"{name}.json", part, depth=3 if name == "openapi" else 1)
    _check(release, scratch)


def _give_exports(org, folder):
    write(folder / "jwks.json", org.tenant.jwks())
    for name, verification in org.records.items():
        write(folder / "exports" / f"{name}.json", org.tenant.export(verification), depth=1)


def _give_proofs(plant, folder):
    attestation = f"attestations/{plant.tenant.standing(plant.records['first'])['attestation']['id']}"
    write(folder / "envelope.json", plant.tenant.get(f"{attestation}/envelope"))
    write(folder / "credential.json", plant.tenant.get(f"{attestation}/credential"), depth=1)
    write(folder / "did.json", visit("/orgs/plant/did.json").json(), depth=1)
    write(folder / "receipt.json", plant.receipt, depth=1)
    texts = {"receipt.txt": CHARGE, "checkpoint.txt": plant.checkpoint, "clock.pem": plant.authority.roots}
    for name, text in texts.items():
        (folder / name).write_bytes(text.encode())


def _replies(org):
    tenant = org.tenant
    paths = list(LISTS)
    for verification in org.records.values():
        paths.append(f"verifications/{verification['id']}")
        paths += [f"attestations/{link['statement']['id']}" for link in tenant.export(verification)["attestations"]]
    paths += [f"receipts/{receipt['id']}" for receipt in tenant.get("receipts")["results"]]
    paths += [f"reviews/{review['id']}" for review in tenant.open_reviews()]
    yield from ((path, tenant.get(path)) for path in paths)
    public = [f"/verify/{verification['attestation']['verify_code']}" for verification in org.records.values()]
    yield from ((path, visit(path).json()) for path in [f"/orgs/{tenant.slug}/jwks.json", *public])


def _notes(plant, orgs):
    return {
        "keys": {slug: org.tenant._keys for slug, org in orgs.items()},
        "revoked_key": plant.revoked_key,
        "admin": {"email": ADMIN, "password": PASSWORD, "second_factor": SECOND_FACTOR},
        "secrets": SECRETS,
        "records": {name: verification["id"] for org in orgs.values() for name, verification in org.records.items()},
        "queued": {"id": plant.queued["id"], "response": SWITCH, "idempotency_key": "once"},
        "rows": {model._meta.label: QuerySet(model).count() for model in apps.get_models()},
        "frozen_at": timezone.now().isoformat(),
    }


def _check(release, scratch):
    restored = homes.unpack(release, scratch / "restored")
    assert dumps.dump(restored / SQLITE_FILE) == dumps.dump(settings.HOME / SQLITE_FILE), "The dump does not restore."
    places = {str(folder) + "/" for folder in (FOLDER.parents[1], Path.home(), tempfile.gettempdir(), sys.prefix)}
    for file in filter(Path.is_file, release.rglob("*")):
        assert not any(place.encode() in file.read_bytes() for place in places), f"{file} names a path of this machine."
