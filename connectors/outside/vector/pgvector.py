"""PostgreSQL with the pgvector extension."""

import json
import re
from typing import Annotated, Literal

from pydantic import AfterValidator

from connectors.outside.documents import Document
from connectors.outside.queries import PARAMETERS, parameters, placeholders
from connectors.outside.sql.postgresql import PostgresqlServer, RejectedError
from connectors.outside.sql.statements import SYNTAX, one_select
from connectors.outside.vector.spec import VectorSpec, wrong_dimension


def _by_vector(query: str) -> str:
    if "vector" not in placeholders(one_select(query, ("vector", *PARAMETERS)), SYNTAX):
        raise ValueError("the query must use :vector, outside any quotes")
    return query


class PgvectorSpec(PostgresqlServer, VectorSpec):
    label = "pgvector"

    type: Literal["pgvector"]
    query: Annotated[str, AfterValidator(_by_vector)]

    def nearest(self, claim: str, vector: list[float], limit: int) -> list[Document]:
        try:
            table = self.select(self.query, parameters(claim, limit) | {"vector": json.dumps(vector)})
        except RejectedError as error:
            if sizes := re.match(r"different \w+ dimensions (\d{1,6}) and (\d{1,6})", error.words):
                first, second = map(int, sizes.groups())
                raise wrong_dimension(second if first == len(vector) else first, vector) from None
            raise
        return self.fields.of_table(table)
