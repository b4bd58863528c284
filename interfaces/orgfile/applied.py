"""What the organization's file said when it was last applied. Whatever differs from that was done by other means."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cryptography.fernet import InvalidToken
from django.db.models import Max, QuerySet
from pydantic import BaseModel

from attestations.anchors.spec import ANCHORS
from claims.config import AGENTS
from hierarchies.spec import Hierarchy
from orgs.config import Section
from orgs.models import AuditEntry, ConfigVersion, Organization
from orgs.organizations import org_lock
from orgs.rekeying import Rekeyed
from orgs.roles import COMMAND_LINE, SYSTEM, Actor
from orgs.scope import current_org_id, org_scope
from orgs.secrets import REFERENCE, cipher_for, stored_secrets
from orgs.webhooks import WEBHOOKS
from truthlock.core.schema import Spec
from truthlock.proofs.canonical import sha256

Sections = Mapping[Section[Any], BaseModel]


class _Stored(Spec):
    name: str = ""
    sections: dict[str, str] = {}
    """As JSON text."""
    secrets: dict[str, str] = {}
    """Their fingerprints, encrypted, so that a copy of the database gives no way to try guesses."""


_APPLIED = Section("applied file", _Stored)


@dataclass(frozen=True)
class Applied:
    name: str
    sections: Sections
    secrets: Mapping[str, str]
    """The fingerprint of each."""

    def remember(self, *, actor: Actor) -> None:
        sections = {section.name: _as_text(spec) for section, spec in self.sections.items()}
        cipher = cipher_for(current_org_id().bytes)
        secrets = {name: cipher.encrypt(mark.encode()).decode() for name, mark in self.secrets.items()}
        _APPLIED.publish(_Stored(name=self.name, sections=sections, secrets=secrets), actor=actor)


def is_remembered() -> bool:
    return _APPLIED.current().number > 0


def last_applied(file: Applied, live_name: str) -> Applied:
    stored = _APPLIED.current()
    if not stored.number:
        return _inferred(file, live_name)
    sections = {section: _from_text(section, stored.spec.sections.get(section.name)) for section in file.sections}
    return Applied(stored.spec.name, sections, _decrypted(stored.spec.secrets))


def rekey_fingerprints() -> None:
    """Move every organization's to the current secret key, so that an earlier key can be dropped."""
    for org_id in Organization.objects.values_list("pk", flat=True):
        with org_scope(org_id), org_lock():
            stored = _APPLIED.current().spec
            tally = Rekeyed()
            secrets = {name: tally.under_current_key(token, org_id.bytes) for name, token in stored.secrets.items()}
            if tally.moved:
                _APPLIED.publish(stored.model_copy(update={"secrets": secrets}), actor=SYSTEM)


def secret_names(sections: Sections) -> set[str]:
    """Return the names of the secrets that they use. A `${NAME}` in a title or a label is only text."""
    parts = [sections[section] for section in (AGENTS, ANCHORS, WEBHOOKS)]
    for spec in sections.values():
        if isinstance(spec, Hierarchy):
            parts += spec.connectors
    names = set()
    for part in parts:
        names.update(REFERENCE.findall(part.model_dump_json()))
    return names


def fingerprint(secret: str) -> str:
    return sha256(secret.encode())


def _decrypted(encrypted: Mapping[str, str]) -> dict[str, str]:
    cipher = cipher_for(current_org_id().bytes)
    fingerprints = {}
    for name, token in encrypted.items():
        with suppress(InvalidToken):  # Its key is lost, and so the secret is too.
            fingerprints[name] = cipher.decrypt(token).decode()
    return fingerprints


def _inferred(file: Applied, live_name: str) -> Applied:
    """Where nothing is remembered, the command line's last version of each section is what the file said.

    A name or a secret has no versions. If somebody has since replaced one, the file's is taken to be unchanged.
    """
    sections = _last_from_command_line(file.sections)
    naming = AuditEntry.objects.filter(action__in=["organization.created", "organization.renamed"])
    stored = stored_secrets()
    secrets = {}
    for name in secret_names(sections):
        if name in stored and _last_was_by_command_line(
            AuditEntry.objects.filter(action="secret.set", details__name=name)
        ):
            secrets[name] = fingerprint(stored[name])
        elif name in file.secrets:
            secrets[name] = file.secrets[name]
    return Applied(live_name if _last_was_by_command_line(naming) else file.name, sections, secrets)


def _last_from_command_line(sections: Sections) -> Sections:
    versions = ConfigVersion.objects.filter(created_by=COMMAND_LINE.id)
    numbers = dict(versions.values_list("section").annotate(Max("number")))
    return {section: section.version(numbers.get(section.name, 0)).spec for section in sections}


def _last_was_by_command_line(changes: QuerySet[AuditEntry]) -> bool:
    return changes.order_by("-number").values_list("actor", flat=True).first() in (None, COMMAND_LINE.id)


def _as_text(spec: BaseModel) -> str:
    """A secret is stored for as long as any section names it. With `$` escaped, this copy names none."""
    return json.dumps(spec.model_dump(mode="json"), sort_keys=True).replace("$", r"\u0024")


def _from_text(section: Section[Any], text: str | None) -> BaseModel:
    spec: BaseModel = section.spec_type() if text is None else section.spec_type.model_validate(json.loads(text))
    return spec
