"""A source's pages, each beside what was read from it, so that an admin can see a misreading."""

from django.http import HttpRequest, HttpResponse

from connectors.models import IndexedPassage
from connectors.reading import originals
from hierarchies.console.sources import OneSource
from orgs.roles import Capability
from truthlock.core.errors import NotFoundError


class _OnePage(OneSource):
    needs = {"GET": Capability.MANAGE_SOURCES}
    """The same capability as downloading the file."""

    def load(self, source_id: str, number: int) -> None:  # type: ignore[override]
        super().load(source_id)
        stored = self.source.content
        if stored is None or not originals.can_be_shown(stored.format):
            raise NotFoundError("Only a PDF or a picture has pages that can be shown.")
        self.content = stored.load()
        self.key = stored.key(self.source.title)
        self.number = number
        self.count = originals.page_count(self.content)
        if not 1 <= number <= self.count:
            raise NotFoundError(f"The document's pages go from 1 to {self.count}.")


class SideBySidePage(_OnePage):
    def get(self, request: HttpRequest) -> HttpResponse:
        passages = IndexedPassage.objects.filter(document__key=self.key).defer("vector").order_by("position")
        doubted = passages.filter(in_doubt=True, page__gt=self.number).values_list("page", flat=True)
        return self.page(
            "sources/compare",
            source=self.listed,
            number=self.number,
            count=self.count,
            passages=passages.filter(page=self.number),
            notices=[notice for notice in self.listed.notices if notice.page == self.number],
            next_in_doubt=doubted.first(),
        )


class Picture(_OnePage):
    def get(self, request: HttpRequest) -> HttpResponse:
        return HttpResponse(originals.page_as_png(self.content, self.number), "image/png")
