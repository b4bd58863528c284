"""Chooses the sentences that the model reads. It does best, and is fastest, on a few that together cover the claim."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

from connectors.inference.embedder import Embedder
from grading.evidence.retrieval import Query
from grading.graders.local.statements import EvidenceSentence, path_of
from truthlock.core.text import terms

BUDGET = 750
"""Characters of evidence in a premise, with its headings. The best sentence is taken whatever its length."""

_EMBEDDED = 20
"""How many sentences are compared with the claim by meaning, of those that rank best without."""
_REPEAT_WORTH = 0.5
"""What a term of the claim is still worth once a chosen sentence has it."""
_FURTHEST_BEHIND = 6.0
"""A sentence that scores so much less than the best is not worth the model's time."""


@dataclass(frozen=True)
class Features:
    """What suggests that a sentence is the evidence for a claim. The first five are shares of weighted terms."""

    claim_in_text: float
    claim_in_headings: float
    claim_in_passage: float
    context_in_text: float
    context_in_headings: float
    search_rank: float
    log_length: float
    like_claim: float = 0
    like_context: float = 0


WEIGHTS = Features(
    claim_in_text=4.1,
    claim_in_headings=1.5,
    claim_in_passage=0.9,
    context_in_text=1.2,
    context_in_headings=2.1,
    search_rank=2.3,
    log_length=0.1,
    like_claim=5.3,
    like_context=3.4,
)
"""Fitted by `python -m training.fit_selection`."""


class SentenceSelector:
    """Ranks some statements for one claim. They come in the order of the search."""

    def __init__(self, query: Query, pool: Sequence[EvidenceSentence], embedder: Embedder) -> None:
        self._pool = pool
        self._claim = _weighted(terms(query.claim), pool)
        context = terms(f"{query.context.conversation} {query.context.preceding} {query.context.introduced}")
        self._context = _weighted(set(context) - self._claim.keys(), pool)
        self._passage_terms: dict[str, set[str]] = {}
        for statement in pool:
            self._passage_terms.setdefault(statement.evidence.id, set()).update(statement.terms)
        self._ranks = {evidence: rank for rank, evidence in enumerate(self._passage_terms)}
        self._likeness: dict[EvidenceSentence, tuple[float, float]] = {}
        self.candidates = sorted(pool, key=self._score, reverse=True)[:_EMBEDDED]
        if pool:
            texts = [statement.text for statement in self.candidates]
            claim, context, *vectors = embedder.embed([query.alone, query.in_context, *texts])
            for statement, vector in zip(self.candidates, vectors, strict=True):
                self._likeness[statement] = float(vector @ claim), float(vector @ context)
        self.candidates.sort(key=self._score, reverse=True)

    def features(self, statement: EvidenceSentence, claim: dict[str, float] | None = None) -> Features:
        claim = claim or self._claim
        heading_terms = statement.heading_terms - statement.terms
        return Features(
            _share(claim, statement.terms),
            _share(claim, heading_terms),
            _share(claim, self._passage_terms[statement.evidence.id]),
            _share(self._context, statement.terms),
            _share(self._context, heading_terms),
            1 / (1 + self._ranks[statement.evidence.id]),
            math.log(len(statement.text)),
            *self._likeness.get(statement, ()),
        )

    def coverage(self, chosen: Iterable[EvidenceSentence]) -> float:
        """Return the share of the claim's terms that these have."""
        return _share(self._claim, {term for statement in chosen for term in statement.terms | statement.heading_terms})

    def subject_coverage(self, chosen: Iterable[EvidenceSentence]) -> float:
        """As `coverage`, but a claim such as "Yes." takes its terms from its context."""
        wanted = self._claim if len(self._claim) > 1 else self._context or self._claim
        return _share(wanted, {term for statement in chosen for term in statement.terms | statement.heading_terms})

    def likeness(self, chosen: Iterable[EvidenceSentence]) -> float:
        """Return how close in meaning the closest of these is to the claim, as the cosine of their embeddings."""
        return max((self.features(statement).like_claim for statement in chosen), default=0)

    def fit_without(self, words: str, statement: EvidenceSentence) -> tuple[float, float]:
        """Return how much it has of the claim, then of its context, if some words of theirs do not count."""
        held = (statement.terms | statement.heading_terms) - set(terms(words))
        return _share(self._claim, held), _share(self._context, held)

    def touches(self, statement: EvidenceSentence) -> bool:
        """Whether it has any term of the claim or its context."""
        return not (statement.terms | statement.heading_terms).isdisjoint(self._claim.keys() | self._context.keys())

    def fits_context_as_well(self, statement: EvidenceSentence, other: EvidenceSentence) -> bool:
        """Whether its title and headings have all that the other's have of the claim and its context."""
        named = other.heading_terms & (self._claim.keys() | self._context.keys())
        return named <= statement.terms | statement.heading_terms

    def choose(self, among: Iterable[EvidenceSentence], budget: int = BUDGET) -> list[EvidenceSentence]:
        """Return the best statement, then those that add most to it while they fit, each with those that it needs."""
        claim = dict(self._claim)
        left = list(among)
        least = max(map(self._score, left), default=0) - _FURTHEST_BEHIND
        left = [statement for statement in left if self._score(statement) >= least]
        chosen: list[EvidenceSentence] = []
        while left:
            best = max(left, key=lambda statement: self._score(statement, claim))
            left.remove(best)
            needed = [other for other in self._pool if best.needs(other)]
            longer = list(dict.fromkeys([*chosen, best, *needed]))
            if not chosen or len(written(longer)) <= budget:
                chosen = longer
                claim |= {term: claim[term] * _REPEAT_WORTH for term in best.terms & claim.keys()}
        return chosen

    def _score(self, statement: EvidenceSentence, claim: dict[str, float] | None = None) -> float:
        features = vars(self.features(statement, claim)).values()
        return math.fsum(feature * weight for feature, weight in zip(features, _WEIGHTS, strict=True))


_WEIGHTS = astuple(WEIGHTS)


def written(chosen: Iterable[EvidenceSentence]) -> str:
    """Return statements in reading order, each section's under its title and headings."""
    parts: list[str] = []
    last = None
    for statement in sorted(chosen, key=lambda statement: statement.place):
        evidence = statement.evidence
        is_new_section = last is None or last.section != evidence.section
        if is_new_section:
            parts.append(f"# {' > '.join(path_of(evidence))}:")
        lead_in = " ".join(evidence.passage.lead_in.split())
        is_new_list = is_new_section or (last and last.passage.lead_in != evidence.passage.lead_in)
        if lead_in and is_new_list and not parts[-1].endswith(lead_in):
            parts.append(lead_in)
        parts.append(re.sub(r"(?<=\w)$", ".", statement.text))
        last = evidence
    return " ".join(parts)


def _weighted(wanted: Iterable[str], pool: Sequence[EvidenceSentence]) -> dict[str, float]:
    """Give each term a weight by its rarity in the pool. They add up to 1."""
    wanted = set(wanted)
    counts = Counter(term for statement in pool for term in (statement.terms | statement.heading_terms) & wanted)
    rarities = {term: math.log(1 + (len(pool) + 1) / (counts[term] + 1)) for term in sorted(wanted)}
    total = sum(rarities.values())
    return {term: rarity / total for term, rarity in rarities.items()}


def _share(weights: dict[str, float], held: frozenset[str] | set[str]) -> float:
    return math.fsum(weights[term] for term in weights.keys() & held)
