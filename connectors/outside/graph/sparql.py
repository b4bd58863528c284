"""Any endpoint that speaks the SPARQL 1.1 protocol."""

import json
import re
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Literal
from urllib.parse import urlencode

from pydantic import AfterValidator

from connectors.base import ConnectorUnavailableError
from connectors.outside.documents import Document, DocumentSpec
from connectors.outside.fields import Fields, Table
from connectors.outside.limits import with_current_documents
from connectors.outside.queries import PARAMETERS, parameters, require_claim
from connectors.outside.service import Service, expected_shape, listed
from connectors.outside.spec import Headers, ResultCount, StoreUrl

_STRING = "|".join(rf"{mark}(?:\\.|[^\\])*?{mark}" for mark in ('"""', "'''", '"', "'"))
_SYNTAX = re.compile(
    rf"{_STRING}|<[^<>\"{{}}|^`\\\s]*>|\\.|#[^\n\r]*|\$(?P<name>{'|'.join(PARAMETERS)})\b",
    re.DOTALL,
)
_HEADERS = {"Accept": "application/sparql-results+json", "Content-Type": "application/x-www-form-urlencoded"}


def _select(query: str) -> str:
    if not re.match(r"(\s*(prefix\s+\S*:|base))*\s*select\b", _SYNTAX.sub(" ", query), re.IGNORECASE):
        raise ValueError("the query must be a SELECT")
    require_claim(query, _SYNTAX, "$")
    return query


def bind(query: str, values: Mapping[str, str | int]) -> str:
    """The protocol has no parameters, so each value is written in as one literal."""
    return _SYNTAX.sub(lambda found: _literal(values[found["name"]]) if found["name"] else found[0], query)


def _literal(value: str | int) -> str:
    if isinstance(value, int):
        return str(value)
    # Some servers expand \u0022 before they parse, so no backslash of the claim's own is kept.
    flattened = re.sub(r"[\\\n\r]", " ", value)
    escaped = re.sub(r"""["']""", r"\\\g<0>", flattened)
    return f'"{escaped}"'


def _values(solution: Mapping[str, Mapping[str, str]], names: list[str]) -> list[str | None]:
    """A solution leaves out the variables that are unbound."""
    return [solution[name]["value"] if name in solution else None for name in names]


class SparqlSpec(DocumentSpec):
    label = "SPARQL endpoint"

    type: Literal["sparql"]
    url: StoreUrl
    headers: Headers = {}
    query: Annotated[str, AfterValidator(_select)]
    limit: ResultCount = 20
    fields: Fields = Fields()

    def fetch(self, claim: str) -> list[Document]:
        return with_current_documents(partial(self._best, claim), self.limit)

    def _best(self, claim: str, limit: int) -> list[Document]:
        form = urlencode({"query": bind(self.query, parameters(claim, limit))}).encode()
        reply = Service(self.url, headers=self.headers).send("POST", headers=_HEADERS, content=form)
        if "X-SQL-State" in reply.headers:  # How Virtuoso marks a 200 that holds only what it found in time.
            raise ConnectorUnavailableError("The store gave only a part of its results.")
        with expected_shape():
            body = json.loads(reply.body)
            names = listed(body["head"]["vars"])
            solutions = listed(body["results"]["bindings"])
            rows = [_values(solution, names) for solution in solutions]
            return self.fields.of_table(Table(names, rows))
