"""Large organizations, made faster than the product would make them."""

import copy
import random
from uuid import uuid4

import numpy as np
from django.db import transaction

from attestations.models import Attestation, Citation, FreshnessEntry, LogNode, RecordSummary
from attestations.records import log
from attestations.records.codes import new_code
from claims.models import Claim, Text, Verification
from connectors import reading
from connectors.index import documents
from connectors.inference.embedding import embedder
from connectors.passages import Passage
from grading.models import SnapshotUse
from hierarchies import services
from hierarchies.spec import SourceFacts
from orgs.models import Event
from orgs.organizations import find_org
from orgs.roles import COMMAND_LINE
from orgs.scope import org_scope
from reliance.models import RelianceCheck

_PARTS = "fan belt valve pump filter sensor relay motor seal hose bearing panel switch coil drain gauge".split()  # noqa: SIM905
_FACTS = ("is checked every {} hours", "opens at {} bar", "weighs {} kg", "draws {} amps", "holds {} litres of oil")


def fill(what, slug, count):
    with org_scope(find_org(slug).id):
        {"fill-passages": _passages, "fill-records": _records}[what](int(count))


class _Nearby:
    """Embeds each kind of sentence once, and puts the rest of its kind near it."""

    def __init__(self, real):
        self.model = real.model
        self._real = real
        self._known = {}
        self._noise = np.random.default_rng(0)

    def embed(self, texts):
        kinds = [tuple(filter(str.isalpha, text.split())) for text in texts]
        for kind, text in zip(kinds, texts, strict=True):
            if kind not in self._known:
                self._known[kind] = self._real.embed([text])[0]
        rows = np.array([self._known[kind] for kind in kinds])
        rows = rows + self._noise.normal(0, 0.02, rows.shape)
        return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def _passages(count):
    """Add a catalogue of other machines to the first tier. It shares most of its words with the claims."""
    chance = random.Random(0)
    stand_in = _Nearby(embedder())
    texts = [
        f"The K{number // 20} chiller {chance.choice(_PARTS)} {chance.choice(_FACTS).format(chance.randrange(900))}."
        for number in range(count)
    ]
    facts = SourceFacts(id="catalogue", title="Catalogue", revision="1", effective="2025-01-01")
    content = reading.from_text("\n\n".join(texts))
    documents.embedder = lambda: stand_in
    passages = [Passage(text, position=position) for position, text in enumerate(texts)]
    documents.index(documents.ManagedDocument(content, facts.title), passages)
    services.save_source(facts, content, tier="Tier 1", replace=False, actor=COMMAND_LINE)


def _records(count):
    """Copy every row of the organization's one record."""
    tables = (Claim, Text, Attestation, FreshnessEntry, Citation, RecordSummary, SnapshotUse, RelianceCheck)
    originals = {Verification: [Verification.objects.get()], Event: [Event.objects.latest("created_at")]}
    originals |= {model: list(model.objects.all()) for model in tables}
    for start in range(1, count, 2_000):
        batch = {model: [] for model in originals}
        for index in range(start, min(start + 2_000, count)):
            ids = {Verification: uuid4(), Attestation: uuid4()}
            for model, rows in originals.items():
                batch[model] += [_duplicate(row, ids, index) for row in rows]
        with transaction.atomic():
            for model, rows in batch.items():
                model.objects.bulk_create(rows, batch_size=200)
    # Nothing here checks a proof, so the log needs only to have its size.
    places = range(2 * log.size() - 1, 2 * count - 1)
    complete = (place for place in places if place + ((place + 1) & ~place) < 2 * count)
    LogNode.objects.bulk_create((LogNode(place=place, hash=bytes(32)) for place in complete), batch_size=2_000)


def _duplicate(row, ids, index):
    duplicate = copy.copy(row)
    duplicate.pk = ids.get(type(row), None if isinstance(row.pk, int) else uuid4())
    own = {"verification_id": ids[Verification], "attestation_id": ids[Attestation], "log_index": index}
    for name in own.keys() & vars(duplicate).keys():
        setattr(duplicate, name, own[name])
    if isinstance(duplicate, Attestation):
        duplicate.verify_code = new_code()
    return duplicate
