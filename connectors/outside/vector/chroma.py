"""Chroma, through version 2 of its HTTP API."""

import json
from typing import Literal
from urllib.parse import quote

from connectors.outside.documents import Document
from connectors.outside.service import Service, expected_shape, listed
from connectors.outside.spec import Credential, StoreUrl
from connectors.outside.vector.spec import VectorSpec, wrong_dimension
from truthlock.core.schema import Name


class ChromaSpec(VectorSpec):
    label = "Chroma"

    type: Literal["chroma"]
    url: StoreUrl
    collection: Name
    tenant: Name = "default_tenant"
    database: Name = "default_database"
    api_key: Credential | None = None

    def nearest(self, claim: str, vector: list[float], limit: int) -> list[Document]:
        service = Service(self.url, self.label, {"X-Chroma-Token": self.api_key})
        asked = {"query_embeddings": [vector], "n_results": limit, "include": ["documents", "metadatas"]}
        with expected_shape(self.label):
            collection = json.loads(service.get(self._path(self.collection)).body)
            if (held := collection.get("dimension")) not in (None, len(vector)):
                raise wrong_dimension(int(held), vector)
            found = json.loads(service.post(f"{self._path(collection['id'])}/query", asked).body)
            records = zip(*(listed(found[part][0]) for part in ("ids", "documents", "metadatas")), strict=True)
            return self.fields.documents([{"id": name, **(facts or {}), "text": text} for name, text, facts in records])

    def _path(self, collection: str) -> str:
        steps = ("tenants", self.tenant, "databases", self.database, "collections", collection)
        return "/api/v2/" + "/".join(quote(step, safe="") for step in steps)
