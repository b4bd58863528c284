"""What an organization configures about the checks."""

from typing import Literal

from connectors.outside.scholarly import arxiv, datacite, retractions
from connectors.outside.spec import Contact, Host
from orgs.config import Section
from truthlock.core.outbound import WebUrl
from truthlock.core.schema import FieldError, Spec


class Registries(Spec):
    contact: Contact | None = None
    arxiv_url: WebUrl = arxiv.URL
    crossref_url: WebUrl = retractions.CROSSREF_URL
    datacite_url: WebUrl = datacite.URL
    doi_url: WebUrl = "https://doi.org"


class Checks(Spec):
    in_answers: tuple[Literal["math", "quote", "citation"], ...] = ("math",)
    """Run on every claim that holds one. The other two tell a third party what an answer links to, so they are off."""
    on_request: tuple[Literal["math", "quote", "citation", "repo", "code"], ...] = (
        "math",
        "quote",
        "citation",
        "repo",
        "code",
    )
    domains: tuple[Host, ...] | None = None
    """The only sites on which a quotation is looked for. None allows any public one, but only on request."""
    registries: Registries = Registries()

    def loosened(self) -> list[str]:
        return [] if "math" in self.in_answers else ["checks.in_answers"]


class _ChecksSection(Section[Checks]):
    def check(self, spec: Checks) -> None:
        if "quote" in spec.in_answers and spec.domains is None:
            # A model that has been misled can put private text in a link, and fetching the link delivers it.
            raise FieldError(("domains",), "to check the quotations in answers, list the sites that may be fetched")


CHECKS: Section[Checks] = _ChecksSection("checks", Checks)
