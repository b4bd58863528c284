"""The configuration to measure: the live one, a past one, or an organization file that has not been applied."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from claims.config import AGENTS, TAXONOMY, Agents
from claims.taxonomy import Taxonomy
from grading.checks.config import CHECKS, Checks
from hierarchies.spec import HIERARCHY, GradingRules, Hierarchy
from interfaces.orgfile import loading
from orgs.config import Section, Version
from orgs.models import Organization
from orgs.organizations import find_org
from orgs.scope import org_scope
from orgs.secrets import stored_secrets
from reliance.checks import POLICY
from reliance.policy import Policy
from truthlock.core.errors import InvalidInputError
from truthlock.proofs.canonical import Json, digest

LIVE = "live"

SpecT = TypeVar("SpecT", bound=BaseModel)

_SECTIONS = ("hierarchy", "agents", "taxonomy")
_PIN = re.compile(rf"({'|'.join(_SECTIONS)})=([0-9]{{1,9}})")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Configuration:
    name: str
    slug: str
    hierarchy: Version[Hierarchy]
    agents: Version[Agents]
    taxonomy: Version[Taxonomy]
    checks: Checks
    policy: Policy
    file: Path | None = None
    """The organization file, if it has not been applied. Its versions are then all numbered 0."""
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Those that the organization has stored."""

    @property
    def versions(self) -> str:
        numbers = zip(_SECTIONS, (self.hierarchy.number, self.agents.number, self.taxonomy.number), strict=True)
        return "not applied" if self.file else ", ".join(f"{name}={number}" for name, number in numbers)

    def with_sources(self, sources: list[Json]) -> Json:
        """Return an organization file that has these rules, agents, checks and policy, but other sources."""
        grading_rules = self.hierarchy.spec.model_dump(mode="json", include=set(GradingRules.model_fields))
        return {
            "org": {"slug": self.slug},
            "hierarchy": grading_rules | {"tiers": [{"name": "Corpus", "sources": sources}]},
            "agents": self.agents.spec.model_dump(mode="json"),
            "checks": self.checks.model_dump(mode="json"),
            "reliance": self.policy.model_dump(mode="json"),
            "claim_types": self.taxonomy.spec.model_dump(mode="json")["types"],
        }


def choose(which: str, slug: str | None) -> Configuration:
    """`which` is `live`, a date, versions such as `agents=2,hierarchy=5`, or the path of an organization file."""
    pins = [_PIN.fullmatch(part.strip()) for part in which.split(",")]
    if which != LIVE and not _DAY.fullmatch(which) and not all(pins):
        return _from_file(Path(which))
    if slug is None:
        raise InvalidInputError(f"Name the organization with --org, or give an organization file in place of {which}.")
    numbers = {pin[1]: int(pin[2]) for pin in pins if pin}
    at = _end_of(which) if _DAY.fullmatch(which) else None

    def version(section: Section[SpecT]) -> Version[SpecT]:
        return section.version(numbers[section.name]) if section.name in numbers else section.current(at)

    with org_scope(find_org(slug).id):
        if at and not version(HIERARCHY).number:
            raise InvalidInputError(f"The organization had not been configured by {which}.")
        return Configuration(
            which,
            slug,
            version(HIERARCHY),
            version(AGENTS),
            version(TAXONOMY),
            CHECKS.current().spec,
            POLICY.current().spec,
            secrets=stored_secrets(),
        )


def _end_of(day: str) -> datetime:
    try:
        return datetime.combine(date.fromisoformat(day), time.max, UTC)
    except ValueError:
        raise InvalidInputError(f"{day} is not a real day.") from None


def _from_file(path: Path) -> Configuration:
    if not path.is_file():
        raise InvalidInputError(
            f"{path} is not a file. Give live, a date, versions such as agents=2, or an organization file."
        )
    wanted = loading.load(path)
    secrets = {}
    if org := Organization.objects.filter(slug=wanted.slug).first():
        with org_scope(org.id):
            secrets = stored_secrets()

    def version(section: Section[Any]) -> Version[Any]:
        spec = wanted.sections[section]
        return Version(0, digest(spec.model_dump(mode="json")), spec)

    return Configuration(
        str(path),
        wanted.slug,
        version(HIERARCHY),
        version(AGENTS),
        version(TAXONOMY),
        version(CHECKS).spec,
        version(POLICY).spec,
        path,
        secrets,
    )
