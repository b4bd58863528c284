"""Fits the models that tell requests for fiction and opinions from the rest, into genres.json."""

import json
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from claims.extraction.kinds import CREATIVE, OPINION, may_be_bare_command
from connectors.inference.embedder import LocalEmbedder
from grading.graders.local.genres import SURE, WEIGHTS

Array = NDArray[np.float64]
Labels = NDArray[np.bool_]

_HERE = Path(__file__).parent
_LINE = re.compile(r"^([+~!Q]) (.+?)(?: @ .*)?$", re.MULTILINE)
_FOLDS = 5
_STEPS = 12


@dataclass(frozen=True)
class _Task:
    vectors: Array
    labels: Labels
    sample_weights: Array
    """How much each example counts."""
    penalty: float

    def only(self, kept: Labels) -> "_Task":
        return _Task(self.vectors[kept], self.labels[kept], self.sample_weights[kept], self.penalty)


def main() -> None:
    examples = _examples()
    embedder = LocalEmbedder()
    vectors = embedder.embed(list(examples)).astype(np.float64)
    genres = np.array(list(examples.values()))
    fitted: dict[str, Any] = {"embedder": embedder.model}
    for name in (CREATIVE, OPINION):  # These only name a claim that goes unscored anyway, so a false positive is cheap.
        labels = genres == name
        sample_weights = np.where(labels, 1, labels.sum() / (~labels).sum())
        fitted[name] = _model(name, _Task(vectors, labels, sample_weights, penalty=0.3), is_conservative=False)
    is_command = np.array([may_be_bare_command(sentence) for sentence in examples])
    commands = _Task(vectors[is_command], genres[is_command] == CREATIVE, np.ones(is_command.sum()), penalty=0.05)
    fitted[SURE] = _model(SURE, commands, is_conservative=True)
    WEIGHTS.write_text(json.dumps(fitted) + "\n", encoding="utf-8")


def _examples() -> dict[str, str]:
    """Return each sentence's genre. Of the answers' facts and questions, only those like requests are used."""
    examples = {}
    for file in sorted(_HERE.glob("data/*/answers.txt")):
        for mark, sentence in _LINE.findall(file.read_text(encoding="utf-8")):
            if mark in "~!" or sentence.endswith("?") or may_be_bare_command(sentence):
                examples[sentence] = OPINION if mark == "!" else ""
    written = tomllib.loads((_HERE / "genres.toml").read_text(encoding="utf-8"))
    for name, genre in {"creative": CREATIVE, "opinions": OPINION, "other": ""}.items():
        examples |= dict.fromkeys(written[name], genre)
    return examples


def _model(name: str, task: _Task, *, is_conservative: bool) -> dict[str, Any]:
    """A conservative model says yes only above the highest cross-validated score of any negative example."""
    scores = _held_out_scores(task)
    wanted = scores[task.labels]
    others = scores[~task.labels]
    threshold = float(others.max()) if is_conservative else 0
    print(f"{name}, held out: it takes {(wanted > threshold).sum()} of {len(wanted)},", end=" ")
    print(f"and {(others > threshold).sum()} of {len(others)} others")
    weights, bias = _fit(task)
    return {"bias": round(bias - threshold, 4), "weights": weights.round(4).tolist()}


def _held_out_scores(task: _Task) -> Array:
    scores = np.empty(len(task.labels))
    folds = np.arange(len(task.labels)) % _FOLDS
    for fold in range(_FOLDS):
        weights, bias = _fit(task.only(folds != fold))
        scores[folds == fold] = task.vectors[folds == fold] @ weights + bias
    return scores


def _fit(task: _Task) -> tuple[Array, float]:
    """Logistic regression with a ridge penalty, by Newton's method."""
    rows = np.column_stack([task.vectors, np.ones(len(task.vectors))])
    penalty = np.diag([task.penalty] * task.vectors.shape[1] + [0.0])
    weights = np.zeros(rows.shape[1])
    for _ in range(_STEPS):
        probabilities = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * (task.sample_weights * probabilities * (1 - probabilities))) @ rows + penalty
        weights -= np.linalg.solve(
            curvature, rows.T @ (task.sample_weights * (probabilities - task.labels)) + penalty @ weights
        )
    return weights[:-1], float(weights[-1])


if __name__ == "__main__":
    main()
