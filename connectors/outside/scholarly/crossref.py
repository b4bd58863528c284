"""Crossref: the abstracts that publishers deposit with their DOIs."""

from typing import Any, Literal

from connectors.outside.scholarly.abstracts import as_html, as_line
from connectors.outside.scholarly.papers import PREPRINT, PUBLISHED, Paper, day_of, names_of
from connectors.outside.scholarly.retractions import crossref, earliest, retracting, search_works
from connectors.outside.scholarly.spec import PaperSearchSpec
from connectors.outside.service import listed

SELECTED = "DOI,title,abstract,author,issued,type,update-to,updated-by"


def paper_of(record: Any) -> Paper:
    notices = retracting(record)
    return Paper(
        names=names_of([record["DOI"]]),
        title=as_line(next(iter(listed(record.get("title", []))), "")),
        abstract=as_html(record.get("abstract")),
        published=day_of(*record["issued"]["date-parts"][0]) if "issued" in record else None,
        revision=PREPRINT if record.get("type") == "posted-content" else PUBLISHED,
        authors=tuple(map(_author_name, record.get("author", []))),
        flagged=bool(notices or retracting(record, "update-to")),
        retracted_on=earliest(notices),
    )


def _author_name(author: Any) -> str:
    return as_line(author.get("name") or f"{author.get('given', '')} {author.get('family', '')}")


class CrossrefSpec(PaperSearchSpec):
    label = third_party = "Crossref"

    type: Literal["crossref"]

    def papers(self, words: list[str]) -> list[Paper]:
        asked = {"query": " ".join(words), "filter": "has-abstract:true,type:journal-article", "select": SELECTED}
        found = search_works(crossref(self.crossref_url, self.contact), asked | {"rows": str(self.limit)})
        return [paper_of(record) for record in found]

    def checked(self, papers: list[Paper]) -> list[Paper]:
        """Its records list their retractions already."""
        return papers
