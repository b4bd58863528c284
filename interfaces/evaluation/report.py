"""The findings of an evaluation, as tables for the terminal and the page, and as JSON."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from interfaces.evaluation import plots
from interfaces.evaluation.comparison import Comparison, compare
from interfaces.evaluation.rates import Rate
from interfaces.evaluation.results import Result, Run
from truthlock.core.grades import Grade
from truthlock.proofs.canonical import Json

MAX_CLAIMS_ON_PAGE = 200

_MEANINGS = {
    "correct_answers_shown": "Of the whole answers with no error, those allowed for display",
    "wrong_answers_stopped": "Of the whole answers with an error, those not allowed",
    "balanced_accuracy": "Mean of supported claims passed and others not passed",
    "false_verified": "Of the claims not supported, those verified",
    "true_verified": "Of the supported claims, those verified",
    "false_passed": "Of the claims not supported, those passed",
    "true_passed": "Of the supported claims, those passed",
    "refused": "Of all claims, those that could not be checked",
    "listed_claims_found": "Of the claims that rows list, those extracted",
}


@dataclass(frozen=True)
class Measure:
    name: str
    meaning: str
    rates: list[Rate | None]
    """One for each run."""

    @property
    def marks(self) -> list[tuple[Rate | None, plots.Whisker | None]]:
        return [(rate, plots.whisker(rate) if rate else None) for rate in self.rates]


@dataclass(frozen=True)
class Report:
    subject: str
    runs: Sequence[Run]
    """The one measured, after the one that it is compared with, if any."""

    @cached_property
    def comparison(self) -> Comparison | None:
        return compare(*self.runs) if len(self.runs) == 2 else None

    @cached_property
    def measures(self) -> list[Measure]:
        rates_by_run = [run.rates for run in self.runs]
        measures = []
        for name, meaning in _MEANINGS.items():
            rates = [run_rates[name] for run_rates in rates_by_run]
            if any(rates):
                measures.append(Measure(name.replace("_", " ").capitalize(), meaning, rates))
        return measures

    @property
    def effort(self) -> dict[str, list[str]]:
        runs = self.runs
        return {
            "Claims": [f"{len(run.results):,}" for run in runs],
            "Time": [f"{run.seconds:,.1f} s" for run in runs],
            "Time a claim": [_time_a_claim(run) for run in runs],
            "Tokens in, out": [f"{run.usage.input_tokens:,}, {run.usage.output_tokens:,}" for run in runs],
            "Cost": [_cost(run) for run in runs],
        }

    @property
    def effort_by_run(self) -> list[tuple[str, list[str]]]:
        columns = zip(*self.effort.values(), strict=True)
        return [(run.name, list(column)) for run, column in zip(self.runs, columns, strict=True)]

    @property
    def warnings(self) -> list[str]:
        found = []
        for run in self.runs:
            if refusals := Counter(result.explanation for result in run.results if result.grade is Grade.REFUSED):
                commonest = refusals.most_common(1)[0][0]
                found.append(f"{run.name} refused {refusals.total():,}. Most often: {commonest}")
            if run.fallbacks:
                commonest = Counter(run.fallbacks).most_common(1)[0][0]
                found.append(
                    f"The rates of {run.name} are not those of its first grader: it failed on {len(run.fallbacks):,}, "
                    f"which a later one graded. Most often: {commonest}"
                )
            if unchecked := len(run.results) - len(run.checked):
                found.append(f"The rates of {run.name} leave out {unchecked:,} for which a model or a store was down.")
        return found

    def as_page(self) -> dict[str, Any]:
        runs = [{"run": run, "errors": run.errors, "bars": _support_bars(run)} for run in self.runs]
        return {"report": self, "runs": runs, "first": f":{MAX_CLAIMS_ON_PAGE}", "most": MAX_CLAIMS_ON_PAGE}

    def as_json(self) -> Json:
        comparison = self.comparison and {
            **{name: getattr(self.comparison, name) for name in ("paired", "unpaired", "mended", "broken", "chance")},
            "changes": [
                {"effect": change.effect, "before": _result(change.before), "after": _result(change.after)}
                for change in self.comparison.changes
            ],
        }
        return {"subject": self.subject, "runs": [_run(run) for run in self.runs], "comparison": comparison}


def _time_a_claim(run: Run) -> str:
    return f"{1000 * run.seconds / len(run.results):,.0f} ms" if run.results else "-"


def _cost(run: Run) -> str:
    if run.usage.cost is None:
        return "no prices set" if run.usage.input_tokens else "none"
    unpriced = run.usage.unpriced_tokens
    return f"{run.usage.cost:,.4f}" + (f", and {unpriced:,} tokens with no price" if unpriced else "")


def _support_bars(run: Run) -> list[plots.Bar]:
    true = [result.support for result in run.results if result.support is not None and result.is_true]
    false = [result.support for result in run.results if result.support is not None and not result.is_true]
    return plots.histogram([true, false])


def _run(run: Run) -> Json:
    return {
        "configuration": run.name,
        "versions": run.versions,
        "graders": run.graders,
        "fallbacks": len(run.fallbacks),
        **{name: rate and asdict(rate) for name, rate in run.rates.items()},
        "confusion": run.confusion,
        "seconds": round(run.seconds, 3),
        **asdict(run.usage) | {"cost": None if run.usage.cost is None else format(run.usage.cost.normalize(), "f")},
        "answers": [asdict(answer) for answer in run.answers],
        "claims": [_result(result) for result in run.results],
    }


def _result(result: Result) -> Json:
    facts = asdict(result)
    _, start, end, claim = facts.pop("location")
    return facts | {"claim": claim, "start": start, "end": end}
