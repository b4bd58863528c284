"""The shape of an organization file. docs/reference/organization-file.md describes it."""

import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, model_validator

from attestations.anchors.spec import ANCHORS, Anchors
from attestations.config import RECORDS, Records
from claims.config import AGENTS, TAXONOMY, Agents
from claims.taxonomy import DEFAULT_TYPES, ClaimType, Taxonomy
from connectors.outside.registry import ConnectorSpec
from grading.checks.config import CHECKS, Checks
from hierarchies.spec import Cap, GradingRules, SourceFacts, Store
from orgs.accounts.sign_in import SIGN_IN, SignInRules
from orgs.config import Section
from orgs.labels import LABELS, Labels
from orgs.webhooks import WEBHOOKS, Webhooks
from reliance.checks import POLICY
from reliance.policy import Policy
from review.config import REVIEW, Review
from truthlock.core.schema import AnyText, Day, FieldError, Identifier, Name, Spec, parse, refuse_repeated_ids

SECTIONS: dict[str, Section[Any]] = {
    "agents": AGENTS,
    "checks": CHECKS,
    "labels": LABELS,
    "reliance": POLICY,
    "review": REVIEW,
    "records": RECORDS,
    "sign_in": SIGN_IN,
    "anchors": ANCHORS,
    "webhooks": WEBHOOKS,
}
"""The top-level keys that are each one section, as it is stored."""


def _slug(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,62}", text):
        raise ValueError("use up to 63 lower-case letters from a to z, digits, hyphens and underscores")
    return text


class OrgIdentity(Spec):
    slug: Annotated[str, AfterValidator(_slug)]
    name: Name | None = None


class FileSource(SourceFacts):
    text: AnyText | None = None
    file: str | None = None
    base64: str | None = None
    connector: Identifier | None = None
    format: str | None = None
    store: Identifier | None = None

    @model_validator(mode="after")
    def _check_holder(self) -> Self:
        if sum(holder is not None for holder in (self.text, self.file, self.base64, self.connector)) != 1:
            raise ValueError("give exactly one of text, file, base64 and connector")
        if self.connector and self.store:
            raise FieldError(("store",), "a connector's documents stay where they are, so it takes no store")
        return self


class Folder(Spec):
    """Each file in it is a source. These dates and this revision hold where the manifest gives none."""

    folder: str
    include: str = "**/*"
    manifest: str | None = None
    revision: Name | None = None
    effective: Day | None = None
    expires: Day | None = None
    store: Identifier | None = None


class FileTier(Spec):
    name: Name
    max_grade: Cap = "verified"
    sources: tuple[dict[str, Any], ...] = ()
    """Each a FileSource, or a Folder if it has the key `folder`."""


class FileHierarchy(GradingRules):
    tiers: tuple[FileTier, ...]


class OrgFile(Spec):
    org: OrgIdentity
    hierarchy: FileHierarchy
    connectors: tuple[ConnectorSpec, ...] = ()
    stores: tuple[Store, ...] = ()
    claim_types: tuple[ClaimType, ...] = DEFAULT_TYPES
    agents: Agents = Agents()
    checks: Checks = Checks()
    labels: Labels = Labels()
    reliance: Policy = Policy()
    review: Review = Review()
    records: Records = Records()
    sign_in: SignInRules = SignInRules()
    anchors: Anchors = Anchors()
    webhooks: Webhooks = Webhooks()

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        refuse_repeated_ids("connector id", self.connectors, at=("connectors",))
        known = [claim_type.name for claim_type in self._taxonomy().types]
        for name in self.reliance.claim_types:
            if name not in known:
                raise FieldError(("reliance", "claim_types", name), "there is no such claim type")
        return self

    def _taxonomy(self) -> Taxonomy:
        return parse(Taxonomy, {"types": self.claim_types}, at=("claim_types",))

    def sections(self) -> dict[Section[Any], BaseModel]:
        """Return every section but the hierarchy, whose documents must be read first."""
        return {TAXONOMY: self._taxonomy()} | {section: getattr(self, key) for key, section in SECTIONS.items()}
