"""Reading the sources: the list, one source with the text that was read from it, and uploads under way."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from connectors.index.documents import notices_by_key
from connectors.models import IndexedPassage
from connectors.passages import Currency
from connectors.reading import FORMATS, originals
from hierarchies.api.schemas import ListedSource
from hierarchies.console.cases import in_words
from hierarchies.spec import HIERARCHY, Source
from hierarchies.uploads import READ_UPLOAD
from orgs.console.listing import Filter, paged
from orgs.console.pages import OrgPage
from orgs.console.tags import words
from orgs.models import WatchedJob
from orgs.roles import Capability
from truthlock.core.errors import NotFoundError

MANAGERS_ONLY = {"GET": Capability.MANAGE_SOURCES, "POST": Capability.MANAGE_SOURCES}


class SourceFilter(Filter):
    q = forms.CharField(label="Search", widget=forms.SearchInput({"placeholder": "Title or id"}))
    tier = forms.ChoiceField()
    store = forms.ChoiceField()
    currency = forms.ChoiceField(
        label="Currency", choices=[("", "Any"), *((status, words(status)) for status in Currency)]
    )

    def admits(self, source: ListedSource) -> bool:
        asked = self.cleaned_data
        return (
            asked["q"].casefold() in f"{source.title} {source.id}".casefold()
            and asked["tier"] in ("", source.tier)
            and asked.get("store", "") in ("", source.store)
            and asked["currency"] in ("", source.currency)
        )


class Sources(OrgPage):
    needs = {"GET": Capability.READ}

    def get(self, request: HttpRequest) -> HttpResponse:
        version = HIERARCHY.current()
        today = timezone.now().date()
        asked = SourceFilter(request.GET)
        asked.offer("tier", {"": "Any"} | {tier.name: tier.name for tier in version.spec.tiers})
        asked.offer("store", {"": "Any"} | {store_id: store_id for store_id in version.spec.store_titles})
        if not version.spec.stores:
            del asked.fields["store"]
        notices = notices_by_key()
        listed = [
            ListedSource.of(version, tier, source, today, notices)
            for tier in version.spec.tiers
            for source in tier.sources
        ]
        rows = list(filter(asked.admits, listed)) if asked.is_valid() else []
        return self.page("sources/list", filter=asked, listing=paged(request, rows))


class OneSource(OrgPage):
    def load(self, source_id: str) -> None:
        self.version = HIERARCHY.current()
        self.tier, self.source = self.version.spec.find(source_id)
        self.listed = ListedSource.of(self.version, self.tier, self.source, timezone.now().date(), notices_by_key())

    @property
    def twins(self) -> list[Source]:
        """The other sources that have the very same file, and that nothing supersedes."""
        same = self.version.spec.with_content(self.source.content.sha256) if self.source.content else []
        return [source for source in same if source.id != self.source.id and not source.superseded_by]


class SourcePage(OneSource):
    needs = {"GET": Capability.READ}

    def more(self) -> dict[str, Any]:
        """What the layers above add to the page."""
        return {}

    def get(self, request: HttpRequest) -> HttpResponse:
        source = self.source
        sources = self.version.spec.sources
        key = source.content.key(source.title) if source.content else ""
        passages = IndexedPassage.objects.filter(document__key=key).defer("vector").order_by("position")
        return self.page(
            "sources/show",
            source=self.listed,
            cases=in_words(source.applies_to),
            listing=paged(request, passages),
            has_pages=bool(source.content and originals.can_be_shown(source.content.format)),
            successors=[sources[successor] for successor in source.superseded_by],
            predecessors=[other for other in sources.values() if source.id in other.superseded_by],
            twins=self.twins,
            **self.more(),
        )


class Download(OneSource):
    needs = {"GET": Capability.MANAGE_SOURCES}

    def get(self, request: HttpRequest) -> HttpResponse:
        if self.source.content is None:
            raise NotFoundError("This source is searched where it is, so there is no file.")
        content = self.source.content.load()
        name = content_disposition_header(True, self.source.id + FORMATS[content.format].suffixes[0])
        return HttpResponse(content.data, "application/octet-stream", headers={"Content-Disposition": str(name)})


class Uploads(OrgPage):
    needs = {"GET": Capability.MANAGE_SOURCES}

    def get(self, request: HttpRequest) -> HttpResponse:
        listing = paged(request, WatchedJob.objects.filter(kind=READ_UPLOAD).order_by("-created_at"))
        is_busy = any(upload.is_waiting for upload in listing.rows)
        return self.page("sources/uploads", listing=listing, is_busy=is_busy, sources=HIERARCHY.current().spec.sources)
