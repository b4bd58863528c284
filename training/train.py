"""Fine-tunes the base model on the CPU. Run again, it goes on from its last checkpoint.

python -m training.train EXAMPLES RUN [--base MODEL] [OPTION...]    writes RUN/adapter.safetensors
"""

import argparse
import json
import os
import random
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from connectors.inference.hub import ModelRef, open_tokenizer
from grading.graders.local.labels import BASE_MODEL, LABELS
from training.dataset import HELD_OUT, Example, blind_verdicts, read_examples
from training.network import TrainableModel

BATCH = 12
RATE = 5e-4
_HEAD_SHARE_OF_RATE = 0.2
_WARM_UP = 30
_STEPS_PER_CHECKPOINT = 25
_EVALUATION_STEPS = (0, 125, 450)
_EVALUATION_EXAMPLES = 400
_MAX_TOKENS = 384
_LOW_LOSS = 0.4
"""An example with less loss is often skipped. When it is not, it gets a weight that makes up for that."""
_FAILING = [LABELS.index("neither"), LABELS.index("contradicted")]
_NO_FACT = [LABELS.index("conversation"), LABELS.index("opinion")]


def loss_of(logits: Tensor, example: Example) -> Tensor:
    """Half of the loss is for the exact label, and half for its group: passing, failing or stating no fact."""
    log_probabilities = logits.log_softmax(dim=0)
    right = [LABELS.index(label) for label in example.labels]
    side = next((group for group in (_FAILING, _NO_FACT) if right[0] in group), right)
    return -(log_probabilities[right].logsumexp(dim=0) + log_probabilities[side].logsumexp(dim=0)) / 2


class Trainer:
    """Each core works on an example of its own, which is faster than sharing one."""

    def __init__(self, base: ModelRef, run: Path, rate: float = RATE) -> None:
        torch.manual_seed(0)
        torch.set_num_threads(1)
        self._run = run
        self._tokenizer = open_tokenizer(base)
        base.file("config.json")
        self.network = TrainableModel(base.file("model.safetensors").parent)
        self._parameters = list(self.network.trained.values())
        updates = [tensor for name, tensor in self.network.trained.items() if name.startswith("encoder")]
        head = [tensor for name, tensor in self.network.trained.items() if not name.startswith("encoder")]
        groups = [{"params": updates, "peak": rate}, {"params": head, "peak": rate * _HEAD_SHARE_OF_RATE}]
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
        self._pool = ThreadPoolExecutor(os.cpu_count(), initializer=torch.set_num_threads, initargs=(1,))

    def load(self, adapter: dict[str, Tensor]) -> None:
        for name, tensor in adapter.items():
            self.network.trained[name].data.copy_(tensor)

    def train(self, examples: Sequence[Example], held_out: Sequence[Example]) -> None:
        verdicts = blind_verdicts()
        steps = len(examples) // BATCH
        losses = []
        started = time.monotonic()
        for step in range(self._resume(), steps):
            if step in _EVALUATION_STEPS:
                self._measure(step, held_out)
            batch = examples[step * BATCH : (step + 1) * BATCH]
            agreed = [example for example in batch if verdicts.get(example.blind_id, example.passes) == example.passes]
            losses += self._step(agreed, min((step + 1) / _WARM_UP, 1, 1.5 * (1 - step / steps)))
            if (step + 1) % _STEPS_PER_CHECKPOINT == 0:
                self._save(step + 1)
                pace = len(losses) / (time.monotonic() - started)
                print(
                    f"step {step + 1} of {steps}: loss {sum(losses) / len(losses):.3f}, {pace:.1f} a second", flush=True
                )
                losses = []
                started = time.monotonic()
        self._save(steps)
        self._measure(steps, held_out)

    def _step(self, batch: Sequence[Example], share_of_rate: float) -> list[float]:
        results = list(self._pool.map(self._gradients, batch))
        learned = [gradients for _, gradients in results if gradients]
        for index, parameter in enumerate(self._parameters):
            parameter.grad = sum((gradients[index] for gradients in learned), torch.zeros_like(parameter))
        torch.nn.utils.clip_grad_norm_(self._parameters, 1.0)
        for group in self._optimizer.param_groups:
            group["lr"] = group["peak"] * share_of_rate
        self._optimizer.step()
        return [loss for loss, _ in results]

    def _gradients(self, example: Example) -> tuple[float, Sequence[Tensor]]:
        ids = self._ids(example)
        if len(ids) > _MAX_TOKENS:
            return 0, ()
        loss = loss_of(self.network.logits(ids), example)
        chance = min(1, max(0.1, loss.item() / _LOW_LOSS))
        if random.Random(example.id).random() > chance:
            return loss.item(), ()
        return loss.item(), torch.autograd.grad(loss / chance / BATCH, self._parameters)

    def _ids(self, example: Example) -> list[int]:
        ids: list[int] = self._tokenizer.encode(example.premise, example.hypothesis).ids
        return ids

    def _measure(self, step: int, examples: Sequence[Example]) -> None:
        """Add a point to the curve: how well true claims are told from false ones, on fields not trained on."""

        @torch.no_grad()
        def support(example: Example) -> float:
            logits = self.network.logits(self._ids(example))
            return float(logits[0] - logits[_FAILING].logsumexp(dim=0))

        scores = torch.tensor(list(self._pool.map(support, examples)))
        is_true = torch.tensor([example.passes for example in examples])
        true = scores[is_true]
        false = scores[~is_true]
        point = {
            "examples": step * BATCH,
            "auc": round(float((true[:, None] > false).float().mean()), 3),
            "true_passed_with_90_percent_stopped": round(float((true > false.quantile(0.9)).float().mean()), 3),
        }
        print(point, flush=True)
        with (self._run / "curve.jsonl").open("a") as curve:
            curve.write(json.dumps(point) + "\n")

    def _save(self, step: int) -> None:
        adapter = {name: tensor.detach() for name, tensor in self.network.trained.items()}
        torch.save({"step": step, "adapter": adapter, "optimizer": self._optimizer.state_dict()}, self._run / "partial")
        (self._run / "partial").replace(self._run / "checkpoint.pt")
        save_file({name: tensor.half() for name, tensor in adapter.items()}, self._run / "adapter.safetensors")

    def _resume(self) -> int:
        if not (self._run / "checkpoint.pt").exists():
            return 0
        saved = torch.load(self._run / "checkpoint.pt")
        self.load(saved["adapter"])
        self._optimizer.load_state_dict(saved["optimizer"])
        return int(saved["step"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("run", type=Path)
    parser.add_argument("--base", default=BASE_MODEL, help="a DeBERTa-v3 entailment model")
    parser.add_argument("--start", type=Path, help="an adapter to go on from")
    parser.add_argument("--rate", type=float, default=RATE, help="the peak learning rate")
    parser.add_argument("--most", type=int, help="how many of the examples to train on")
    options = parser.parse_args()
    options.run.mkdir(parents=True, exist_ok=True)
    examples = read_examples(options.examples)
    factual = [
        example
        for example in examples
        if example.field in HELD_OUT and example.labels[0] not in ("conversation", "opinion")
    ]
    trainer = Trainer(ModelRef(options.base), options.run, options.rate)
    if options.start:
        trainer.load(load_file(options.start))
    twins = [example for example in factual if example.kind != "no-evidence" and len(example.premise) < 1200]
    trained_on = [example for example in examples if example.field not in HELD_OUT]
    trainer.train(trained_on[: options.most], twins[:_EVALUATION_EXAMPLES])


if __name__ == "__main__":
    main()
