"""What every vector store's configuration has, and embedding the claim."""

import json
import math
from abc import abstractmethod
from functools import partial
from urllib.parse import urlsplit

from connectors.base import Connector, ConnectorUnavailableError
from connectors.inference.embedder import Embedder
from connectors.outside import config_warnings
from connectors.outside.documents import LONGEST_QUERY, PROBE, Document, DocumentStore, printable_line
from connectors.outside.fields import Fields
from connectors.outside.limits import is_current, with_current_documents
from connectors.outside.service import Service, expected_shape, listed
from connectors.outside.spec import Credential, OutsideSpec, ResultCount, StoreUrl
from truthlock.core.schema import AnyText, Name, Spec

_NAME = "The embedding service"
_ADVICE = "Set `embedding` to the model that the store was filled with."

_SAMPLED = 20
_TRIALS = 3
_NEAREST = 3
"""A document's own text should find it among so many."""


class Embedding(Spec):
    """A service that speaks OpenAI's embeddings API, as Ollama, vLLM and llama.cpp also do."""

    url: StoreUrl
    model: Name
    api_key: Credential | None = None
    dimensions: int | None = None
    prefix: AnyText = ""
    """What the model expects before a query, such as `query: `."""

    def embed(self, claim: str) -> list[float]:
        service = Service(self.url, _NAME, {"Authorization": self.api_key and f"Bearer {self.api_key}"})
        size = {"dimensions": self.dimensions} if self.dimensions else {}
        reply = service.post("/embeddings", {"model": self.model, "input": [self.prefix + claim]} | size)
        with expected_shape(_NAME):
            vector = [float(component) for component in listed(json.loads(reply.body)["data"][0]["embedding"])]
            if not any(vector) or not all(map(math.isfinite, vector)):
                raise ValueError("no direction")
        return vector


class VectorSpec(OutsideSpec):
    embedding: Embedding | None = None
    """None for the installation's own model."""
    limit: ResultCount = 20
    fields: Fields = Fields()

    @abstractmethod
    def nearest(self, claim: str, vector: list[float], limit: int) -> list[Document]:
        """Return the documents nearest to the claim's vector, or raise ConnectorUnavailableError."""

    @property
    def third_parties(self) -> list[str]:
        return [urlsplit(self.embedding.url).netloc] if self.embedding else []

    def connect(self, embedder: Embedder) -> Connector:
        return DocumentStore(partial(self._fetch, embedder), embedder, check=partial(self._health, embedder))

    def _fetch(self, embedder: Embedder, claim: str) -> list[Document]:
        return with_current_documents(partial(self.nearest, claim, self._embed(embedder, claim)), self.limit)

    def _health(self, embedder: Embedder) -> None:
        # A store with fewer documents than the limit returns all of them, whichever model embedded them.
        is_full = len(self._fetch(embedder, PROBE)) >= self.limit
        if config_warnings.are_gathered() and is_full and self._seems_of_another_model(embedder):
            config_warnings.note(
                "embedding",
                "The store does not find its documents by their own text. That is to be expected if it embeds "
                f"summaries, or does not order by distance. If not: {_ADVICE}",
            )

    def _embed(self, embedder: Embedder, text: str) -> list[float]:
        return self.embedding.embed(text) if self.embedding else embedder.embed([text])[0].tolist()

    def _seems_of_another_model(self, embedder: Embedder) -> bool:
        """Another model of the same dimension gives arbitrary neighbours, and so would hide the source that matters."""
        # A store may put the same few first for every vector of another model, so those prove nothing.
        others = self.nearest(PROBE, self._embed(embedder, PROBE), _SAMPLED)[_NEAREST:]
        trials = [document for document in others if document.passages and is_current(document)][-_TRIALS:]
        return 2 * sum(self._finds_itself(embedder, document) for document in trials) < len(trials)

    def _finds_itself(self, embedder: Embedder, document: Document) -> bool:
        text = printable_line(" ".join(passage.text for passage in document.passages))[:LONGEST_QUERY]
        nearest = self.nearest(text, self._embed(embedder, text), _NEAREST)[:_NEAREST]
        return any(other.passages == document.passages for other in nearest)


def wrong_dimension(held: int, vector: list[float]) -> ConnectorUnavailableError:
    return ConnectorUnavailableError(
        f"The store holds vectors of {held} dimensions, but the embedding model gives {len(vector)}. {_ADVICE}"
    )
