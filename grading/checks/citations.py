"""Whether a cited work exists, and has not been retracted. Only a registry's own word that it is absent refutes."""

import json
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import quote

from connectors.outside.resilience.deadlines import time_limit
from connectors.outside.resilience.rate_limit import Pace
from connectors.outside.scholarly import arxiv, datacite
from connectors.outside.scholarly.crossref import paper_of
from connectors.outside.scholarly.retractions import crossref, retracting, retractions, work
from connectors.outside.service import Service, expected_shape
from grading.check_results import CheckResult, Method
from grading.checks.config import Registries
from grading.checks.identifiers import identify
from grading.checks.titles import with_title_compared
from truthlock.core.errors import UnavailableError

IDENTIFIER = Method("identifier")
ARXIV = Method("arxiv")
CROSSREF = Method("crossref")
DATACITE = Method("datacite")
DOI_ORG = Method("doi_org")
RETRACTION = Method("retraction")

SECONDS = 30

_HANDLE_EXISTS = {1: True, 200: True, 100: False}
"""By `responseCode`, as the DOI Handbook lists them."""


def check_citation(identifier: str, registries: Registries) -> CheckResult:
    kind, _, name = (identify(identifier) or "").partition(":")
    if not name:
        return IDENTIFIER.unverifiable("This is not a DOI or an arXiv id.")
    try:
        with time_limit(SECONDS):
            return _preprint(name, registries) if kind == "arxiv" else _doi(name, registries)
    except UnavailableError as error:
        return (ARXIV if kind == "arxiv" else DOI_ORG).unverifiable(error.message)


def compare_title(work: CheckResult, given: Sequence[str], around: str = "") -> CheckResult:
    """Each registry but doi.org gives the real title as its evidence."""
    return with_title_compared(work, None if work.method == DOI_ORG.name else work.evidence, given, around)


def _preprint(name: str, registries: Registries) -> CheckResult:
    paper = arxiv.look_up(name, arxiv.arxiv(registries.arxiv_url))
    if paper is None:
        return ARXIV.refuted(f"arXiv has no paper {name}.")
    if paper.retracted:
        return RETRACTION.refuted("The paper exists, but has been withdrawn.", paper.title)
    try:
        retracted = retractions(paper.dois, crossref(registries.crossref_url, registries.contact))
    except UnavailableError as error:
        return ARXIV.unverifiable(f"The paper exists, but it may have been retracted. {error.message}", paper.title)
    if retracted:
        return RETRACTION.refuted("The paper exists, but its published version has been retracted.", paper.title)
    return ARXIV.checked("arXiv has this paper.", paper.title)


def _doi(doi: str, registries: Registries) -> CheckResult:
    # Crossref comes first and must answer, since it alone knows of retractions.
    try:
        if known := _at_crossref(doi, registries):
            return known
    except UnavailableError as error:
        return CROSSREF.unverifiable(error.message)
    with suppress(UnavailableError):  # doi.org answers for DataCite too, only with no title.
        if paper := datacite.look_up(doi, datacite.datacite(registries.datacite_url)):
            if paper.retracted:
                return RETRACTION.refuted("The work exists, but its title marks it as retracted.", paper.title)
            return DATACITE.checked("DataCite has this work. It keeps no list of retractions.", paper.title)
    if _is_registered(doi, registries):
        return DOI_ORG.checked("The DOI is registered. Its title, and any retraction, could not be looked up.", doi)
    return DOI_ORG.refuted(f"No agency has registered the DOI {doi}.")


def _at_crossref(doi: str, registries: Registries) -> CheckResult | None:
    with expected_shape("Crossref"):
        record = work(doi, crossref(registries.crossref_url, registries.contact))
        if record is None:
            return None
        paper = paper_of(record)
        retracts = {update["DOI"].lower() for update in retracting(record, "update-to")}
        if retracts and doi not in retracts and not retracting(record):
            return CROSSREF.checked("Crossref has this work. It is a notice of retraction.", paper.title)
    if paper.retracted:
        when = f" on {paper.retracted_on}" if paper.retracted_on else ""
        return RETRACTION.refuted(f"The work exists, but was retracted{when}.", paper.title)
    return CROSSREF.checked("Crossref has this work, and lists no retraction of it.", paper.title)


def _is_registered(doi: str, registries: Registries) -> bool:
    resolver = Service(registries.doi_url, "doi.org", pace=Pace(0.1), by_address=True)
    reply = resolver.get(f"/api/handles/{quote(doi, safe='')}", also=[404])
    with expected_shape("doi.org"):
        return _HANDLE_EXISTS[json.loads(reply.body)["responseCode"]]
