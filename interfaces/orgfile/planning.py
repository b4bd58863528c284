"""What an organization is to become: its file, merged with what the console and the API did. Nothing is stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from pydantic import BaseModel

from claims.config import TAXONOMY
from claims.taxonomy import Taxonomy
from hierarchies.spec import HIERARCHY, Hierarchy
from interfaces.orgfile.applied import Applied, Sections, fingerprint, is_remembered, last_applied, secret_names
from interfaces.orgfile.loading import DesiredState
from interfaces.orgfile.merging import ABSENT, Merge
from interfaces.orgfile.trees import as_tree, from_tree
from orgs.config import Section
from orgs.models import Organization
from orgs.secrets import REFERENCE, stored_secrets
from orgs.webhooks import WEBHOOKS, Webhooks, is_valid_secret
from reliance.checks import POLICY
from reliance.policy import Policy
from truthlock.core.errors import ConflictError, InvalidInputError
from truthlock.core.schema import FieldError


class Mode(Enum):
    """How applying a file treats the changes that were made in the console and the API."""

    MERGE = auto()
    """They are kept, and a conflict is refused."""
    PRUNE = auto()
    """They are undone."""
    FILL = auto()
    """They are kept, even in a conflict, and the file fills in the rest. What it adds counts as the console's."""


@dataclass(frozen=True)
class Plan:
    name: str
    sections: Sections
    secrets: Mapping[str, str]
    """Only those that get a new value."""
    kept: list[str]
    to_remember: Applied | None

    @property
    def hierarchy(self) -> Hierarchy:
        hierarchy = self.sections[HIERARCHY]
        assert isinstance(hierarchy, Hierarchy)
        return hierarchy


def plan(org: Organization, wanted: DesiredState, environ: Mapping[str, str], mode: Mode) -> Plan:
    """Raise ConflictError if the file and the console have changed one thing differently."""
    stored = stored_secrets()
    names = secret_names(wanted.sections)
    given = {name: environ[name] for name in names if environ.get(name)}
    live = Applied(
        org.name if org.active else wanted.name,
        {section: section.current().spec for section in wanted.sections},
        {name: fingerprint(value) for name, value in stored.items()},
    )
    file = Applied(wanted.name, wanted.sections, {name: fingerprint(value) for name, value in given.items()})
    base = _base(file, live, mode)

    merge = Merge()
    name = merge.of(base.name, file.name, live.name, ("name",))
    sections = {section: _merged(section, base, file, live, merge) for section in file.sections}
    in_use = secret_names(sections) & names
    secrets = {name: given[name] for name in sorted(in_use & given.keys()) if _is_new(name, base, file, live, merge)}
    if merge.conflicts and mode != Mode.FILL:
        raise _conflict(wanted, merge.conflicts)
    _check_sections(wanted, sections)
    _check_claim_types(wanted, sections)
    _check_secrets(wanted, in_use, stored | secrets)

    # A secret that is not in the environment is as the file last gave it.
    known = {**live.secrets, **base.secrets, **file.secrets}
    now_applied = Applied(file.name, file.sections, {name: known[name] for name in names & known.keys()})
    has_changed = mode != Mode.FILL and (not is_remembered() or now_applied != last_applied(file, live.name))
    return Plan(name, sections, secrets, merge.kept, now_applied if has_changed else None)


def _base(file: Applied, live: Applied, mode: Mode) -> Applied:
    match mode:
        case Mode.MERGE:
            return last_applied(file, live.name)
        case Mode.PRUNE:
            return live
        case Mode.FILL:
            return Applied(file.name, {section: section.version(0).spec for section in file.sections}, {})


def _merged(section: Section[Any], base: Applied, file: Applied, live: Applied, merge: Merge) -> BaseModel:
    was = base.sections[section]
    wanted = file.sections[section]
    now = live.sections[section]
    if now in (was, wanted):
        return wanted
    at = () if section == HIERARCHY else (section.name,)
    tree = merge.of(as_tree(was), as_tree(wanted), as_tree(now), at)
    if wanted == was:
        return now
    try:
        return from_tree(section.spec_type, tree)
    except InvalidInputError as error:
        problem = error.problem if isinstance(error, FieldError) else error.message
        merge.conflicts.append(f"{section.name}: with the changes of both, {problem}")
        return now


def _is_new(name: str, base: Applied, file: Applied, live: Applied, merge: Merge) -> bool:
    """Whether the environment's value of a secret is to be stored."""
    if name not in live.secrets:
        return True
    chosen = merge.of(base.secrets.get(name, ABSENT), file.secrets[name], live.secrets[name], ("secret", name))
    return bool(chosen != live.secrets[name])


def _check_sections(wanted: DesiredState, sections: Sections) -> None:
    for section, spec in sections.items():
        try:
            section.check(spec)
        except FieldError as error:
            raise wanted.markup.locate(FieldError((section.name, *error.path), error.problem)) from None


def _check_claim_types(wanted: DesiredState, sections: Sections) -> None:
    policy = sections[POLICY]
    taxonomy = sections[TAXONOMY]
    assert isinstance(policy, Policy)
    assert isinstance(taxonomy, Taxonomy)
    if lost := sorted(policy.claim_types.keys() - {claim_type.name for claim_type in taxonomy.types}):
        raise _conflict(
            wanted, [f"reliance: one side has cells for the claim type {lost[0]!r}, and the other drops it"]
        )


def _check_secrets(wanted: DesiredState, in_use: set[str], values: Mapping[str, str]) -> None:
    """A secret that is not in the environment keeps its stored value, so not everyone who applies need know it."""
    if missing := sorted(in_use - values.keys()):
        raise InvalidInputError(
            f"{wanted.markup.path}: it uses ${{{missing[0]}}}, but {missing[0]} is not set in the environment."
        )
    webhooks = wanted.sections[WEBHOOKS]
    assert isinstance(webhooks, Webhooks)
    for index, webhook in enumerate(webhooks.root):
        [name] = REFERENCE.findall(webhook.secret)
        if name in in_use and not is_valid_secret(values[name]):
            problem = "the secret must be base64 of 24 to 64 bytes, such as `openssl rand -base64 32` prints"
            raise wanted.markup.locate(FieldError(("webhooks", index, "secret"), problem))


def _conflict(wanted: DesiredState, conflicts: list[str]) -> ConflictError:
    return ConflictError(
        f"{wanted.markup.path} conflicts with what was done in the console or the API, so nothing has changed.\n"
        + "".join(f"  {conflict}\n" for conflict in conflicts)
        + f"Make the two agree, in the file or in the console; `truthlock export-config --org {wanted.slug}` prints "
        "what is live. Or apply with --prune, which undoes everything that the file does not say."
    )
