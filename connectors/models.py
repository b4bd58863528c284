"""The managed store's index. A document's own bytes are a blob."""

import numpy as np
from django.db import models

from connectors.embedder import Vectors
from connectors.passages import Passage
from orgs.models import TenantRow


class IndexedDocument(TenantRow):
    """Written once with its passages. Indexing a document again makes a new row."""

    key = models.CharField(max_length=64)
    title = models.TextField()
    indexer = models.CharField(max_length=64)
    """A hash of the reader's version and the embedding model."""
    passages = models.PositiveIntegerField()
    terms = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["org", "key"], name="one_indexed_document")]


class IndexedPassage(TenantRow):
    document = models.ForeignKey(IndexedDocument, on_delete=models.CASCADE, related_name="+")
    position = models.PositiveIntegerField()
    page = models.PositiveIntegerField(null=True)
    vector = models.BinaryField()
    headings = models.JSONField()
    table_header = models.JSONField()
    lead_in = models.TextField()
    text = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["document", "position"], name="passages_in_order")]

    @property
    def embedding(self) -> Vectors:
        return np.frombuffer(self.vector, dtype=np.float32)

    @property
    def passage(self) -> Passage:
        return Passage(
            self.text, tuple(self.headings), tuple(self.table_header), self.lead_in, self.page, self.position
        )
