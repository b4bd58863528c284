"""Qdrant, through its Query API."""

import json
import re
from typing import Literal
from urllib.parse import quote

from connectors.base import ConnectorUnavailableError
from connectors.outside.documents import Document
from connectors.outside.service import Service, expected_shape, listed
from connectors.outside.spec import Credential, StoreUrl
from connectors.outside.vector.spec import VectorSpec, wrong_dimension
from truthlock.core.schema import Name


class QdrantSpec(VectorSpec):
    label = "Qdrant"

    type: Literal["qdrant"]
    url: StoreUrl
    collection: Name
    vector: Name | None = None
    """Which of the collection's vectors to search, if it names them."""
    api_key: Credential | None = None

    def nearest(self, claim: str, vector: list[float], limit: int) -> list[Document]:
        service = Service(self.url, self.label, {"api-key": self.api_key})
        asked = {"query": vector, "using": self.vector, "limit": limit, "with_payload": True}
        reply = service.post(f"/collections/{quote(self.collection, safe='')}/points/query", asked, also=[400])
        if not reply.ok:
            if held := re.search(rb"expected dim: (\d{1,6})", reply.body):
                raise wrong_dimension(int(held[1]), vector)
            raise ConnectorUnavailableError("Qdrant answered with HTTP 400. Check the name in `vector`.")
        with expected_shape(self.label):
            points = listed(json.loads(reply.body)["result"]["points"])
            return self.fields.documents([{"id": point["id"], **point["payload"]} for point in points])
