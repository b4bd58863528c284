"""Fits the weights by which the local grader ranks sentences, and reports how often a claim's evidence is found.

python -m training.fit_selection FIELD...
"""

import sys
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import astuple, fields

import numpy as np

from grading.graders.local.selection import BUDGET, Features
from grading.graders.local.statements import EvidenceSentence
from training.claims import Library, labelled_claims, selector


def main(names: list[str]) -> None:
    rankings = []
    found: Counter[str] = Counter()
    for name in names:
        library = Library.of_field(name)
        for claim in labelled_claims(name):
            if claim.label != "supported" or not claim.is_whole_line:
                continue
            wanted = [_places(library.pointed_at(pointer)) for pointer in claim.pointers]
            pool = library.search(claim.query)
            ranked = selector(claim.query, pool)
            stages = {"search": pool, "candidates": ranked.candidates}
            stages |= {f"{size} characters": ranked.choose(ranked.candidates, size) for size in (500, BUDGET, 1000)}
            for stage, sentences in stages.items():
                found[stage] += all(places & _places(sentences) for places in wanted)
            found["claims"] += 1
            wanted_places = set().union(*wanted)
            is_wanted = np.array([candidate.place in wanted_places for candidate in ranked.candidates])
            if is_wanted.any():
                features = np.array([astuple(ranked.features(statement)) for statement in ranked.candidates])
                rankings.append((features, is_wanted / is_wanted.sum()))
    total = found.pop("claims")
    print(f"Of {total} true claims, all evidence is in:")
    for stage, count in found.items():
        print(f"  {stage}: {count / total:.1%}")
    print(*(f"{field.name}={weight:.1f}," for field, weight in zip(fields(Features), _fitted(rankings), strict=True)))


def _places(sentences: Iterable[EvidenceSentence]) -> set[Hashable]:
    return {sentence.place for sentence in sentences}


def _fitted(rankings: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Newton's method on the softmax over each claim's candidates."""
    weights = np.zeros(len(fields(Features)))
    for _ in range(15):
        gradient = weights.copy()
        curvature = np.eye(len(weights))
        for features, wanted in rankings:
            scores = features @ weights
            shares = np.exp(scores - np.logaddexp.reduce(scores))
            centred = features - shares @ features
            gradient += (shares - wanted) @ features
            curvature += centred.T @ (centred * shares[:, None])
        weights -= np.linalg.solve(curvature, gradient)
    return weights


if __name__ == "__main__":
    main(sys.argv[1:])
