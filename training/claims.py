"""Turns a field's labelled answers into labelled claims, with the product's own extraction and retrieval."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache

from claims.extraction.base import Answer, Turn
from claims.extraction.context import context_of
from claims.extraction.segments import read_segments
from connectors import reading
from connectors.index import ranking
from connectors.index.inline import MemoryStore
from connectors.inference.embedder import LocalEmbedder, Vectors
from connectors.passages import Hit, Validity
from grading.case import Evidence
from grading.evidence.retrieval import Query, search_index
from grading.graders.local.selection import SentenceSelector
from grading.graders.local.statements import EvidenceSentence, statements
from training.fields import TrainingAnswer, bare, document_paths, lay_out, read_answers

IN_FORCE = Validity(effective=date.min, revision="1")


class _Embedder:
    """Caches each vector, since a field's sentences come up many times."""

    model = "cached"

    def __init__(self) -> None:
        inner = LocalEmbedder()
        self._vector = cache(lambda text: inner.embed([text])[0])

    def embed(self, texts: Sequence[str]) -> Vectors:
        return [self._vector(text) for text in texts]  # type: ignore[return-value]


EMBEDDER = _Embedder()


@dataclass(frozen=True)
class TrainingClaim:
    id: str
    """The field, the line's number and the twin's: `e-bikes:12:0` is a true line, and `e-bikes:12:1` its first twin."""
    query: Query
    label: str
    kind: str
    pointers: Sequence[str]
    is_whole_line: bool
    answer: Answer
    first_line: int
    """The number of its answer's first line. A twin shares it with the answer that it was made from."""


class Library:
    """Some documents, searched as the product searches them."""

    def __init__(self, documents: Sequence[tuple[str, reading.Content]]) -> None:
        self._hits = []
        for number, (title, content) in enumerate(documents):
            passages = reading.read(content)
            self._hits += [Hit(passage, str(number), title) for passage in passages]
        self._store = MemoryStore(lambda: self._hits, EMBEDDER)

    @classmethod
    def of_field(cls, name: str) -> "Library":
        documents = []
        for path in document_paths(name):
            content = reading.load(path.name, path.read_bytes())
            headings = next((passage.headings for passage in reading.read(content) if passage.headings), [path.stem])
            documents.append((headings[0], content))
        return cls(documents)

    def search(self, query: Query) -> list[EvidenceSentence]:
        return statements(self.evidence(query))

    def evidence(self, query: Query) -> list[Evidence]:
        return _evidence(search_index(self._store, query, ranking.PASSAGES_PER_SEARCH))

    def pointed_at(self, pointer: str) -> list[EvidenceSentence]:
        """Return the statements that a pointer is in, or else those that stand under it."""
        wanted = bare(pointer)
        found = statements(_evidence([hit for hit in self._hits if wanted in bare(hit.passage.text)]))
        own = [
            sentence
            for sentence in found
            if wanted in bare(sentence.evidence.passage.text[sentence.start : sentence.end])
        ]
        under = (hit for hit in self._hits if wanted in bare(hit.passage.context))
        return own or found or statements(_evidence(list(under)))


def selector(query: Query, pool: Sequence[EvidenceSentence]) -> SentenceSelector:
    return SentenceSelector(query, pool, EMBEDDER)


def _evidence(hits: Sequence[Hit]) -> list[Evidence]:
    return [
        Evidence(f"{hit.document}:{hit.passage.position}", hit.passage, hit.document, "", hit.title, "", 1, IN_FORCE)
        for hit in hits
    ]


def labelled_claims(name: str) -> Iterator[TrainingClaim]:
    for answer in read_answers(name)[0]:
        for index, line in enumerate(answer.lines):
            true = list(_claims_at(answer, index, f"{name}:{line.number}:0", line.label or "conversation", "true"))
            yield from true
            for number, twin in enumerate(line.twins, start=1):
                changed = answer.with_twin(index, twin)
                claims = _claims_at(changed, index, f"{name}:{line.number}:{number}", twin.label, twin.kind)
                # Of a line in two clauses, only the one that changed is false. If both did, neither is sure to be.
                false = [claim for claim in claims if all(_differs(claim, other) for other in true)]
                if len(false) == 1:
                    yield false[0]


def _differs(claim: TrainingClaim, other: TrainingClaim) -> bool:
    return (claim.query.claim, claim.query.context.turns) != (other.query.claim, other.query.context.turns)


def _claims_at(labelled: TrainingAnswer, index: int, id: str, label: str, kind: str) -> Iterator[TrainingClaim]:
    response, spans = lay_out(labelled.lines)
    history = tuple(Turn(role, content) for role, content in labelled.history)  # type: ignore[arg-type]
    answer = Answer(response, labelled.question, history)
    start, end = spans[index]
    segments = [segment for segment in read_segments(response) if segment.start < end and start < segment.end]
    for segment in segments:
        joined = [
            line
            for line, (line_start, line_end) in zip(labelled.lines, spans, strict=True)
            if segment.start < line_end and line_start < segment.end
        ]
        factual = [line for line in joined if line.pointers]
        if kind == "true" and labelled.lines[index] is not (factual or joined)[0]:
            continue  # Lines that the extractor joins are one claim.
        pointers = [pointer for line in joined for pointer in line.pointers]
        query = Query(segment.text, context_of(answer, (segment.start, segment.end)))
        yield TrainingClaim(id, query, label, kind, pointers, len(segments) == 1, answer, labelled.lines[0].number)
