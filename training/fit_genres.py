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
    shares: Array
    """How much each example counts."""
    penalty: float

    def only(self, kept: Labels) -> "_Task":
        return _Task(self.vectors[kept], self.labels[kept], self.shares[kept], self.penalty)


def main() -> None:
    examples = _examples()
    embedder = LocalEmbedder()
    vectors = embedder.embed(list(examples)).astype(np.float64)
    genres = np.array(list(examples.values()))
    fitted: dict[str, Any] = {"embedder": embedder.model}
    for name in (CREATIVE, OPINION):  # These only name a claim that goes unscored anyway, so they need not be wary.
        labels = genres == name
        shares = np.where(labels, 1, labels.sum() / (~labels).sum())
        fitted[name] = _model(name, _Task(vectors, labels, shares, penalty=0.3), is_wary=False)
    is_command = np.array([may_be_bare_command(sentence) for sentence in examples])
    commands = _Task(vectors[is_command], genres[is_command] == CREATIVE, np.ones(is_command.sum()), penalty=0.05)
    fitted[SURE] = _model(SURE, commands, is_wary=True)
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


def _model(name: str, task: _Task, *, is_wary: bool) -> dict[str, Any]:
    """A wary one says yes only above the highest score that any other sentence got while it was held out."""
    scores = _held_out_scores(task)
    wanted = scores[task.labels]
    others = scores[~task.labels]
    least = float(others.max()) if is_wary else 0
    print(f"{name}, held out: it takes {(wanted > least).sum()} of {len(wanted)},", end=" ")
    print(f"and {(others > least).sum()} of {len(others)} others")
    weights, bias = _fit(task)
    return {"bias": round(bias - least, 4), "weights": weights.round(4).tolist()}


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
        chances = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * (task.shares * chances * (1 - chances))) @ rows + penalty
        weights -= np.linalg.solve(curvature, rows.T @ (task.shares * (chances - task.labels)) + penalty @ weights)
    return weights[:-1], float(weights[-1])


if __name__ == "__main__":
    main()
