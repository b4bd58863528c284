"""Neo4j, through its HTTP Query API."""

import json
import re
from base64 import b64encode
from functools import partial
from typing import Annotated, Literal
from urllib.parse import quote

from pydantic import AfterValidator

from connectors.base import ConnectorUnavailableError
from connectors.outside.credentials import reveal
from connectors.outside.documents import Document, DocumentSpec
from connectors.outside.fields import Fields, Table
from connectors.outside.limits import with_current_documents
from connectors.outside.queries import parameters, require_claim
from connectors.outside.service import Service, expected_shape, listed
from connectors.outside.spec import Credential, ResultCount, StoreUrl
from truthlock.core.schema import Name

_SYNTAX = re.compile(r"""'(?:\\.|[^\\'])*'|"(?:\\.|[^\\"])*"|`[^`]*`|//[^\n]*|/\*.*?\*/|\$(?P<name>\w+)""", re.DOTALL)
_WRITING = re.compile(r"(?<![.:\w])(create|insert|merge|delete|set|remove|drop)\s", re.IGNORECASE)


def _reading(query: str) -> str:
    if found := _WRITING.search(_SYNTAX.sub(" ", query)):
        raise ValueError(f"the query must only read, but has {found[1].upper()}")
    require_claim(query, _SYNTAX, "$")
    return query


class Neo4jSpec(DocumentSpec):
    label = "Neo4j"

    type: Literal["neo4j"]
    url: StoreUrl
    database: Name = "neo4j"
    user: Name = "neo4j"
    password: Credential | None = None
    query: Annotated[str, AfterValidator(_reading)]
    limit: ResultCount = 20
    fields: Fields = Fields()

    def fetch(self, claim: str) -> list[Document]:
        return with_current_documents(partial(self._best, claim), self.limit)

    def _best(self, claim: str, limit: int) -> list[Document]:
        login = None
        if self.password:
            login = "Basic " + b64encode(reveal(f"{self.user}:{self.password}").encode()).decode()
        service = Service(self.url, self.label, {"Authorization": login})
        asked = {"statement": self.query, "parameters": parameters(claim, limit), "accessMode": "Read"}
        reply = service.post(f"/db/{quote(self.database, safe='')}/query/v2", asked, also=[400])
        with expected_shape(self.label):
            body = json.loads(reply.body)
            # The status is sent before the query has run, so a 202 may hold some rows and then an error.
            if body.get("errors") or not reply.ok:
                code = re.fullmatch(r"Neo(\.[A-Za-z]+){3}", body["errors"][0]["code"])
                raise ConnectorUnavailableError(f"Neo4j answered with {code[0] if code else 'an error'}.")
            rows = [listed(row) for row in listed(body["data"]["values"])]
            return self.fields.of_table(Table(listed(body["data"]["fields"]), rows))
