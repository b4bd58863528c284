from claims.extraction.base import Answer
from claims.extraction.coverage import add_missed_claims, listed_claims
from claims.extraction.local import LocalExtractor
from claims.taxonomy import Taxonomy

TAXONOMY = Taxonomy()


def extract(response, question="", taxonomy=TAXONOMY):
    return LocalExtractor().extract(Answer(response, question), taxonomy)


def texts(response):
    return [draft.text for draft in extract(response)]


def snippets(response):
    return [response[draft.start : draft.end] for draft in extract(response)]


def listed(response, *claims):
    return listed_claims(response, claims, taxonomy=TAXONOMY)


def accounted(response, *drafts, question=""):
    return add_missed_claims(Answer(response, question), drafts, TAXONOMY)
