"""What the source routes take and give."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Self

from pydantic import BaseModel, Field

from connectors.passages import Currency
from connectors.reading import Notice
from hierarchies.spec import Cap, GradingRules, Hierarchy, Source, SourceFacts, Tier
from hierarchies.state import state_on
from orgs.config import Version
from truthlock.core.schema import AnyText, Identifier, Name, Spec


class NewSource(SourceFacts):
    tier: Name = Field(description="The tier's name.")
    text: AnyText | None = Field(None, description="Or, in a multipart form, a `file`.")
    format: str = Field("markdown", description="Of `text`: markdown, text, html, csv or json.")
    supersedes: tuple[Identifier, ...] = ()
    store: Identifier | None = Field(None, description="The managed store to hold it. For a new source, `default`.")


class Successors(Spec):
    by: tuple[Identifier, ...] = Field(min_length=1)


class SourceNotice(BaseModel):
    page: int | None = Field(description="Null if it is about the whole file, or the file has no pages.")
    message: str


class ListedSource(SourceFacts):
    tier: str
    currency: Currency = Field(description="Whether it is in force today, and if not, why.")
    connector: str | None
    store: str | None = Field(description="The managed store that holds it. Null for a connector's source.")
    format: str | None
    sha256: str | None
    notices: list[SourceNotice] = Field(description="What was left unread or guessed when its file was read.")

    @classmethod
    def of(
        cls, version: Version[Hierarchy], tier: Tier, source: Source, on: date, notices: Mapping[str, Sequence[Notice]]
    ) -> Self:
        """`notices` are by document key."""
        content = source.content.model_dump() if source.content else {"format": None, "sha256": None}
        own = notices.get(source.content.key(source.title), ()) if source.content else ()
        listed = {
            "tier": tier.name,
            "currency": state_on(version, on).stamps[source.id].currency(on),
            "connector": source.connector,
            "store": source.store,
            "notices": [SourceNotice(page=notice.page, message=notice.message) for notice in own],
        }
        return cls.model_validate(source.facts() | content | listed)


class ListedTier(BaseModel):
    name: str
    max_grade: Cap
    sources: list[str]


class HierarchyVersion(GradingRules):
    version: int
    sha256: str
    tiers: list[ListedTier]

    @classmethod
    def of(cls, version: Version[Hierarchy]) -> Self:
        tiers = [
            ListedTier(name=tier.name, max_grade=tier.max_grade, sources=[source.id for source in tier.sources])
            for tier in version.spec.tiers
        ]
        grading_rules = {name: getattr(version.spec, name) for name in GradingRules.model_fields}
        return cls.model_validate(grading_rules | version.pin | {"tiers": tiers})
